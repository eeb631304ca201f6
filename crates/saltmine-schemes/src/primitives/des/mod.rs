//! Bitslice DES: a word holds one bit of many blocks, and the S-boxes are circuits. Permutations
//! cost nothing, since they only decide which word is read.

#![allow(
    clippy::identity_op,
    clippy::erasing_op,
    clippy::eq_op,
    reason = "`seq!` writes each index out as a number"
)]

mod circuits;
pub mod tables;

use saltmine_lanes::Word;
use seq_macro::seq;
use tables::{EXPANSION, PERMUTATION};

/// How many bits of crypt's salt there are.
pub const SALT_BITS: usize = 12;

/// Where P sends each output bit of the S-boxes.
const DESTINATIONS: [usize; 32] = inverse(PERMUTATION);

/// Where a permutation sends each bit, counted from 0.
pub const fn inverse<const N: usize>(permutation: [u8; N]) -> [usize; N] {
    let mut inverse = [0; N];
    let mut i = 0;
    while i < N {
        inverse[permutation[i] as usize - 1] = i;
        i += 1;
    }
    inverse
}

/// One round: `left ^= f(right, key)`. Where salt bit `i` is set, bits `i` and `i + 24` of the
/// expansion change places; doing that by masks lets every block have its own salt.
#[inline(always)]
pub fn round<W: Word>(
    left: &mut [W; 32],
    right: &[W; 32],
    key: impl Fn(usize) -> W,
    salt: &[W; SALT_BITS],
) {
    seq!(S in 1..=8 {
        mix_in(left, S - 1, circuits::s~S(sbox_inputs(right, &key, salt, 6 * (S - 1))));
    });
}

#[inline(always)]
fn sbox_inputs<W: Word>(
    right: &[W; 32],
    key: &impl Fn(usize) -> W,
    salt: &[W; SALT_BITS],
    first: usize,
) -> [W; 6] {
    seq!(J in 0..6 { [#(expanded(right, salt, first + J) ^ key(first + J),)*] })
}

#[inline(always)]
fn expanded<W: Word>(right: &[W; 32], salt: &[W; SALT_BITS], bit: usize) -> W {
    let plain = right[usize::from(EXPANSION[bit]) - 1];
    match salt.get(bit % 24) {
        Some(swap) => swap.choose(right[usize::from(EXPANSION[(bit + 24) % 48]) - 1], plain),
        None => plain,
    }
}

#[inline(always)]
fn mix_in<W: Word>(left: &mut [W; 32], sbox: usize, outputs: [W; 4]) {
    seq!(J in 0..4 {
        let bit = &mut left[DESTINATIONS[4 * sbox + J]];
        *bit = *bit ^ outputs[J];
    });
}

/// Swaps bit `j` of word `i` with bit `i` of word `j`, which takes values into bitslice form and
/// back.
#[inline(always)]
pub fn transpose<W: Word<Scalar = u32>>(words: &mut [W; 32]) {
    for (step, low_bits) in
        [(16, 0x0000ffff), (8, 0x00ff00ff), (4, 0x0f0f0f0f), (2, 0x33333333), (1, 0x55555555)]
    {
        let low_bits = W::splat(low_bits);
        for pair in 0..16 {
            let i = pair + (pair & !(step - 1));
            let (a, b) = (words[i], words[i + step]);
            words[i] = low_bits.choose(a, b << step);
            words[i + step] = low_bits.choose(a >> step, b);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::num::Wrapping;

    #[test]
    fn every_circuit_gives_its_table_for_all_64_inputs() {
        let rows = |bit: &dyn Fn(usize) -> u64| {
            Wrapping((0..64).map(|row| (bit(row) & 1) << row).sum::<u64>())
        };
        let inputs = [5, 4, 3, 2, 1, 0].map(|bit| rows(&|row| row as u64 >> bit));
        seq!(S in 1..=8 {
            let expected = [3, 2, 1, 0].map(|bit| rows(&|row| u64::from(tables::sbox(S - 1, row)) >> bit));
            assert_eq!(circuits::s~S(inputs), expected, "S{}", S);
        });
    }
}
