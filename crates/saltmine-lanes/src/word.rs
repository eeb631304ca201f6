//! The operations that primitives may use.

use crate::Scalar;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// One or more unsigned integers, all treated alike. Addition wraps, and shifts and rotations
/// take counts below the integer's width.
///
/// Mark code over `Word` as `#[inline(always)]`, closures too: SIMD instructions are only
/// emitted inside [`Vector::outlined`], and whatever is left out of it runs many times slower.
pub trait Word:
    Copy
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// The integer in each lane.
    type Scalar: Scalar;

    /// Whether one instruction rotates and adds, as on a GPU.
    const ROTATES_IN_SUMS: bool = false;

    /// Whether [`lut3`](Self::lut3) is known to be one instruction.
    const HAS_LUT3: bool = false;

    /// Whether [`sha256_rounds`](Self::sha256_rounds) gives anything.
    const HAS_SHA256: bool = false;

    /// `value` in every lane.
    fn splat(value: Self::Scalar) -> Self;

    /// Like [`splat`](Self::splat), for the constants that a kernel may read from a table.
    #[inline(always)]
    fn round_constant(value: Self::Scalar) -> Self {
        Self::splat(value)
    }

    /// `self + other`, which a kernel hands to the GPU's multiplier. That is idle, while the ALU
    /// has all the logic and rotations to do. If either is ever constant, it should be `other`.
    #[inline(always)]
    fn add_aside(self, other: Self) -> Self {
        self + other
    }

    /// The same value, which the compiler must compute where it stands among the others so marked.
    /// Left alone, it regroups sums and finishes one chain before the next, so that a core waits.
    #[inline(always)]
    fn in_order(self) -> Self {
        self
    }

    /// What `step` gives. Where this word is several vectors, each goes through all of it in turn,
    /// which takes fewer registers than going through it side by side.
    #[inline(always)]
    fn by_turns<const I: usize, const O: usize>(
        step: impl Step<Self::Scalar, I, O>,
        inputs: [Self; I],
    ) -> [Self; O] {
        step.take(inputs)
    }

    /// SHA-256's working variables after its 64 rounds, if this word has instructions for those.
    #[inline(always)]
    fn sha256_rounds(
        _state: &[Self],
        _block: &[Self; 16],
        _constants: &[u32; 64],
    ) -> Option<[Self; 8]> {
        None
    }

    /// Zero in every lane.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(Self::Scalar::default())
    }

    /// Rotates toward the most significant bit, by at least 1.
    #[inline(always)]
    fn rotate_left(self, bits: usize) -> Self {
        self << bits | self >> (Self::Scalar::BITS - bits)
    }

    /// Rotates toward the least significant bit, by at least 1.
    #[inline(always)]
    fn rotate_right(self, bits: usize) -> Self {
        self.rotate_left(Self::Scalar::BITS - bits)
    }

    /// Any function of three bits, applied at every bit: the result is bit `4a + 2b + c` of
    /// `TABLE`.
    #[inline(always)]
    fn lut3<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        lut2(TABLE & 15, b, c) ^ a & lut2((TABLE ^ TABLE >> 4) & 15, b, c)
    }

    /// The bits of `set` where `self` has ones, and of `clear` elsewhere.
    #[inline(always)]
    fn choose(self, set: Self, clear: Self) -> Self {
        Self::lut3::<0xca>(self, set, clear)
    }

    /// The bits that at least two of the three have.
    #[inline(always)]
    fn majority(a: Self, b: Self, c: Self) -> Self {
        Self::lut3::<0xe8>(a, b, c)
    }

    /// `a ^ b ^ c`.
    #[inline(always)]
    fn parity(a: Self, b: Self, c: Self) -> Self {
        Self::lut3::<0x96>(a, b, c)
    }
}

/// A function from `I` words to `O`, for [`Word::by_turns`].
pub trait Step<S: Scalar, const I: usize, const O: usize>: Copy {
    /// Computes it.
    fn take<W: Word<Scalar = S>>(self, inputs: [W; I]) -> [W; O];
}

#[inline(always)]
fn lut2<W: Word>(table: i32, a: W, b: W) -> W {
    let inverted = table & 1 != 0;
    let plain = match if inverted { table ^ 15 } else { table } {
        0b0000 => W::zero(),
        0b0010 => !a & b,
        0b0100 => a & !b,
        0b0110 => a ^ b,
        0b1000 => a & b,
        0b1010 => b,
        0b1100 => a,
        _ => a | b,
    };
    if inverted { !plain } else { plain }
}

/// A [`Word`] that holds real values, one hash to a lane.
pub trait Vector: Word + Send + Sync + 'static {
    /// How many integers it holds.
    const LANES: usize = size_of::<Self>() / size_of::<Self::Scalar>();

    /// How many of the instruction set's vectors it is made of.
    const INTERLEAVE: usize = 1;

    /// The integer in `lane`.
    fn lane(&self, lane: usize) -> Self::Scalar;

    /// Replaces the integer in `lane`.
    fn set_lane(&mut self, lane: usize, value: Self::Scalar);

    /// The first [`LANES`](Self::LANES) of `values`.
    #[inline(always)]
    fn load(values: &[Self::Scalar]) -> Self {
        let mut vector = Self::zero();
        for (lane, &value) in values[..Self::LANES].iter().enumerate() {
            vector.set_lane(lane, value);
        }
        vector
    }

    /// Writes it to the start of `values`.
    #[inline(always)]
    fn store(self, values: &mut [Self::Scalar]) {
        for (lane, value) in values[..Self::LANES].iter_mut().enumerate() {
            *value = self.lane(lane);
        }
    }

    /// The lanes of `self` and `other` by turns, in two vectors.
    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        let mut zipped = [self, other];
        for i in 0..2 * Self::LANES {
            zipped[i / Self::LANES].set_lane(i % Self::LANES, [self, other][i % 2].lane(i / 2));
        }
        zipped
    }

    /// In each lane, the product of the low 32 bits of both.
    #[inline(always)]
    fn multiply_low(mut self, other: Self) -> Self {
        for lane in 0..Self::LANES {
            let low = |vector: &Self| vector.lane(lane).into() & 0xffff_ffff;
            self.set_lane(lane, Scalar::truncate(low(&self) * low(&other)));
        }
        self
    }

    /// Runs `body` as a function of its own, compiled for this type's instruction set.
    fn outlined<R>(body: impl FnOnce() -> R) -> R;
}
