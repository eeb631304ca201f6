//! SHA-1, as in FIPS 180-4.

use super::{BlockHash, Shortcut, minus};
use saltmine_lanes::Word;
use seq_macro::seq;
use std::num::Wrapping;

/// The integer parts of 2^30 × the square roots of 2, 3, 5 and 10.
const ROOTS: [u32; 4] = [0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6];
/// Where the schedule's word 16 lies in a row, which devices read four words at a time.
const ROW_SCHEDULE: usize = 4;

#[derive(Clone, Copy)]
pub struct Sha1;

impl BlockHash for Sha1 {
    type Scalar = u32;
    const BIG_ENDIAN: bool = true;
    const IV: &'static [u32] = &[0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];
    const MAX_INTERLEAVE: usize = 2;

    #[inline(always)]
    fn compress<W: Word<Scalar = u32>>(state: &mut [W], block: &[W; 16]) {
        let (mut working, mut last): ([W; 5], _) = (*state.first_chunk().expect("five"), *block);
        seq!(T in 0..80 { working = step(T, working, next_word(T, &mut last)); });
        seq!(I in 0..5 { state[I] = state[I] + working[I]; });
    }
}

/// Word `t` of the message schedule, of which `last` holds the 16 before.
#[inline(always)]
fn next_word<W: Word>(t: usize, last: &mut [W; 16]) -> W {
    if t >= 16 {
        let three = W::parity(last[(t + 13) % 16], last[(t + 8) % 16], last[(t + 2) % 16]);
        last[t % 16] = (three ^ last[t % 16]).rotate_left(1);
    }
    last[t % 16]
}

fn schedule<W: Word>(mut block: [W; 16]) -> [W; 80] {
    std::array::from_fn(|t| next_word(t, &mut block))
}

#[inline(always)]
fn mix<W: Word>(t: usize, b: W, c: W, d: W) -> W {
    match t / 20 {
        0 => b.choose(c, d),
        2 => W::majority(b, c, d),
        _ => W::parity(b, c, d),
    }
}

#[inline(always)]
fn step<W: Word<Scalar = u32>>(t: usize, [a, b, c, d, e]: [W; 5], word: W) -> [W; 5] {
    let sum = (word + W::round_constant(ROOTS[t / 20])).add_aside(e).add_aside(mix(t, b, c, d));
    [sum + a.rotate_left(5), a, b.rotate_left(30), c, d]
}

/// The schedule is linear: that of the fixed bits, XORed with that of the varying ones, which is
/// the row. The digest gives the last five results, and the sum that the last step began with.
impl Shortcut for Sha1 {
    const VALUES_AT_ONCE: usize = 3;
    // With fewer, the compiler works out the fixed schedule again for each value.
    const REGISTERS: Option<u32> = Some(128);

    fn steps(_: usize) -> usize {
        75
    }

    fn row(varying: usize, value: u32) -> Vec<u32> {
        let alone = schedule(std::array::from_fn(|i| Wrapping(value * u32::from(i == varying))));
        [value; ROW_SCHEDULE].into_iter().chain(alone[16..].iter().map(|word| word.0)).collect()
    }

    fn aim<W: Word<Scalar = u32>>(digest: &[W], _: &[W; 16], _: usize) -> W {
        let [a, b, c, d, e] = std::array::from_fn(|i| minus(digest[i], W::splat(Self::IV[i])));
        minus(a, step(79, [b, c.rotate_right(30), d, e, W::zero()], W::zero())[0])
    }

    fn probe<W: Word<Scalar = u32>>(block: &[W; 16], varying: usize, steps: usize, row: &[W]) -> W {
        let mut fixed = *block;
        fixed[varying] = fixed[varying] ^ row[0];
        let (fixed, reach) = (schedule(fixed), Self::row(varying, 1));
        let word = |t: usize| match (t + ROW_SCHEDULE).checked_sub(16).filter(|_| t >= 16) {
            None => block[t],
            Some(place) if reach[place] == 0 => fixed[t],
            Some(place) => fixed[t] ^ row[place],
        };
        let first = std::array::from_fn(|i| W::splat(Self::IV[i]));
        let [a, ..] = (0..steps).fold(first, |working, t| step(t, working, word(t)));
        a.rotate_left(30) + word(79)
    }
}
