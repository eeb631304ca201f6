//! SSE2, SHA, AVX2 and AVX-512 words.
#![expect(unsafe_code)]

use crate::quad::PlainQuad;
use crate::register::{detected, lanes_of, operator};
use crate::{Cell, Quad, Row, Vector, Word};
use std::arch::asm;
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// A register's value, passed through assembly that does nothing.
trait Opaque {
    unsafe fn opaque(self) -> Self;
}

macro_rules! opaque {
    ($($register:ty, $class:ident, $features:literal;)*) => {$(
        impl Opaque for $register {
            #[inline]
            #[target_feature(enable = $features)]
            unsafe fn opaque(mut self) -> Self {
                // SAFETY: it is only a comment.
                unsafe { asm!("/* {0} */", inout($class) self, options(nomem, nostack, preserves_flags)) };
                self
            }
        }
    )*};
}

opaque! {
    __m128i, xmm_reg, "sse2";
    __m256i, ymm_reg, "avx";
    __m512i, zmm_reg, "avx512f";
}

macro_rules! vector {
    (
        $word:ident($register:ty) of $scalar:ty, $features:literal:
        $splat:ident, $add:ident, $and:ident, $or:ident, $xor:ident, $shl:ident, $shr:ident
        $(; $rotate:ident, $ternary:ident)?
        $(=> $multiply:ident, |$a:ident, $b:ident| $zip:expr)?
        $(, $sha256_rounds:path)?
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
            $(const HAS_LUT3: bool = !stringify!($ternary).is_empty();)?
            $(const HAS_SHA256: bool = !stringify!($sha256_rounds).is_empty();)?

            #[inline(always)]
            fn splat(value: $scalar) -> Self {
                Self(detected!($splat(value.cast_signed())))
            }

            #[inline(always)]
            fn in_order(self) -> Self {
                Self(detected!(self.0.opaque()))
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

            $(
                #[inline(always)]
                fn sha256_rounds(state: &[Self], block: &[Self; 16], constants: &[u32; 64]) -> Option<[Self; 8]> {
                    let (state, block) = (std::array::from_fn(|i| state[i].0), block.map(|word| word.0));
                    Some(detected!($sha256_rounds(state, &block, constants)).map(Self))
                }
            )?
        }

        impl Vector for $word {

            lanes_of!($scalar);

            $(
                #[inline(always)]
                fn zip(self, other: Self) -> [Self; 2] {
                    let ($a, $b) = (self.0, other.0);
                    let [low, high] = detected!($zip);
                    [Self(low), Self(high)]
                }

                #[inline(always)]
                fn multiply_low(self, other: Self) -> Self {
                    Self(detected!($multiply(self.0, other.0)))
                }
            )?

            #[inline(always)]
            fn outlined<R>(body: impl FnOnce() -> R) -> R {
                // As a method of the closure, this is compiled with the closure's module. Plain
                // functions would put all SIMD code into one codegen unit, built by one core.
                trait Enabled<R>: FnOnce() -> R + Sized {
                    #[target_feature(enable = $features)]
                    unsafe fn enabled(self) -> R {
                        self()
                    }
                }
                impl<R, F: FnOnce() -> R> Enabled<R> for F {}
                // The compiler ignores `inline(never)` on a function with target features, but
                // cannot inline one into a function without them.
                #[inline(never)]
                fn boundary<R>(body: impl FnOnce() -> R) -> R {
                    detected!(body.enabled())
                }
                boundary(body)
            }
        }
    };
}

vector!(Sse2x32(__m128i) of u32, "sse2":
    _mm_set1_epi32, _mm_add_epi32, _mm_and_si128, _mm_or_si128, _mm_xor_si128,
    _mm_sll_epi32, _mm_srl_epi32);
vector!(Sha32(__m128i) of u32, "sha,ssse3":
    _mm_set1_epi32, _mm_add_epi32, _mm_and_si128, _mm_or_si128, _mm_xor_si128,
    _mm_sll_epi32, _mm_srl_epi32, crate::x86_sha::rounds);
vector!(Sse2x64(__m128i) of u64, "sse2":
    _mm_set1_epi64x, _mm_add_epi64, _mm_and_si128, _mm_or_si128, _mm_xor_si128,
    _mm_sll_epi64, _mm_srl_epi64
    => _mm_mul_epu32, |a, b| [_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b)]);
vector!(Avx2x32(__m256i) of u32, "avx2":
    _mm256_set1_epi32, _mm256_add_epi32, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256,
    _mm256_sll_epi32, _mm256_srl_epi32);
vector!(Avx2x64(__m256i) of u64, "avx2":
_mm256_set1_epi64x, _mm256_add_epi64, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256,
_mm256_sll_epi64, _mm256_srl_epi64
=> _mm256_mul_epu32, |a, b| {
    let (even, odd) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    [_mm256_permute2x128_si256::<0x20>(even, odd), _mm256_permute2x128_si256::<0x31>(even, odd)]
});
vector!(Avx512x32(__m512i) of u32, "avx512f,avx512vl":
    _mm512_set1_epi32, _mm512_add_epi32, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512,
    _mm512_sll_epi32, _mm512_srl_epi32; _mm512_rolv_epi32, _mm512_ternarylogic_epi32);
vector!(Avx512x64(__m512i) of u64, "avx512f,avx512vl":
_mm512_set1_epi64, _mm512_add_epi64, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512,
_mm512_sll_epi64, _mm512_srl_epi64; _mm512_rolv_epi64, _mm512_ternarylogic_epi64
=> _mm512_mul_epu32, |a, b| [
    _mm512_permutex2var_epi64(a, _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11), b),
    _mm512_permutex2var_epi64(a, _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15), b),
]);

vector!(Avx2Row(__m128i) of u32, "avx2,bmi2":
    _mm_set1_epi32, _mm_add_epi32, _mm_and_si128, _mm_or_si128, _mm_xor_si128,
    _mm_sll_epi32, _mm_srl_epi32);
vector!(Avx512Row(__m128i) of u32, "avx512f,avx512vl,bmi2":
    _mm_set1_epi32, _mm_add_epi32, _mm_and_si128, _mm_or_si128, _mm_xor_si128,
    _mm_sll_epi32, _mm_srl_epi32; _mm_rolv_epi32, _mm_ternarylogic_epi32);

vector!(Avx512Quad(__m256i) of u64, "avx512f,avx512vl":
_mm256_set1_epi64x, _mm256_add_epi64, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256,
_mm256_sll_epi64, _mm256_srl_epi64; _mm256_rolv_epi64, _mm256_ternarylogic_epi64
=> _mm256_mul_epu32, |a, b| [
    _mm256_permutex2var_epi64(a, _mm256_setr_epi64x(0, 4, 1, 5), b),
    _mm256_permutex2var_epi64(a, _mm256_setr_epi64x(2, 6, 3, 7), b),
]);

macro_rules! rows {
    ($($row:ident: $quad:ty, $wide:ty;)*) => {$(
        impl Row for $row {
            type Quad = $quad;
            type Wide = $wide;

            #[inline(always)]
            fn turn(self, places: usize) -> Self {
                Self(detected!(match places % 4 {
                    0 => self.0,
                    1 => _mm_shuffle_epi32::<0b00_11_10_01>(self.0),
                    2 => _mm_shuffle_epi32::<0b01_00_11_10>(self.0),
                    _ => _mm_shuffle_epi32::<0b10_01_00_11>(self.0),
                }))
            }

            #[inline(always)]
            fn first_pair(self) -> u64 {
                detected!(_mm_cvtsi128_si64(self.0)).cast_unsigned()
            }

            #[inline(always)]
            fn look_up(self, [first, second]: [&[Cell; 256]; 2]) -> [Self; 2] {
                // Byte offsets: indices would be shifted down and up again.
                let offsets = (self.first_pair() & 0xff0_0000_0ff0) as usize;
                // SAFETY: each offset is a multiple of a cell's 16 bytes, below the table's 4096.
                unsafe {
                    let low = first.as_ptr().byte_add(offsets & 0xffff_ffff);
                    [Self::of(&*low), Self::of(&*second.as_ptr().byte_add(offsets >> 32))]
                }
            }

            #[inline(always)]
            fn multiply_pairs(self, addend: Self) -> Self {
                Self(detected!(_mm_add_epi64(
                    _mm_mul_epu32(self.0, _mm_srli_epi64::<32>(self.0)),
                    addend.0
                )))
            }
        }
    )*};
}

rows! {
    Sse2x32: PlainQuad, Sse2x64;
    Avx2Row: Avx2x64, Avx2x64;
    Avx512Row: Avx512Quad, Avx512x64;
}

macro_rules! quads {
    ($($quad:ident),*) => {$(
        impl Quad for $quad {
            #[inline(always)]
            fn turn(self, places: usize) -> Self {
                Self(detected!(match places % 4 {
                    0 => self.0,
                    1 => _mm256_permute4x64_epi64::<0b00_11_10_01>(self.0),
                    2 => _mm256_permute4x64_epi64::<0b01_00_11_10>(self.0),
                    _ => _mm256_permute4x64_epi64::<0b10_01_00_11>(self.0),
                }))
            }

            #[inline(always)]
            fn straddle(self, next: Self) -> Self {
                Self(detected!(_mm256_permute2x128_si256::<0x21>(self.0, next.0)))
            }
        }
    )*};
}

quads!(Avx2x64, Avx512Quad);

#[inline(always)]
pub fn prefetch<T>(value: &T) {
    // SAFETY: every x86-64 has the instruction, and it reads nothing.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
}

#[inline(always)]
pub fn in_order(mut value: u32) -> u32 {
    // SAFETY: it is only a comment.
    unsafe { asm!("/* {0:e} */", inout(reg) value, options(nomem, nostack, preserves_flags)) };
    value
}
