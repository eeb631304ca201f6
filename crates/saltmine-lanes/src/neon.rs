//! NEON words. Every 64-bit Arm processor has them.
#![expect(unsafe_code)]

use crate::quad::PlainQuad;
use crate::register::{detected, lanes_of, operator};
use crate::{Row, Vector, Word};
use std::arch::aarch64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

macro_rules! vector {
    (
        $word:ident($register:ty) of $scalar:ty:
        $splat:ident, $count:ident, $add:ident, $and:ident, $or:ident, $xor:ident, $shift:ident,
        $select:ident $(, $sha256_rounds:path)? { $($methods:item)* }
    ) => {
        #[derive(Clone, Copy)]
        pub struct $word($register);

        operator!($word, Add, add, |b: Self| $add(b.0));
        operator!($word, BitAnd, bitand, |b: Self| $and(b.0));
        operator!($word, BitOr, bitor, |b: Self| $or(b.0));
        operator!($word, BitXor, bitxor, |b: Self| $xor(b.0));
        operator!($word, Shl<usize>, shl, |bits: usize| $shift($count(bits as _)));
        // A negative count shifts to the right.
        operator!($word, Shr<usize>, shr, |bits: usize| $shift($count(bits.wrapping_neg() as _)));

        impl Not for $word {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(!0)
            }
        }

        impl Word for $word {
            type Scalar = $scalar;
            $(const HAS_SHA256: bool = !stringify!($sha256_rounds).is_empty();)?

            #[inline(always)]
            fn splat(value: $scalar) -> Self {
                Self(detected!($splat(value)))
            }

            #[inline(always)]
            fn choose(self, set: Self, clear: Self) -> Self {
                Self(detected!($select(self.0, set.0, clear.0)))
            }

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

            $($methods)*

            #[inline(never)]
            fn outlined<R>(body: impl FnOnce() -> R) -> R {
                body()
            }
        }
    };
}

vector!(Neon32(uint32x4_t) of u32:
    vdupq_n_u32, vdupq_n_s32, vaddq_u32, vandq_u32, vorrq_u32, veorq_u32, vshlq_u32, vbslq_u32 {});
vector!(Sha32(uint32x4_t) of u32:
    vdupq_n_u32, vdupq_n_s32, vaddq_u32, vandq_u32, vorrq_u32, veorq_u32, vshlq_u32, vbslq_u32,
    crate::neon_sha::rounds {});
vector!(Neon64(uint64x2_t) of u64:
vdupq_n_u64, vdupq_n_s64, vaddq_u64, vandq_u64, vorrq_u64, veorq_u64, vshlq_u64, vbslq_u64 {
    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        detected!([Self(vzip1q_u64(self.0, other.0)), Self(vzip2q_u64(self.0, other.0))])
    }

    #[inline(always)]
    fn multiply_low(self, other: Self) -> Self {
        Self(detected!(vmull_u32(vmovn_u64(self.0), vmovn_u64(other.0))))
    }
});

impl Row for Neon32 {
    type Quad = PlainQuad;
    type Wide = Neon64;

    #[inline(always)]
    fn turn(self, places: usize) -> Self {
        Self(detected!(match places % 4 {
            0 => self.0,
            1 => vextq_u32::<1>(self.0, self.0),
            2 => vextq_u32::<2>(self.0, self.0),
            _ => vextq_u32::<3>(self.0, self.0),
        }))
    }

    #[inline(always)]
    fn first_pair(self) -> u64 {
        detected!(vgetq_lane_u64::<0>(vreinterpretq_u64_u32(self.0)))
    }

    #[inline(always)]
    fn multiply_pairs(self, addend: Self) -> Self {
        Self(detected!({
            let (pairs, sums) = (vreinterpretq_u64_u32(self.0), vreinterpretq_u64_u32(addend.0));
            vreinterpretq_u32_u64(vmlal_u32(sums, vmovn_u64(pairs), vshrn_n_u64::<32>(pairs)))
        }))
    }
}

#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let address = std::ptr::from_ref(value);
    // SAFETY: the instruction is a hint, which changes nothing and never faults.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
