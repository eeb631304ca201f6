//! A search for a scheme that changes passwords before it hashes them.

use crate::Searcher;
use saltmine_core::{Batch, Block, Guesses, Hit, Run, Setting, Words};
use saltmine_devices::gpu::Trial;
use saltmine_devices::{Result, Stop};
use std::borrow::Cow;

/// What a scheme hashes in place of a password: at most [`MAX_PASSWORD`](saltmine_core::MAX_PASSWORD) bytes.
pub type Adjust = fn(&[u8]) -> Cow<'_, [u8]>;

/// Bounds the memory of the changed guesses.
const ADJUSTED_AT_ONCE: usize = 1 << 21;

/// The host changes each guess, which suits only a slow hash.
pub fn adjusted(inner: Box<dyn Searcher>, adjust: Adjust) -> Box<dyn Searcher> {
    adjusted_unless(inner, adjust, |_| false)
}

/// The same, where `is_plain` can tell at a glance that a block's guesses stay as they are.
pub fn adjusted_unless(
    inner: Box<dyn Searcher>,
    adjust: Adjust,
    is_plain: fn(&Block) -> bool,
) -> Box<dyn Searcher> {
    Box::new(Wrapped::new(inner, move |inner, batch, stop| {
        let is_kept = |_, guess: &[u8]| if adjust(guess) == guess { Ok(()) } else { Err(()) };
        let is_unchanged = |run: Run<'_>| {
            is_plain(run.block) || batch.guesses.try_for_each(run.guesses, is_kept).is_ok()
        };
        if batch.guesses.runs(batch.range.clone()).all(is_unchanged) {
            return inner.search(batch, stop);
        }
        let mut hits = Vec::new();
        let most = if batch.paired { usize::MAX } else { ADJUSTED_AT_ONCE };
        for first in batch.range.clone().step_by(most) {
            let mut words = Words::default();
            let part = first..batch.range.end.min(first.saturating_add(most));
            batch.guesses.try_for_each(part, |_, guess| {
                words.push(&adjust(guess));
                stop.check()
            })?;
            let guesses = &Guesses::of_words(&Vec::from_iter(words.iter()));
            let found =
                inner.search(&Batch { guesses, range: 0..guesses.count(), ..*batch }, stop)?;
            hits.extend(found.into_iter().map(|hit| hit.after(first)));
        }
        Ok(hits)
    }))
}

/// A searcher that does its work through another.
pub struct Wrapped<F> {
    inner: Box<dyn Searcher>,
    search: F,
}

impl<F: Fn(&dyn Searcher, &Batch<'_>, &Stop) -> Result<Vec<Hit>>> Wrapped<F> {
    /// `search` is given `inner` with each batch.
    pub fn new(inner: Box<dyn Searcher>, search: F) -> Self {
        Self { inner, search }
    }
}

impl<F> Searcher for Wrapped<F>
where
    F: Fn(&dyn Searcher, &Batch<'_>, &Stop) -> Result<Vec<Hit>> + Send + Sync,
{
    fn width(&self, setting: &Setting) -> usize {
        self.inner.width(setting)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        (self.search)(&*self.inner, batch, stop)
    }

    fn variant(&self) -> String {
        self.inner.variant()
    }

    fn trials(&self) -> Vec<Trial> {
        self.inner.trials()
    }
}
