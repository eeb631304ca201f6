//! 256 bits of one hash, for the schemes that are built on four 64-bit words.

use crate::Vector;
use crate::interleaved::Interleaved;
use std::num::Wrapping;

/// Four 64-bit words.
pub trait Quad: Vector<Scalar = u64> {
    /// Word `i` of the result is word `i + places`, counted round.
    fn turn(self, places: usize) -> Self;

    /// The last two words of `self`, and then the first two of `next`.
    fn straddle(self, next: Self) -> Self;
}

/// The definition that the other quads must agree with.
pub type PlainQuad = Interleaved<Wrapping<u64>, 4>;

impl Quad for PlainQuad {
    #[inline(always)]
    fn turn(self, places: usize) -> Self {
        Self::load(&[0, 1, 2, 3].map(|i| self.lane((i + places) % 4)))
    }

    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        Self::load(&[self.lane(2), self.lane(3), next.lane(0), next.lane(1)])
    }
}
