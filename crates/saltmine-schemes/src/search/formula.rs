//! Guesses that devices spell for themselves, since the host could not keep up with a fast hash.

use super::{Block, Column, Words};
use crate::MAX_PASSWORD;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The last places are spelled out once, as at least this many tails. The host then writes only
/// one head for that many guesses.
const LEAST_TAILS: usize = 4096;
const MOST_TAIL_BYTES: usize = 4 << 20;
const MOST_HEAD_BYTES: usize = 16 << 20;
const WORDS_IN_TURN: usize = 256;

/// How to spell each guess.
#[derive(Clone, Debug)]
pub enum Formula {
    /// A stretch of a mask.
    Mask(Masked),
    /// Words, changed by rules.
    Rules(Ruled),
}

/// One string from each place, the last changing fastest.
#[derive(Clone, Debug)]
pub struct Masked {
    /// The strings that each place may hold.
    pub places: Arc<[Column]>,
    /// The position of guess 0.
    pub first: u64,
}

/// Each word by each rule, the rule changing fastest.
#[derive(Clone)]
pub struct Ruled {
    /// The words.
    pub words: Words,
    /// Whether each is to be tried at all.
    pub is_sound: Vec<bool>,
    /// The rules.
    pub rules: Arc<dyn Rulebook>,
    /// The rule of guess 0.
    pub first: usize,
}

/// Rules that both the host and a kernel can apply.
pub trait Rulebook: Send + Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// Changes `word` by rule number `rule`. Returns false if the rule rejects it.
    fn apply(&self, rule: usize, word: &mut Vec<u8>) -> bool;

    /// Where each rule's steps begin in this array and where the last end, and then the steps.
    fn code(&self) -> Vec<u32>;

    /// The C function that runs the steps, for words of up to [`Ruled::LONGEST_WORD`] bytes.
    /// `raw/gpu/rules.h` says what is asked of it.
    fn interpreter(&self) -> &'static str;
}

impl Formula {
    /// Puts guess number `guess` into `word`. Returns false if there is none at that number.
    #[inline]
    pub(crate) fn spell(&self, guess: usize, word: &mut Vec<u8>) -> bool {
        word.clear();
        match self {
            Self::Mask(mask) => spell_places(&mask.places, mask.first + guess as u64, word),
            Self::Rules(ruled) => return ruled.spell(guess, word),
        }
        true
    }
}

fn spell_places(places: &[Column], mut position: u64, word: &mut Vec<u8>) {
    for place in places.iter().rev() {
        word.extend(place.row((position % place.count() as u64) as usize).iter().rev());
        position /= place.count() as u64;
    }
    word.reverse();
}

fn width_of(places: &[Column]) -> usize {
    places.iter().map(Column::width).sum()
}

fn column_of(places: &[Column], positions: Range<u64>) -> Column {
    let (mut column, mut word) = (Column::new(width_of(places)), Vec::new());
    for position in positions {
        word.clear();
        spell_places(places, position, &mut word);
        column.push(&word);
    }
    column
}

impl Masked {
    /// The guesses in `range` as a block, or as many of the first as make one of bounded size.
    pub fn block(&self, range: Range<usize>) -> Block {
        let (mut split, mut tails) = (self.places.len(), 1);
        while tails < LEAST_TAILS.min(range.len() / 16)
            && let Some(last) = self.places[..split].last()
            && tails * last.count() * width_of(&self.places[split - 1..]) <= MOST_TAIL_BYTES
        {
            (split, tails) = (split - 1, tails * last.count());
        }
        let (head_places, tail_places) = self.places.split_at(split);
        let count = range.len().min(MOST_HEAD_BYTES / width_of(head_places).max(1) * tails);
        let (first, rows) = (self.first + range.start as u64, tails as u64);
        let start = (first % rows) as usize;
        Block {
            heads: column_of(head_places, first / rows..(first + count as u64).div_ceil(rows)),
            tails: column_of(tail_places, 0..rows).into(),
            range: start..start + count,
        }
    }
}

impl Ruled {
    /// Longer words are changed on the host. Rules never make a shorter one too long to try.
    pub const LONGEST_WORD: usize = 127;

    /// Spells into an empty `word`.
    #[inline]
    pub(crate) fn spell(&self, guess: usize, word: &mut Vec<u8>) -> bool {
        let combination = self.first + guess;
        let (index, rule) = (combination / self.rules.count(), combination % self.rules.count());
        word.extend_from_slice(self.words.get(index));
        self.is_sound[index] && self.rules.apply(rule, word) && word.len() <= MAX_PASSWORD
    }

    /// Spells each guess in `range` that there is, out of order: a rule goes over several words in
    /// turn, so that a core foresees its branches.
    #[inline]
    pub(crate) fn try_for_each<E>(
        &self,
        range: Range<usize>,
        mut visit: impl FnMut(usize, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (rules, mut word) = (self.rules.count(), Vec::new());
        let wanted = self.first + range.start..self.first + range.end;
        let end = wanted.end.div_ceil(rules);
        for first in (wanted.start / rules..end).step_by(WORDS_IN_TURN) {
            let indices =
                (first..end.min(first + WORDS_IN_TURN)).filter(|&index| self.is_sound[index]);
            let mut texts =
                Vec::from_iter(indices.map(|index| (index * rules, self.words.get(index))));
            texts.sort_unstable_by_key(|(_, text)| text.len());
            for rule in 0..rules {
                for &(start, text) in
                    texts.iter().filter(|(start, _)| wanted.contains(&(start + rule)))
                {
                    word.clear();
                    word.extend_from_slice(text);
                    if self.rules.apply(rule, &mut word) && word.len() <= MAX_PASSWORD {
                        visit(start + rule - self.first, &word)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The numbers of the guesses in `range` that come from word number `word`.
    pub(crate) fn guesses_of(&self, word: usize, range: &Range<usize>) -> Range<usize> {
        let start = |word: usize| (word * self.rules.count()).saturating_sub(self.first);
        start(word).max(range.start)..start(word + 1).min(range.end)
    }

    /// How many of the first `count` guesses cannot be tried.
    pub fn skipped(&self, count: usize) -> usize {
        let mut word = Vec::new();
        let mut is_too_long = |text: &[u8], guess: usize| {
            text.clone_into(&mut word);
            let rule = (self.first + guess) % self.rules.count();
            self.rules.apply(rule, &mut word) && word.len() > MAX_PASSWORD
        };
        let skipped_of = |(index, text): (usize, &[u8])| match self.is_sound[index] {
            false => self.guesses_of(index, &(0..count)).len(),
            true if text.len() <= Self::LONGEST_WORD => 0,
            true => self.guesses_of(index, &(0..count)).filter(|&i| is_too_long(text, i)).count(),
        };
        self.words.iter().enumerate().map(skipped_of).sum()
    }
}

impl fmt::Debug for Ruled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} words × {} rules", self.words.len(), self.rules.count())
    }
}
