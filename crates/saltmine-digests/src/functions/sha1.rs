//! SHA-1, as in FIPS 180-4.

use super::{BlockHash, Shortcut, minus};
use saltmine_lanes::{Interleave, Word};
use seq_macro::seq;
use std::num::Wrapping;

/// The integer parts of 2^30 × the square roots of 2, 3, 5 and 10.
const ROOTS: [u32; 4] = [0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6];
/// Where the schedule's word 16 lies in a row, which devices read four words at a time.
const ROW_SCHEDULE: usize = 4;

/// SHA-1 (FIPS 180-4).
#[derive(Clone, Copy)]
pub struct Sha1;

impl BlockHash for Sha1 {
    type Scalar = u32;
    const BIG_ENDIAN: bool = true;
    const IV: &'static [u32] = &[0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];
    const INTERLEAVE: Interleave = Interleave { avx512: (2, 2), avx2: 2, sse2: 1, neon: 2 };

    #[inline(always)]
    fn compress<W: Word<Scalar = u32>>(state: &mut [W], block: &[W; 16]) {
        let (mut working, mut last): ([W; 5], _) = (*state.first_chunk().expect("five"), *block);
        seq!(T in 0..80 { working = step(T, working, next_word(T, &mut last)); });
        seq!(I in 0..5 { state[I] = state[I] + working[I]; });
    }

    /// The schedule's rule also holds with its distances and its rotation doubled, and from further
    /// back more of its terms vanish.
    fn compress_sparse<W: Word<Scalar = u32>>(state: &mut [W], block: &[W; 16]) {
        let (mut working, mut words) = (*state.first_chunk().expect("five"), block.to_vec());
        for t in 16..80usize {
            let times = 1 << (t / 16).ilog2();
            let back = |places: usize| words[t - times * places];
            words.push((back(16) ^ back(14) ^ back(8) ^ back(3)).rotate_left(times));
        }
        (0..80).for_each(|t| working = step(t, working, words[t]));
        (0..5).for_each(|i| state[i] = state[i] + working[i]);
    }
}

/// A word of the message schedule, from the word that lies so many places `back`.
#[inline(always)]
fn extended<W: Word>(back: impl Fn(usize) -> W) -> W {
    (W::parity(back(3), back(8), back(14)) ^ back(16)).rotate_left(1)
}

/// Word `t` of the schedule, of which `last` holds the 16 before.
#[inline(always)]
fn next_word<W: Word>(t: usize, last: &mut [W; 16]) -> W {
    if t >= 16 {
        last[t % 16] = extended(
            #[inline(always)]
            |back| last[(t - back) % 16],
        );
    }
    last[t % 16]
}

#[inline(always)]
fn schedule<W: Word>(block: [W; 16]) -> [W; 80] {
    let mut words = [W::zero(); 80];
    words[..16].copy_from_slice(&block);
    for t in 16..80 {
        words[t] = extended(
            #[inline(always)]
            |back| words[t - back],
        );
    }
    words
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

/// What `aim` gives for the right message, from the words of its schedule.
#[inline(always)]
fn probe_by<W: Word<Scalar = u32>>(word: impl Fn(usize) -> W) -> W {
    let mut working = seq!(I in 0..5 { [#(W::splat(Sha1::IV[I]),)*] });
    seq!(T in 0..75 { working = step(T, working, word(T)); });
    working[0].rotate_left(30) + word(79)
}

/// The schedule is linear: that of the fixed bits, XORed with that of the varying ones, which is
/// the row. The digest gives the last five results, and the sum that the last step began with.
impl Shortcut for Sha1 {
    const VALUES_AT_ONCE: usize = 3;

    // With fewer, the compiler works out the fixed schedule again for each value.
    fn registers(_: bool) -> u32 {
        128
    }

    fn steps(_: usize) -> usize {
        75
    }

    fn row(varying: usize, value: u32) -> Vec<u32> {
        let alone = schedule(std::array::from_fn(|i| Wrapping(value * u32::from(i == varying))));
        let mut row = Vec::from_iter(alone[16 - ROW_SCHEDULE..].iter().map(|word| word.0));
        row[..ROW_SCHEDULE].fill(value);
        row
    }

    fn aim<W: Word<Scalar = u32>>(digest: &[W], _: &[W; 16], _: usize) -> W {
        let [a, b, c, d, e] = std::array::from_fn(|i| minus(digest[i], W::splat(Self::IV[i])));
        minus(a, step(79, [b, c.rotate_right(30), d, e, W::zero()], W::zero())[0])
    }

    fn probe<W: Word<Scalar = u32>>(block: &[W; 16], varying: usize, row: &[W]) -> W {
        let mut fixed = *block;
        fixed[varying] = fixed[varying] ^ row[0];
        let (fixed, reach) = (schedule(fixed), Self::row(varying, 1));
        probe_by(|t| match (t + ROW_SCHEDULE).checked_sub(16).filter(|_| t >= 16) {
            None => block[t],
            Some(place) if reach[place] == 0 => fixed[t],
            Some(place) => fixed[t] ^ row[place],
        })
    }

    #[inline(always)]
    fn prober<W: Word<Scalar = u32>>(fixed: &[W; 16], varying: usize) -> impl FnMut(&[u32]) -> W {
        let (mut words, own) = (schedule(*fixed), fixed[varying]);
        #[inline(always)]
        move |row| {
            words[varying] = own ^ W::splat(row[0]);
            let later = &row[ROW_SCHEDULE..][..64];
            probe_by(
                #[inline(always)]
                |t| if t < 16 { words[t] } else { words[t] ^ W::splat(later[t - 16]) },
            )
        }
    }
}
