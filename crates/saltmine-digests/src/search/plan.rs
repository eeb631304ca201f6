//! How a stretch of a mask is swept. Some neighbouring places within one word of the message form
//! the *values* that each lane loops over. The other places are fixed for a lane, so that what
//! depends on them alone is computed once.

use crate::functions::{BlockHash, plain};
use saltmine_core::kdf::digest::{Form, utf16};
use saltmine_core::{Batch, Column, Masked};
use saltmine_lanes::Scalar;
use std::ops::Range;

const MOST_VALUES: u64 = 1 << 14;
/// Keeps a sweep's threads within 32 bits.
const MOST_LANES: u64 = 1 << 26;

/// What a device's time goes on.
pub struct Costs {
    /// The steps of a hash, by the word that varies.
    pub steps: fn(usize) -> usize,
    /// What setting up a lane takes, in steps.
    pub setup: f64,
    /// How many lanes run together, and how many values at most before they are set up again.
    pub lanes: u64,
    pub longest_loop: u64,
}

/// A place with several strings, each as its bits in word `word` and the next.
pub struct Place<S> {
    pub word: usize,
    pub entries: Vec<[S; 2]>,
    is_within_word: bool,
}

pub struct Plan<H: BlockHash> {
    /// The word that holds the values.
    pub varying: usize,
    pub values: Vec<H::Scalar>,
    /// The places that a lane's number spells, the fastest first.
    pub places: Vec<Place<H::Scalar>>,
    /// The message, with zeros wherever guesses differ.
    message: Vec<u8>,
    /// How many positions lie between one value and the next.
    stride: u64,
    /// The position of guess 0.
    first: u64,
}

/// Each of some lanes with each of some values.
pub struct Sweep {
    pub lanes: Range<u64>,
    pub values: Range<usize>,
}

/// A place's strings as they are hashed, if each has one length and stands for itself alone.
fn hashed(column: &Column, form: Form) -> Option<Vec<Vec<u8>>> {
    let string = |row: usize| match form {
        Form::Wide => str::from_utf8(column.row(row)).ok().map(utf16),
        _ => Some(column.row(row).to_vec()),
    };
    let strings: Vec<Vec<u8>> = (0..column.count()).map(string).collect::<Option<_>>()?;
    let is_even = strings.iter().all(|string| string.len() == strings[0].len());
    (is_even && (strings.len() == 1 || strings[0].len() <= 4)).then_some(strings)
}

fn combinations<S>(places: &[Place<S>]) -> u64 {
    places.iter().fold(1, |all, place| all.saturating_mul(place.entries.len() as u64))
}

fn or<S: Scalar>(a: S, b: S) -> S {
    S::truncate(a.into() | b.into())
}

impl<H: BlockHash> Plan<H> {
    /// The fastest plan for `batch`, unless its messages take more than one block or differ in length.
    pub fn new(mask: &Masked, batch: &Batch<'_>, form: Form, costs: &Costs) -> Option<Self> {
        let salts = batch.salts.iter().filter(|_| form == Form::Salted);
        let longest_salt = salts.map(|salt| salt.setting.salt.len()).max().unwrap_or(0);
        let (mut message, mut places) = (Vec::new(), Vec::new());
        for column in mask.places.iter() {
            let (mut strings, at) = (hashed(column, form)?, message.len());
            if strings.len() > 1 {
                places.insert(0, Self::place(at, &strings));
                strings[0].fill(0);
            }
            message.extend(&strings[0]);
        }
        if message.len() + longest_salt > plain::room::<H>() {
            return None;
        }
        let looped = Self::best_loop(&places, batch.range.len() as u64, costs)?;
        let (stride, varying) = (combinations(&places[..looped.start]), places[looped.start].word);
        let values = places.drain(looped).fold(vec![H::Scalar::default()], |faster, place| {
            let with = |entry: &[H::Scalar; 2]| {
                Vec::from_iter(faster.iter().map(|&value| or(entry[0], value)))
            };
            place.entries.iter().flat_map(with).collect()
        });
        Some(Self { varying, values, places, message, stride, first: mask.first })
    }

    fn place(at: usize, strings: &[Vec<u8>]) -> Place<H::Scalar> {
        let (word, offset) = (at / H::Scalar::BYTES, at % H::Scalar::BYTES);
        let entry = |string: &Vec<u8>| {
            let mut bytes = [0; 16];
            bytes[offset..][..string.len()].copy_from_slice(string);
            let mut words = plain::words::<H>(&bytes);
            std::array::from_fn(|_| words.next().expect("two words"))
        };
        let is_within_word = offset + strings[0].len() <= H::Scalar::BYTES;
        Place { word, entries: strings.iter().map(entry).collect(), is_within_word }
    }

    /// The places to loop over for `count` guesses.
    fn best_loop(places: &[Place<H::Scalar>], count: u64, costs: &Costs) -> Option<Range<usize>> {
        let steps_a_guess = |looped: Range<usize>| {
            let (chosen, word) = (&places[looped.clone()], places[looped.start].word);
            let (values, rows) =
                (combinations(chosen), count / combinations(&places[..looped.start]));
            let is_in_word = |place: &Place<H::Scalar>| place.word == word && place.is_within_word;
            if rows == 0 || values > MOST_VALUES || !chosen.iter().all(is_in_word) {
                return None;
            }
            let length = values.min(rows).min(costs.longest_loop);
            // The first and the last row may be partial, and are then swept on their own.
            let setups = 1.0 / length as f64 + 2.0 / rows as f64;
            let lanes = count / length;
            let idling = lanes.next_multiple_of(costs.lanes) as f64 / lanes as f64;
            Some((((costs.steps)(word) as f64 + costs.setup * setups) * idling, looped))
        };
        let loops = (0..places.len()).flat_map(|i| (i..places.len()).map(move |j| i..j + 1));
        loops.filter_map(steps_a_guess).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, looped)| looped)
    }

    /// The bytes of each guess, as it is hashed.
    pub fn length(&self) -> usize {
        self.message.len()
    }

    /// The words that are not zero in any message, besides its length.
    pub fn used_words(&self, salt: &[u8]) -> usize {
        (self.message.len() + salt.len()) / H::Scalar::BYTES + 1
    }

    /// The words in which guesses differ, some more than once.
    pub fn varied_words(&self) -> impl Iterator<Item = usize> {
        let of_place =
            |place: &Place<_>| place.word..=place.word + usize::from(!place.is_within_word);
        self.places.iter().flat_map(of_place).chain([self.varying])
    }

    /// The bits that all blocks have under `salt`.
    pub fn blank(&self, salt: &[u8]) -> [H::Scalar; 16] {
        plain::padded::<H>(&[&self.message, salt].concat())
    }

    /// The entry that `lane` has at each place.
    #[inline]
    pub fn digits(&self, mut lane: u64) -> impl Iterator<Item = usize> {
        self.places.iter().map(move |place| {
            let (count, whole) = (place.entries.len() as u64, lane);
            lane /= count;
            (whole % count) as usize
        })
    }

    /// The block of `lane`, without a value.
    #[inline]
    pub fn fixed(&self, mut blank: [H::Scalar; 16], lane: u64) -> [H::Scalar; 16] {
        for (place, digit) in self.places.iter().zip(self.digits(lane)) {
            for (word, bits) in blank[place.word..].iter_mut().zip(place.entries[digit]) {
                *word = or(*word, bits);
            }
        }
        blank
    }

    /// The number of the guess that `lane` makes with value number `value`.
    pub fn guess(&self, lane: u64, value: usize) -> usize {
        let row = lane / self.stride * self.values.len() as u64 + value as u64;
        (row * self.stride + lane % self.stride - self.first) as usize
    }

    /// Sweeps that make each of `guesses` once.
    pub fn sweeps(&self, guesses: Range<usize>) -> Vec<Sweep> {
        let (stride, count, mut sweeps) = (self.stride, self.values.len() as u64, Vec::new());
        let [mut next, end] = [guesses.start, guesses.end].map(|guess| self.first + guess as u64);
        while next < end {
            let (row, within, rows_left) = (next / stride, next % stride, (end - next) / stride);
            let (first_lane, first_value) = (row / count * stride + within, row % count);
            let (lanes, values) = if within > 0 || rows_left == 0 {
                ((stride - within).min(end - next), 1)
            } else if first_value > 0 || rows_left < count {
                (stride, (count - first_value).min(rows_left))
            } else {
                (rows_left / count * stride, count)
            };
            sweeps.extend((0..lanes).step_by(MOST_LANES as usize).map(|done| Sweep {
                lanes: first_lane + done..first_lane + lanes.min(done + MOST_LANES),
                values: first_value as usize..(first_value + values) as usize,
            }));
            next += lanes * values;
        }
        sweeps
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::functions::Sha1;
    use saltmine_core::kdf::digest::{Digest, Function};
    use saltmine_core::{Formula, Guesses, Salt, Setting};

    #[test]
    fn sweeps_make_the_block_of_each_guess_exactly_once() {
        let (mut rng, mut planned) = (fastrand::Rng::with_seed(1), 0);
        let costs =
            Costs { steps: |word| 30 + word % 3 * 10, setup: 20.0, lanes: 1, longest_loop: 50 };
        let salt = Salt::new(
            Setting::new(Digest { function: Function::Sha1, form: Form::Salted }, b"salt"),
            &[[0; 20]],
        );
        for _ in 0..500 {
            let place = |_| {
                let mut column = Column::new(rng.usize(1..4));
                (0..rng.u8(1..6)).for_each(|byte| column.push(&vec![byte; column.width()]));
                column
            };
            let places: Vec<Column> = (0..7).map(place).collect();
            let size: usize = places.iter().map(Column::count).product();
            let first = rng.usize(..size);
            let count = rng.usize(1..=size - first);
            let mask = Masked { places: places.into(), first: first as u64 };
            let guesses = Guesses::of_formula(Formula::Mask(mask.clone()), count);
            let batch = Batch {
                salts: &[&salt],
                guesses: &guesses,
                range: rng.usize(..count)..count,
                paired: false,
            };
            let Some(plan) = Plan::<Sha1>::new(&mask, &batch, Form::Salted, &costs) else {
                continue;
            };
            let mut made = Vec::new();
            for Sweep { lanes, values } in plan.sweeps(batch.range.clone()) {
                for (lane, value) in
                    lanes.flat_map(|lane| values.clone().map(move |value| (lane, value)))
                {
                    let (mut block, guess) =
                        (plan.fixed(plan.blank(b"salt"), lane), plan.guess(lane, value));
                    block[plan.varying] ^= plan.values[value];
                    assert_eq!(
                        block,
                        plain::padded::<Sha1>(&[&guesses.get(guess)[..], b"salt"].concat())
                    );
                    made.push(guess);
                }
            }
            made.sort_unstable();
            assert_eq!(made, Vec::from_iter(batch.range));
            planned += 1;
        }
        assert!(planned > 400, "{planned}");
    }
}
