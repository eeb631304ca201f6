//! A batch: some salts × some guesses.

use crate::{Filter, Guesses, Setting};
use std::ops::Range;

/// A setting, with the filter for the targets that share it.
#[derive(Clone, Debug)]
pub struct Salt {
    /// The work and the salt.
    pub setting: Setting,
    /// What makes a hit.
    pub filter: Filter,
}

impl Salt {
    /// A salt that looks for these `digests`.
    pub fn new(setting: Setting, digests: &[impl AsRef<[u8]>]) -> Self {
        Self { filter: Filter::new(setting.kdf, digests), setting }
    }
}

/// The work of one search.
#[derive(Clone, Debug)]
pub struct Batch<'a> {
    /// Salts of one family. Searches are fastest when equal costs and lengths stand together.
    pub salts: &'a [&'a Salt],
    /// Where the guesses come from.
    pub guesses: &'a Guesses,
    /// Which of them to try.
    pub range: Range<usize>,
    /// Whether each salt meets only the guess at its own place, instead of all of them.
    pub paired: bool,
}

/// A guess that may be the password of one of a salt's targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    /// The salt's place in the batch.
    pub salt: usize,
    /// The guess's number in its [`Guesses`].
    pub guess: usize,
}

impl Hit {
    /// The same hit, with so many more guesses before it.
    pub fn after(self, guesses: usize) -> Self {
        Self { guess: guesses + self.guess, ..self }
    }

    /// The same hit, with so many more salts before it.
    pub fn after_salts(self, salts: usize) -> Self {
        Self { salt: salts + self.salt, ..self }
    }
}

/// One hash to compute.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    /// Its place in the batch.
    pub place: Hit,
    /// Its salt.
    pub salt: &'a Salt,
    /// The guess's head and tail.
    pub parts: [&'a [u8]; 2],
}

impl<'a> Pair<'a> {
    /// The bytes of its guess.
    pub fn length(&self) -> usize {
        self.parts[0].len() + self.parts[1].len()
    }

    /// Its guess.
    pub fn password(&self) -> impl Iterator<Item = u8> + 'a {
        self.parts[0].iter().chain(self.parts[1]).copied()
    }

    /// Its work and salt.
    pub fn setting(&self) -> &'a Setting {
        &self.salt.setting
    }

    /// The hit that this is, if its digest has `key`.
    #[inline]
    pub fn hit(&self, key: u64) -> Option<Hit> {
        self.salt.filter.passes(key).then_some(self.place)
    }
}

/// A rectangle of a batch, or a stretch of a paired one.
#[derive(Clone, Debug)]
pub struct Span {
    /// The places of its salts.
    pub salts: Range<usize>,
    /// The numbers of its guesses.
    pub guesses: Range<usize>,
}

impl<'a> Batch<'a> {
    /// The most hashes that a batch may hold, since devices count them in 32 bits.
    pub const MAX_HASHES: usize = 1 << 30;
    /// The same for a [fast](crate::Derivation::is_fast) hash, of which that would be milliseconds' work.
    pub const MAX_FAST_HASHES: usize = 1 << 38;

    /// Panics unless every setting is sound and every guess is there. Kernels rely on both.
    pub fn assert_sound(&self) {
        assert!(self.range.start <= self.range.end && self.range.end <= self.guesses.count());
        assert!(!self.paired || self.range.len() == self.salts.len());
        assert!(self.salts.iter().all(|salt| salt.setting.check().is_ok()));
    }

    /// How many hashes it takes.
    pub fn hashes(&self) -> usize {
        self.hashes_in(&self.whole())
    }

    /// How many of them lie in `span`.
    pub fn hashes_in(&self, span: &Span) -> usize {
        span.guesses.len() * if self.paired { 1 } else { span.salts.len() }
    }

    /// The part that has the salts at `places`.
    pub fn of_salts(&self, places: Range<usize>) -> Self {
        let own = self.range.start + places.start..self.range.start + places.end;
        let range = if self.paired { own } else { self.range.clone() };
        Self { salts: &self.salts[places], range, ..*self }
    }

    /// All of it.
    pub fn whole(&self) -> Span {
        Span { salts: 0..self.salts.len(), guesses: self.range.clone() }
    }

    /// The places of the salts that `guess` is tried on.
    #[inline]
    pub fn salts_of(&self, guess: usize) -> Range<usize> {
        let own = guess - self.range.start;
        if self.paired { own..own + 1 } else { 0..self.salts.len() }
    }

    /// Visits every pair, one guess after another, until `visit` fails.
    #[inline]
    pub fn for_each_pair<E>(
        &self,
        mut visit: impl FnMut(Pair<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        for run in self.guesses.runs(self.range.clone()) {
            for (first_guess, head, tails) in run.heads() {
                for (guess, tail) in (first_guess..).zip(tails) {
                    let parts = [head, run.block.tails.row(tail)];
                    for salt in self.salts_of(guess) {
                        visit(Pair { place: Hit { salt, guess }, salt: self.salts[salt], parts })?;
                    }
                }
            }
        }
        Ok(())
    }
}
