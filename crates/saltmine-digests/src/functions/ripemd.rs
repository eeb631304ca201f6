//! RIPEMD-160, as in Dobbertin, Bosselaers and Preneel's paper: two lines of five rounds.

#![allow(clippy::erasing_op, clippy::eq_op, reason = "`seq!` writes each step out as a number")]

use super::BlockHash;
use saltmine_lanes::{Interleave, Word};
use seq_macro::seq;

/// How each round permutes the words of the one before.
const RHO: [usize; 16] = [7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8];
/// By round and by word.
const ROTATIONS: [[usize; 16]; 5] = [
    [11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8],
    [12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7],
    [13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9],
    [14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6],
    [15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5],
];
/// By line and by round.
const CONSTANTS: [[u32; 5]; 2] = [
    [0, 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xa953fd4e],
    [0x50a28be6, 0x5c4dd124, 0x6d703ef3, 0x7a6d76e9, 0],
];

/// RIPEMD-160.
#[derive(Clone, Copy)]
pub struct Ripemd160;

/// The word that step `i` of a `line` adds.
const fn word(line: usize, i: usize) -> usize {
    match (line, i) {
        (0, ..16) => i,
        (_, ..16) => (9 * i + 5) % 16,
        _ => RHO[word(line, i - 16)],
    }
}

#[inline(always)]
fn step<W: Word<Scalar = u32>>(
    (line, round, word): (usize, usize, usize),
    [a, b, c, d, e]: [W; 5],
    block: &[W; 16],
) -> [W; 5] {
    let mixed = match if line == 0 { round } else { 4 - round } {
        0 => W::parity(b, c, d),
        1 => b.choose(c, d),
        // d ^ (b | !c), and b ^ (c | !d)
        2 => W::lut3::<0x2d>(d, b, c),
        3 => d.choose(b, c),
        _ => W::lut3::<0x2d>(b, c, d),
    };
    let sum =
        (block[word] + W::round_constant(CONSTANTS[line][round])).add_aside(a).add_aside(mixed);
    [e, sum.rotate_left(ROTATIONS[round][word]) + e, b, c.rotate_left(10), d]
}

impl BlockHash for Ripemd160 {
    type Scalar = u32;
    const BIG_ENDIAN: bool = false;
    const IV: &'static [u32] = super::Sha1::IV;
    // Its two lines hide each other's latency.
    const INTERLEAVE: Interleave = Interleave::always(1);

    #[inline(always)]
    fn compress<W: Word<Scalar = u32>>(state: &mut [W], block: &[W; 16]) {
        let first: [W; 5] = *state.first_chunk().expect("five words");
        let (mut left, mut right) = (first, first);
        seq!(I in 0..80 {
            left = step(const { (0, I / 16, word(0, I)) }, left, block);
            right = step(const { (1, I / 16, word(1, I)) }, right, block);
        });
        for i in 0..5 {
            state[i] = first[(i + 1) % 5] + left[(i + 2) % 5] + right[(i + 3) % 5];
        }
    }
}
