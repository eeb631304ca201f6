//! Argon2's compression. A block is 8 rows of 16 words. It is stored by columns, so that a vector
//! holds the same word of several rows and permuting them takes no shuffles.

#![allow(
    clippy::identity_op,
    clippy::erasing_op,
    clippy::eq_op,
    reason = "`seq!` writes each index out as a number"
)]

use super::outer::Words;
use saltmine_core::kdf::finalist::blake2;
use saltmine_lanes::Vector;
use seq_macro::seq;
use std::array::from_fn;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [[u64; 8]; 16]);

impl Block {
    pub const ZERO: Self = Self([[0; 8]; 16]);

    pub fn of(words: &Words) -> Self {
        Self(from_fn(|column| from_fn(|row| words[16 * row + column])))
    }

    #[inline(always)]
    pub fn word(&self, i: usize) -> u64 {
        self.0[i % 16][i / 16]
    }
}

/// Permutes the rows in `v`, which begin at `first_row`, and gives `put` the pieces of the block
/// whose rows are this one's pairs of columns. Doing that twice restores the order.
#[inline(always)]
fn permute_and_turn<V: Vector<Scalar = u64>>(
    mut v: [V; 16],
    first_row: usize,
    mut put: impl FnMut(usize, usize, V),
) {
    blake2::round::<V, true>(&mut v, &[V::zero(); 16]);
    // Each stage moves one bit of a word's lane into its vector's number, and one the other way.
    seq!(STAGE in 0..3 {
        if 1 << STAGE < V::LANES {
            let (before, half) = (v, V::LANES / 2);
            seq!(I in 0..8 {
                let (parity, square, k) = (I % 2, I / 2 / half * V::LANES, I / 2 % half);
                let at = |k: usize| 2 * (square + k) + parity;
                [v[at(2 * k)], v[at(2 * k + 1)]] = before[at(k)].zip(before[at(k + half)]);
            });
        }
    });
    seq!(I in 0..16 {
        let (pair, parity) = (I / 2, I % 2);
        put(2 * (first_row + pair % V::LANES) + parity, pair / V::LANES * V::LANES, v[I]);
    });
}

/// Compresses `previous` and `other` into `previous`, XORing in `old` too.
#[inline(always)]
pub fn compress<V: Vector<Scalar = u64>>(previous: &mut Block, other: &Block, old: Option<&Block>) {
    let (mut turned, mut v) = (Block::ZERO, [V::zero(); 16]);
    for row in (0..8).step_by(V::LANES) {
        seq!(I in 0..16 {
            v[I] = V::load(&previous.0[I][row..]) ^ V::load(&other.0[I][row..]);
            v[I].store(&mut previous.0[I][row..]);
        });
        permute_and_turn(
            v,
            row,
            #[inline(always)]
            |column, row, words| words.store(&mut turned.0[column][row..]),
        );
    }
    let old = old.unwrap_or(&Block::ZERO);
    for row in (0..8).step_by(V::LANES) {
        seq!(I in 0..16 { v[I] = V::load(&turned.0[I][row..]); });
        permute_and_turn(
            v,
            row,
            #[inline(always)]
            |column, row, words| {
                let place = &mut previous.0[column][row..];
                (words ^ V::load(place) ^ V::load(&old.0[column][row..])).store(place);
            },
        );
    }
}
