//! A batch: some salts × some guesses.

use super::filter::Filter;
use super::{Guesses, Pattern};
use crate::{Scheme, Setting};
use std::ops::Range;
use std::sync::Arc;

/// The first 8 bytes of a digest, which is all that fast paths compare.
pub fn key_of(digest: &[u8]) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|i| digest.get(i).copied().unwrap_or(0)))
}

/// A setting, with the targets that share it.
#[derive(Clone, Debug)]
pub struct Salt {
    /// The cost and salt.
    pub setting: Setting,
    pub(super) sorted_keys: Vec<u64>,
    shortcuts: Option<Box<Shortcuts>>,
}

/// What makes comparing cheaper than a fast hash.
#[derive(Clone, Debug)]
struct Shortcuts {
    filter: Filter,
    only_digest: Option<Vec<u8>>,
    pattern: Option<Arc<Pattern>>,
}

/// The keys that have `value` in the bits of `care`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cube {
    pub care: u64,
    pub value: u64,
}

impl Salt {
    /// A salt that looks for digests with these [keys](key_of).
    pub fn new(setting: Setting, keys: impl IntoIterator<Item = u64>) -> Self {
        let mut sorted_keys: Vec<u64> = keys.into_iter().collect();
        sorted_keys.sort_unstable();
        Self { setting, sorted_keys, shortcuts: None }
    }

    /// A salt that looks for these digests, in the way that is fastest for `scheme`.
    pub fn of(scheme: &dyn Scheme, setting: Setting, digests: &[impl AsRef<[u8]>]) -> Self {
        let salt = Self::new(setting, digests.iter().map(|digest| key_of(digest.as_ref())));
        let shortcuts = || Shortcuts {
            filter: Filter::new(&salt.sorted_keys),
            only_digest: if let [only] = digests { Some(only.as_ref().into()) } else { None },
            pattern: None,
        };
        Self { shortcuts: scheme.is_fast().then(|| shortcuts().into()), ..salt }
    }

    /// A salt that looks for any tripcode that matches `pattern`.
    pub fn matching(pattern: Arc<Pattern>) -> Self {
        let shortcuts =
            Shortcuts { filter: Filter::OPEN, only_digest: None, pattern: Some(pattern) };
        Self { shortcuts: Some(shortcuts.into()), ..Self::new(Setting::new(&[], &[]), []) }
    }

    pub(super) fn pattern(&self) -> Option<&Pattern> {
        self.shortcuts.as_ref()?.pattern.as_deref()
    }

    /// Up to `most` cubes that hold every key that it wants, if that is enough. It may also give none.
    pub(crate) fn cubes(&self, most: usize) -> Option<Vec<Cube>> {
        let of_keys = self.sorted_keys.iter().map(|&value| Cube { care: !0, value });
        let of_pattern =
            self.pattern().into_iter().flat_map(|pattern| pattern.cubes.iter().copied());
        Some(Vec::from_iter(of_keys.chain(of_pattern).take(most + 1)))
            .filter(|all| all.len() <= most)
    }

    pub(crate) fn filter(&self) -> &Filter {
        self.shortcuts.as_ref().map_or(&Filter::OPEN, |shortcuts| &shortcuts.filter)
    }

    /// The digest that it looks for, if it knows that there is just one.
    pub(crate) fn only_digest(&self) -> Option<&[u8]> {
        self.shortcuts.as_ref()?.only_digest.as_deref()
    }

    /// How many of its listed targets have this key.
    pub fn targets_with(&self, key: u64) -> usize {
        let rest = &self.sorted_keys[self.sorted_keys.partition_point(|&other| other < key)..];
        rest.partition_point(|&other| other == key)
    }

    /// Whether a target has this key.
    #[inline]
    pub fn wants(&self, key: u64) -> bool {
        let is_listed = || self.sorted_keys.binary_search(&key).is_ok();
        self.filter().passes(key as u32)
            && self.pattern().map_or_else(is_listed, |p| p.matches(key))
    }
}

/// The work of one [`search`](super::Searcher::search).
#[derive(Clone, Debug)]
pub struct Batch<'a> {
    /// Salts of one scheme. Searches are fastest when equal costs and lengths stand together.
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
    pub(crate) fn after(self, guesses: usize) -> Self {
        Self { guess: guesses + self.guess, ..self }
    }

    /// The same hit, with so many more salts before it.
    pub(crate) fn after_salts(self, salts: usize) -> Self {
        Self { salt: salts + self.salt, ..self }
    }
}

/// One hash to compute.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub place: Hit,
    pub salt: &'a Salt,
    /// The guess's head and tail.
    pub parts: [&'a [u8]; 2],
}

impl<'a> Pair<'a> {
    pub fn length(&self) -> usize {
        self.parts[0].len() + self.parts[1].len()
    }

    pub fn password(&self) -> impl Iterator<Item = u8> + 'a {
        self.parts[0].iter().chain(self.parts[1]).copied()
    }

    pub fn setting(&self) -> &'a Setting {
        &self.salt.setting
    }

    /// The hit that this is, if its digest has `key`.
    #[inline]
    pub fn hit(&self, key: u64) -> Option<Hit> {
        self.salt.wants(key).then_some(self.place)
    }
}

/// A rectangle of a batch, or a stretch of a paired one.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub salts: Range<usize>,
    pub guesses: Range<usize>,
}

impl<'a> Batch<'a> {
    /// The most hashes that a batch may hold, since devices count them in 32 bits.
    pub const MAX_HASHES: usize = 1 << 30;
    /// The same for a [fast](Scheme::is_fast) scheme, of which that would be milliseconds' work.
    pub const MAX_FAST_HASHES: usize = 1 << 38;

    /// How many hashes it takes.
    pub fn hashes(&self) -> usize {
        self.hashes_in(&self.whole())
    }

    pub(crate) fn hashes_in(&self, span: &Span) -> usize {
        span.guesses.len() * if self.paired { 1 } else { span.salts.len() }
    }

    /// The part that has the salts at `places`.
    pub(crate) fn of_salts(&self, places: Range<usize>) -> Self {
        let own = self.range.start + places.start..self.range.start + places.end;
        let range = if self.paired { own } else { self.range.clone() };
        Self { salts: &self.salts[places], range, ..*self }
    }

    pub(crate) fn whole(&self) -> Span {
        Span { salts: 0..self.salts.len(), guesses: self.range.clone() }
    }

    /// The places of the salts that `guess` is tried on.
    #[inline]
    pub(crate) fn salts_of(&self, guess: usize) -> Range<usize> {
        let own = guess - self.range.start;
        if self.paired { own..own + 1 } else { 0..self.salts.len() }
    }

    /// Visits every pair, one guess after another, until `visit` fails.
    #[inline]
    pub(crate) fn for_each_pair<E>(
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
