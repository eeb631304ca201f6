//! Several vectors as one. Their instructions alternate, which hides each one's latency.

use crate::{Step, Vector, Word};
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

#[derive(Clone, Copy)]
pub struct Interleaved<V, const N: usize>([V; N]);

/// `array::from_fn` is not always inlined, which would lose the instruction set.
macro_rules! each {
    ($start:expr, $i:ident => $value:expr) => {{
        let mut result = $start;
        let mut $i = 0;
        while $i < N {
            result.0[$i] = $value;
            $i += 1;
        }
        result
    }};
}

macro_rules! operator {
    ($name:ident $(<$rhs:ty>)?, $method:ident, |$a:ident $(, $b:ident: $type:ty)?| $i:ident => $value:expr) => {
        impl<V: Vector, const N: usize> $name$(<$rhs>)? for Interleaved<V, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $b: $type)?) -> Self {
                let $a = self;
                each!($a, $i => $value)
            }
        }
    };
}

operator!(Add, add, |a, b: Self| i => a.0[i] + b.0[i]);
operator!(BitAnd, bitand, |a, b: Self| i => a.0[i] & b.0[i]);
operator!(BitOr, bitor, |a, b: Self| i => a.0[i] | b.0[i]);
operator!(BitXor, bitxor, |a, b: Self| i => a.0[i] ^ b.0[i]);
operator!(Not, not, |a| i => !a.0[i]);
operator!(Shl<usize>, shl, |a, bits: usize| i => a.0[i] << bits);
operator!(Shr<usize>, shr, |a, bits: usize| i => a.0[i] >> bits);

impl<V: Vector, const N: usize> Word for Interleaved<V, N> {
    type Scalar = V::Scalar;
    const HAS_LUT3: bool = V::HAS_LUT3;

    #[inline(always)]
    fn splat(value: V::Scalar) -> Self {
        Self([V::splat(value); N])
    }

    #[inline(always)]
    fn rotate_left(self, bits: usize) -> Self {
        each!(self, i => self.0[i].rotate_left(bits))
    }

    #[inline(always)]
    fn in_order(self) -> Self {
        each!(self, i => self.0[i].in_order())
    }

    #[inline(always)]
    fn by_turns<const I: usize, const O: usize>(
        step: impl Step<V::Scalar, I, O>,
        inputs: [Self; I],
    ) -> [Self; O] {
        let (mut own, mut outputs) = ([V::zero(); I], [Self::zero(); O]);
        // A loop of so long a body would not be unrolled.
        seq_macro::seq!(TURN in 0..6 {
            if let Some(turn) = const { if TURN < N { Some(TURN) } else { None } } {
                for place in 0..I {
                    own[place] = inputs[place].0[turn];
                }
                let results = step.take(own);
                for place in 0..O {
                    outputs[place].0[turn] = results[place];
                }
            }
        });
        outputs
    }

    #[inline(always)]
    fn lut3<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        each!(a, i => V::lut3::<TABLE>(a.0[i], b.0[i], c.0[i]))
    }
}

impl<V: Vector, const N: usize> Vector for Interleaved<V, N> {
    const INTERLEAVE: usize = N;

    #[inline(always)]
    fn lane(&self, lane: usize) -> V::Scalar {
        self.0[lane / V::LANES].lane(lane % V::LANES)
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, value: V::Scalar) {
        self.0[lane / V::LANES].set_lane(lane % V::LANES, value);
    }

    #[inline(always)]
    fn load(values: &[V::Scalar]) -> Self {
        each!(Self::zero(), i => V::load(&values[i * V::LANES..]))
    }

    #[inline(always)]
    fn store(self, values: &mut [V::Scalar]) {
        for i in 0..N {
            self.0[i].store(&mut values[i * V::LANES..]);
        }
    }

    #[inline(always)]
    fn outlined<R>(body: impl FnOnce() -> R) -> R {
        V::outlined(body)
    }
}
