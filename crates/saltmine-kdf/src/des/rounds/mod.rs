//! Bitslice DES: a word holds one bit of many blocks, and the S-boxes are circuits. Permutations
//! cost nothing, since they only decide which word is read.

#![allow(
    clippy::identity_op,
    clippy::erasing_op,
    clippy::eq_op,
    reason = "`seq!` writes each index out as a number"
)]

#[rustfmt::skip]
mod absorbing;

#[rustfmt::skip]
mod two_input;

use saltmine_core::kdf::des::tables::{EXPANSION, PERMUTATION};
use saltmine_lanes::Word;
use seq_macro::seq;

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

/// Bit number `bit` of the expansion of `right`. Where salt bit `i` is set, bits `i` and `i + 24`
/// change places; doing that by masks lets every block have its own salt.
#[inline(always)]
pub fn expanded<W: Word>(right: &[W; 32], salt: &[W], bit: usize) -> W {
    let plain = right[usize::from(EXPANSION[bit]) - 1];
    match salt.get(bit % 24) {
        Some(swap) => swap.choose(right[usize::from(EXPANSION[(bit + 24) % 48]) - 1], plain),
        None => plain,
    }
}

/// The same for one salt in all blocks: the bit of the right half behind each bit of the expansion.
pub fn sources(salt: u32) -> [u8; 48] {
    std::array::from_fn(|bit| EXPANSION[(bit + 24 * (salt as usize >> (bit % 24) & 1)) % 48] - 1)
}

/// Whether the circuits want bit number `bit` of their input inverted. A key can bring that along.
#[inline(always)]
pub fn is_inverted(bit: usize, has_lut3: bool) -> bool {
    !has_lut3 && two_input::INVERTED >> bit & 1 != 0
}

/// The rest of a round: XORs into `left` what the S-boxes give for their 48 `input` bits. `has_lut3`
/// says whether any function of three bits is one instruction.
#[inline(always)]
pub fn substitute<W: Word>(left: &mut [W; 32], input: impl Fn(usize) -> W, has_lut3: bool) {
    substitute_inverted(
        left,
        #[inline(always)]
        |bit| if is_inverted(bit, has_lut3) { !input(bit) } else { input(bit) },
        has_lut3,
    );
}

/// The same for an `input` that [is inverted](is_inverted) already.
#[inline(always)]
pub fn substitute_inverted<W: Word>(
    left: &mut [W; 32],
    input: impl Fn(usize) -> W,
    has_lut3: bool,
) {
    if !has_lut3 {
        return two_input::all(
            input,
            #[inline(always)]
            |bit, value| left[DESTINATIONS[bit]] = left[DESTINATIONS[bit]] ^ value,
        );
    }
    seq!(S in 1..=8 {
        let (inputs, old) = operands(left, &input, S - 1);
        let new = absorbing::s~S(inputs, old);
        seq!(J in 0..4 { left[DESTINATIONS[4 * (S - 1) + J]] = new[J]; });
    });
}

#[inline(always)]
fn operands<W: Word>(left: &[W; 32], input: &impl Fn(usize) -> W, sbox: usize) -> ([W; 6], [W; 4]) {
    let inputs = seq!(J in 0..6 { [#(input(6 * sbox + J),)*] });
    (inputs, seq!(J in 0..4 { [#(left[DESTINATIONS[4 * sbox + J]],)*] }))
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
    use saltmine_core::kdf::des::tables;
    use std::num::Wrapping;

    #[test]
    fn every_circuit_gives_its_table_for_all_64_inputs() {
        let rows = |bit: &dyn Fn(usize) -> u64| {
            Wrapping((0..64).map(|row| (bit(row) & 1) << row).sum::<u64>())
        };
        for (has_lut3, old) in [(false, 0), (false, !0), (true, 0), (true, !0)] {
            // Each box meets the rows in an order of its own, so that none can pass for another.
            let mut left = [Wrapping(old); 32];
            substitute(
                &mut left,
                |bit| rows(&|row| (row ^ (bit / 6)) as u64 >> (5 - bit % 6)),
                has_lut3,
            );
            for (bit, place) in DESTINATIONS.into_iter().enumerate() {
                let output =
                    |row| u64::from(tables::sbox(bit / 4, row ^ (bit / 4))) >> (3 - bit % 4);
                assert_eq!(left[place], rows(&output) ^ Wrapping(old), "S{}", bit / 4 + 1);
            }
        }
    }
}
