//! What the words of every instruction set have in common.
//!
//! These types cannot be named outside the crate. Code gets one only from [`Simd::run`], and a
//! [`Simd`] exists only for an instruction set that was detected: that is why their intrinsics
//! may run.
//!
//! [`Simd`]: crate::Simd
//! [`Simd::run`]: crate::Simd::run

macro_rules! detected {
    ($intrinsics:expr) => {
        // SAFETY: the instruction set was detected; see the top of register.rs.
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

/// The methods of `Vector` that take a register as the integers in it.
macro_rules! lanes_of {
    ($scalar:ty) => {
        #[inline(always)]
        fn lane(&self, lane: usize) -> $scalar {
            bytemuck::cast_ref::<_, [$scalar; Self::LANES]>(&self.0)[lane]
        }

        #[inline(always)]
        fn set_lane(&mut self, lane: usize, value: $scalar) {
            bytemuck::cast_mut::<_, [$scalar; Self::LANES]>(&mut self.0)[lane] = value;
        }

        #[inline(always)]
        fn load(values: &[$scalar]) -> Self {
            Self(bytemuck::cast(*values.first_chunk::<{ Self::LANES }>().expect("a vector")))
        }

        #[inline(always)]
        fn store(self, values: &mut [$scalar]) {
            *values.first_chunk_mut::<{ Self::LANES }>().expect("a vector") =
                bytemuck::cast(self.0);
        }
    };
}

pub(crate) use {detected, lanes_of, operator};
