//! A probabilistic grammar of passwords, enumerated in falling probability.
//!
//! A password is a stem dressed by a rule, and its probability is the product of theirs. Both are
//! rounded to levels, so the guesses fall into blocks of some stems × some rules, and any position
//! can be spelled at once. The training list's own words are likelier than the product says. They
//! come earlier, and leave gaps in their blocks.

mod split;
mod training;

pub(crate) use split::split;

use crate::chunk::Buckets;
use crate::gaps::Gaps;
use crate::indexed::{self, Indexed};
use crate::{Candidates, Cursor, Error, Fingerprint, Size, Wordlist};
use foldhash::HashMap;
use saltmine_core::Words;
use split::Rule;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

/// So many words of a list come first as they are: no guess of the model's is likelier.
pub(crate) const HEAD: usize = 100_000;
/// Changes whenever the same list would give another order.
pub(crate) const VERSION: &str = "model 1";

pub(crate) struct Model {
    words: Words,
    stems: Words,
    rules: Vec<Rule<Box<[u8]>>>,
    /// Each block after its first place, counting gaps.
    blocks: Vec<(u64, Block)>,
    gaps: Gaps,
}

#[derive(Clone)]
enum Block {
    Words(Range<usize>),
    /// The stems change fastest.
    Dressed {
        stems: Range<usize>,
        rules: Range<usize>,
    },
    /// Every string of so many digits.
    Digits(u32),
}

impl Block {
    fn places(&self) -> u64 {
        match self {
            Self::Words(words) => words.len() as u64,
            Self::Dressed { stems, rules } => stems.len() as u64 * rules.len() as u64,
            Self::Digits(length) => 10u64.pow(*length),
        }
    }
}

impl Model {
    fn spell_block(
        &self,
        block: &Block,
        places: Range<u64>,
        guess: &mut Vec<u8>,
        out: &mut Buckets,
    ) {
        match block {
            Block::Words(words) => {
                places.for_each(|place| out.push(self.words.get(words.start + place as usize)));
            }
            Block::Dressed { stems, rules } => {
                let mut rule = rules.start + (places.start / stems.len() as u64) as usize;
                let mut stem = stems.start + (places.start % stems.len() as u64) as usize;
                for _ in places {
                    self.rules[rule].dress(self.stems.get(stem), guess);
                    out.push(guess);
                    stem += 1;
                    if stem == stems.end {
                        (rule, stem) = (rule + 1, stems.start);
                    }
                }
            }
            Block::Digits(length) => {
                guess.resize(*length as usize, 0);
                for mut number in places {
                    for digit in guess.iter_mut().rev() {
                        (*digit, number) = (b'0' + (number % 10) as u8, number / 10);
                    }
                    out.push(guess);
                }
            }
        }
    }
}

impl Indexed for Model {
    fn count(&self) -> u64 {
        self.blocks.last().map_or(0, |(first, block)| first + block.places())
            - self.gaps.0.len() as u64
    }

    fn spell(&self, positions: Range<u64>, out: &mut Buckets) {
        let mut guess = Vec::new();
        for mut stretch in self.gaps.stretches(positions) {
            while !stretch.is_empty() {
                let after = self.blocks.partition_point(|(first, _)| *first <= stretch.start);
                let (first, block) = &self.blocks[after - 1];
                let end = stretch.end.min(first + block.places());
                self.spell_block(block, stretch.start - first..end - first, &mut guess, out);
                stretch.start = end;
            }
        }
    }
}

/// The order that `list` teaches: its own words, the most frequent first, then their patterns.
pub fn train(list: &Wordlist) -> Result<impl Candidates + use<>, Error> {
    let (lines, _) = list.load()?;
    let mut tallies: HashMap<&[u8], (Reverse<u32>, usize)> = HashMap::default();
    for (line, word) in lines.iter().enumerate().filter(|(_, word)| !word.is_empty()) {
        tallies.entry(word).or_insert((Reverse(0), line)).0.0 += 1;
    }
    let mut ranked: Vec<(Reverse<u32>, usize)> = tallies.into_values().collect();
    ranked.sort_unstable();
    let words: Words = ranked.iter().map(|(_, line)| lines.get(*line)).collect();
    let fingerprint = words.iter().fold(Fingerprint::of(VERSION), Fingerprint::and);
    Ok(Trained {
        head: words.len().min(HEAD) as u64,
        model: Model::new(&words).into(),
        fingerprint,
    })
}

struct Trained {
    model: Arc<Model>,
    head: u64,
    fingerprint: Fingerprint,
}

impl Candidates for Trained {
    fn size(&self) -> Size {
        Size::Exact(self.model.count() as f64)
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        indexed::cursor(self.model.clone(), position)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.fingerprint)
    }

    fn reason(&self, position: u64) -> Option<&'static str> {
        Some(if position < self.head {
            "in the training list"
        } else {
            "a pattern of the training list"
        })
    }
}
