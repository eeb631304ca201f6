//! One hash in every bit of a vector. Hash `i` lies in bit `i / LANES` of lane `i % LANES`.

use crate::des::rounds;
use crate::des::{Cipher, DIGEST_BITS};
use saltmine_core::Cube;
use saltmine_devices::{Result, Stop};
use saltmine_lanes::Vector;
use std::cell::Cell;
use std::ops::Range;

/// Those of two of the widest vectors.
const MOST_LANES: usize = 32;
/// A millisecond's work or so.
const ROUNDS_AT_ONCE: usize = 1 << 14;

/// Each round's key bits, [inverted](rounds::is_inverted) for the circuits and found once: an index would be scaled at every use.
pub type Schedule<'a, V> = [[&'a Cell<V>; 48]; 16];

#[inline(always)]
fn every<V: Vector<Scalar = u32>>(bits: u64, bit: usize) -> V {
    V::splat((bits >> bit & 1).wrapping_neg() as u32)
}

/// Each bit of what `part` takes from the `values`, of which there are 32 for each lane.
pub fn sliced<V: Vector<Scalar = u32>>(values: &[u64], part: impl Fn(u64) -> u32) -> [V; 32] {
    V::outlined(
        #[inline(always)]
        || {
            let (mut words, mut lanes) = ([V::zero(); 32], [0; MOST_LANES]);
            for (word, values) in words.iter_mut().zip(values.chunks_exact(V::LANES)) {
                lanes.iter_mut().zip(values).for_each(|(lane, &value)| *lane = part(value));
                *word = V::load(&lanes);
            }
            rounds::transpose(&mut words);
            words
        },
    )
}

#[derive(Clone, Copy)]
pub enum Salting<'a, V> {
    /// One salt for all slices, as the bit of the right half behind each bit of the expansion.
    Shared(&'a [u8; 48]),
    /// Each bit of each slice's own salt.
    Sliced(&'a [V; 32]),
}

pub struct Pass<'a, V> {
    cipher: &'a Cipher,
    keys: &'a Schedule<'a, V>,
    salt: Salting<'a, V>,
    halves: [[V; 32]; 2],
    last_round: usize,
}

impl<'a, V: Vector<Scalar = u32>> Pass<'a, V> {
    /// Does all rounds but the last.
    pub fn new(
        cipher: &'a Cipher,
        (keys, salt): (&'a Schedule<'a, V>, Salting<'a, V>),
        encryptions: u32,
        stop: &Stop,
    ) -> Result<Self> {
        let halves = V::outlined(
            #[inline(always)]
            || {
                let mut halves = [[V::zero(); 32]; 2];
                for (bit, word) in halves.as_flattened_mut().iter_mut().enumerate() {
                    *word = every(cipher.first_block, bit);
                }
                halves
            },
        );
        let rounds = 16 * encryptions as usize - 1;
        let mut pass = Self { cipher, keys, salt, halves, last_round: rounds };
        for first in (0..rounds).step_by(ROUNDS_AT_ONCE) {
            stop.check()?;
            pass.rounds(first..rounds.min(first + ROUNDS_AT_ONCE));
        }
        Ok(pass)
    }

    fn rounds(&mut self, numbers: Range<usize>) {
        macro_rules! expanding_by {
            (|$right:ident, $bit:ident| $expanded:expr) => {
                self.expanded_rounds(
                    numbers,
                    #[inline(always)]
                    move |$right, $bit| $expanded,
                )
            };
        }
        match (self.cipher.form.salt_bits(), self.salt) {
            (0, _) => expanding_by!(|right, bit| rounds::expanded(right, &[], bit)),
            (12, Salting::Shared(sources)) => expanding_by!(|right, bit| match bit % 24 {
                ..12 => right[usize::from(sources[bit] % 32)],
                _ => rounds::expanded(right, &[], bit),
            }),
            (_, Salting::Shared(sources)) => {
                expanding_by!(|right, bit| right[usize::from(sources[bit] % 32)])
            }
            (12, Salting::Sliced(salt)) => {
                expanding_by!(|right, bit| rounds::expanded(right, &salt[..12], bit))
            }
            (_, Salting::Sliced(salt)) => {
                expanding_by!(|right, bit| rounds::expanded(right, salt, bit))
            }
        }
    }

    /// One round's code, not sixteen: those would not fit the instruction cache.
    fn expanded_rounds(&mut self, numbers: Range<usize>, expanded: impl Fn(&[V; 32], usize) -> V) {
        let (keys, [first, second]) = (self.keys, &mut self.halves);
        V::outlined(
            #[inline(always)]
            move || {
                for number in numbers {
                    // The halves change places after each round but an encryption's last.
                    let is_swapped = (number + number / 16) % 2 == 1;
                    let (left, right) =
                        if is_swapped { (&mut *second, &*first) } else { (&mut *first, &*second) };
                    round(left, right, &keys[number % 16], &expanded);
                }
            },
        );
    }

    /// Passes each hash that gets through the `sieve` to `visit`, with its digest's key.
    pub fn finish(&mut self, sieve: &[Cube], mut visit: impl FnMut(usize, u64)) {
        let half = &self.halves[self.last_changed() ^ 1];
        let mut passed = [0; MOST_LANES];
        V::outlined(
            #[inline(always)]
            || {
                let mut any = V::zero();
                for &Cube { mut care, value } in sieve {
                    let mut misses = V::zero();
                    while care != 0 {
                        let bit = care.trailing_zeros() as usize % 32;
                        misses = misses | half[bit] ^ every(value, bit);
                        care &= care - 1;
                    }
                    any = any | !misses;
                }
                any.store(&mut passed);
            },
        );
        if passed == [0; MOST_LANES] {
            return;
        }
        self.rounds(self.last_round..self.last_round + 1);
        let [low, high] = self.digests();
        for (lane, mut slices) in passed.into_iter().enumerate() {
            while slices != 0 {
                let word = slices.trailing_zeros() as usize % 32;
                let key = u64::from(low[word].lane(lane)) | u64::from(high[word].lane(lane)) << 32;
                visit(word * V::LANES + lane, key & self.cipher.form.key_mask());
                slices &= slices - 1;
            }
        }
    }

    /// The half that the last round changes, which is the first of the result.
    fn last_changed(&self) -> usize {
        (self.last_round + self.last_round / 16) % 2
    }

    fn digests(&self) -> [[V; 32]; 2] {
        V::outlined(
            #[inline(always)]
            || {
                let mut digests = self.halves;
                for (word, bit) in digests.as_flattened_mut().iter_mut().zip(DIGEST_BITS) {
                    *word = self.halves[usize::from(bit / 32) ^ self.last_changed()]
                        [usize::from(bit % 32)];
                }
                for words in &mut digests {
                    rounds::transpose(words);
                }
                digests
            },
        )
    }
}

#[inline(always)]
fn round<V: Vector>(
    left: &mut [V; 32],
    right: &[V; 32],
    key: &[&Cell<V>; 48],
    expanded: &impl Fn(&[V; 32], usize) -> V,
) {
    rounds::substitute_inverted(
        left,
        #[inline(always)]
        |bit| expanded(right, bit) ^ key[bit].get(),
        V::HAS_LUT3,
    );
}
