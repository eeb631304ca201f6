//! SSE2, AVX2 and AVX-512 words.
//!
//! These types cannot be named outside the crate. Code gets one only from [`Simd::run`], and a
//! [`Simd`] exists only for an instruction set that was detected: that is why every intrinsic
//! here may run.
//!
//! [`Simd`]: crate::Simd
//! [`Simd::run`]: crate::Simd::run
#![expect(unsafe_code)]

use crate::{Vector, Word};
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

macro_rules! detected {
    ($intrinsics:expr) => {
        // SAFETY: the instruction set was detected; see the top of the file.
        unsafe { $intrinsics }
    };
}

macro_rules! operator {
    ($word:ident, $name:path, $method:ident, |$b:ident: $rhs:ty| $intrinsic:ident($operand:expr)) => {
        impl $name for $word {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: $rhs) -> Self {
                Self(detected!($intrinsic(self.0, $operand)))
            }
        }
    };
}

macro_rules! vector {
    (
        $word:ident($register:ty) of $scalar:ty, $features:literal:
        $splat:ident, $add:ident, $and:ident, $or:ident, $xor:ident, $shl:ident, $shr:ident
        $(; $rotate:ident, $ternary:ident)?
    ) => {
        #[derive(Clone, Copy)]
        pub struct $word($register);

        operator!($word, Add, add, |b: Self| $add(b.0));
        operator!($word, BitAnd, bitand, |b: Self| $and(b.0));
        operator!($word, BitOr, bitor, |b: Self| $or(b.0));
        operator!($word, BitXor, bitxor, |b: Self| $xor(b.0));
        operator!($word, Shl<usize>, shl, |bits: usize| $shl(_mm_cvtsi64_si128(bits as i64)));
        operator!($word, Shr<usize>, shr, |bits: usize| $shr(_mm_cvtsi64_si128(bits as i64)));

        impl Not for $word {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(!0)
            }
        }

        impl Word for $word {
            type Scalar = $scalar;

            #[inline(always)]
            fn splat(value: $scalar) -> Self {
                Self(detected!($splat(value.cast_signed())))
            }

            $(
                #[inline(always)]
                fn rotate_left(self, bits: usize) -> Self {
                    Self(detected!($rotate(self.0, Self::splat(bits as $scalar).0)))
                }

                #[inline(always)]
                fn lut3<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
                    Self(detected!($ternary::<TABLE>(a.0, b.0, c.0)))
                }
            )?
        }

        impl Vector for $word {
            #[inline(always)]
            fn lane(&self, lane: usize) -> $scalar {
                bytemuck::cast_ref::<_, [$scalar; Self::LANES]>(&self.0)[lane]
            }

            #[inline(always)]
            fn set_lane(&mut self, lane: usize, value: $scalar) {
                bytemuck::cast_mut::<_, [$scalar; Self::LANES]>(&mut self.0)[lane] = value;
            }

            #[inline(always)]
            fn outlined<R>(body: impl FnOnce() -> R) -> R {
                #[target_feature(enable = $features)]
                fn enabled<R>(body: impl FnOnce() -> R) -> R {
                    body()
                }
                // The compiler ignores `inline(never)` on a function with target features, but
                // cannot inline one into a function without them.
                #[inline(never)]
                fn boundary<R>(body: impl FnOnce() -> R) -> R {
                    detected!(enabled(body))
                }
                boundary(body)
            }
        }
    };
}

vector!(Sse2x32(__m128i) of u32, "sse2":
    _mm_set1_epi32, _mm_add_epi32, _mm_and_si128, _mm_or_si128, _mm_xor_si128,
    _mm_sll_epi32, _mm_srl_epi32);
vector!(Sse2x64(__m128i) of u64, "sse2":
    _mm_set1_epi64x, _mm_add_epi64, _mm_and_si128, _mm_or_si128, _mm_xor_si128,
    _mm_sll_epi64, _mm_srl_epi64);
vector!(Avx2x32(__m256i) of u32, "avx2":
    _mm256_set1_epi32, _mm256_add_epi32, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256,
    _mm256_sll_epi32, _mm256_srl_epi32);
vector!(Avx2x64(__m256i) of u64, "avx2":
    _mm256_set1_epi64x, _mm256_add_epi64, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256,
    _mm256_sll_epi64, _mm256_srl_epi64);
vector!(Avx512x32(__m512i) of u32, "avx512f,avx512vl":
    _mm512_set1_epi32, _mm512_add_epi32, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512,
    _mm512_sll_epi32, _mm512_srl_epi32; _mm512_rolv_epi32, _mm512_ternarylogic_epi32);
vector!(Avx512x64(__m512i) of u64, "avx512f,avx512vl":
    _mm512_set1_epi64, _mm512_add_epi64, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512,
    _mm512_sll_epi64, _mm512_srl_epi64; _mm512_rolv_epi64, _mm512_ternarylogic_epi64);
