//! Plain integers: the definition that the other words must agree with.

use crate::{Vector, Word};
use std::fmt::Debug;
use std::num::Wrapping;

/// `u32` or `u64`.
pub trait Scalar: bytemuck::Pod + Default + Debug + Eq + Into<u64> + Send + Sync {
    /// The width in bytes.
    const BYTES: usize = size_of::<Self>();
    /// The width in bits.
    const BITS: usize = 8 * Self::BYTES;

    /// `Narrow` for `u32`, `Wide` for `u64`.
    type Either<Narrow: Vector<Scalar = u32>, Wide: Vector<Scalar = u64>>: Vector<Scalar = Self>;

    /// The low bits of `value`.
    fn truncate(value: u64) -> Self;
}

macro_rules! scalar {
    ($integer:ty, $either:ident) => {
        impl Scalar for $integer {
            type Either<Narrow: Vector<Scalar = u32>, Wide: Vector<Scalar = u64>> = $either;

            #[inline(always)]
            fn truncate(value: u64) -> Self {
                value as Self
            }
        }

        impl Word for Wrapping<$integer> {
            type Scalar = $integer;

            #[inline(always)]
            fn splat(value: $integer) -> Self {
                Self(value)
            }
        }

        impl Vector for Wrapping<$integer> {
            #[inline(always)]
            fn lane(&self, _: usize) -> $integer {
                self.0
            }

            #[inline(always)]
            fn set_lane(&mut self, _: usize, value: $integer) {
                self.0 = value;
            }

            #[inline(never)]
            fn outlined<R>(body: impl FnOnce() -> R) -> R {
                body()
            }
        }
    };
}

scalar!(u32, Narrow);
scalar!(u64, Wide);
