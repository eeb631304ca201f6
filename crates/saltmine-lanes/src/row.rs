//! 128 bits of one hash, for the schemes whose memory accesses keep hashes out of shared vectors.

use crate::interleaved::Interleaved;
use crate::quad::PlainQuad;
use crate::{Quad, Vector};
use bytemuck::{Pod, Zeroable};
use std::array::from_fn;
use std::num::Wrapping;

/// A [`Row`] in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Cell(pub [u32; 4]);

/// Four 32-bit words, which are also two little-endian pairs of 64 bits.
pub trait Row: Vector<Scalar = u32> {
    /// Four 64-bit words in the same instruction set.
    type Quad: Quad;
    /// Its widest vector of such words.
    type Wide: Vector<Scalar = u64>;

    /// Reads a cell.
    #[inline(always)]
    fn of(cell: &Cell) -> Self {
        Self::load(&cell.0)
    }

    /// Its words.
    #[inline(always)]
    fn cell(self) -> Cell {
        let mut cell = Cell::default();
        self.store(&mut cell.0);
        cell
    }

    /// Word `i` of the result is word `i + places`, counted round.
    fn turn(self, places: usize) -> Self;

    /// The first pair.
    fn first_pair(self) -> u64;

    /// The cell of each table that bits 4 to 11 of the first word and of the second choose.
    #[inline(always)]
    fn look_up(self, tables: [&[Cell; 256]; 2]) -> [Self; 2] {
        [0, 1].map(|i| Self::of(&tables[i][(self.lane(i) >> 4 & 255) as usize]))
    }

    /// For each pair, the product of its two words plus the same pair of `addend`.
    fn multiply_pairs(self, addend: Self) -> Self;
}

/// The definition that the other rows must agree with.
pub type PlainRow = Interleaved<Wrapping<u32>, 4>;

impl Row for PlainRow {
    type Quad = PlainQuad;
    type Wide = Wrapping<u64>;

    #[inline(always)]
    fn turn(self, places: usize) -> Self {
        Self::of(&Cell(from_fn(|i| self.lane((i + places) % 4))))
    }

    #[inline(always)]
    fn first_pair(self) -> u64 {
        u64::from(self.lane(1)) << 32 | u64::from(self.lane(0))
    }

    #[inline(always)]
    fn multiply_pairs(self, addend: Self) -> Self {
        let [first, second] = [0, 2].map(|i| {
            let product = u64::from(self.lane(i)) * u64::from(self.lane(i + 1));
            product.wrapping_add(addend.turn(i).first_pair())
        });
        Self::of(&Cell([first, first >> 32, second, second >> 32].map(|word| word as u32)))
    }
}

/// Work on `N` hashes at once, each in [`Row`]s of its own, with their instructions alternating.
pub trait RowJob {
    /// What the work yields.
    type Output;
    /// The most hashes worth taking at once. Every smaller count is compiled too, for the hashes
    /// that are left over or need much memory.
    const MOST_HASHES: crate::Interleave;

    /// Does the work. Its hot parts belong inside [`Vector::outlined`].
    fn run<R: Row, const N: usize>(self) -> Self::Output;
}

/// Starts to bring `value` into the cache, where the processor can.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    crate::x86::prefetch(value);
    #[cfg(target_arch = "aarch64")]
    crate::neon::prefetch(value);
    let _ = value;
}

/// As [`Word::in_order`](crate::Word::in_order), for scalar code.
#[inline(always)]
pub fn in_order(value: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    let value = crate::x86::in_order(value);
    value
}
