//! A search for a scheme that changes passwords before it hashes them.

use super::{Batch, Guesses, Hit, Searcher};
use crate::Setting;
use saltmine_devices::gpu::Trial;
use saltmine_devices::{Result, Stop};
use std::borrow::Cow;

/// What a scheme hashes in place of a password: at most [`MAX_PASSWORD`](crate::MAX_PASSWORD) bytes.
pub type Adjust = fn(&[u8]) -> Cow<'_, [u8]>;

/// The host changes each guess, which suits only a slow hash.
pub fn adjusted(inner: Box<dyn Searcher>, adjust: Adjust) -> Box<dyn Searcher> {
    Box::new(Wrapped::new(inner, move |inner, batch, stop| {
        let is_kept = |_, guess: &[u8]| if adjust(guess) == guess { Ok(()) } else { Err(()) };
        if batch.guesses.try_for_each(batch.range.clone(), is_kept).is_ok() {
            return inner.search(batch, stop);
        }
        let word = |guess: usize| adjust(&batch.guesses.get(guess)).into_owned();
        let guesses = &Guesses::of_words(&batch.range.clone().map(word).collect::<Vec<_>>());
        let hits = inner.search(&Batch { guesses, range: 0..guesses.count(), ..*batch }, stop)?;
        Ok(hits.into_iter().map(|hit| hit.after(batch.range.start)).collect())
    }))
}

/// A searcher that does its work through another.
pub struct Wrapped<F> {
    inner: Box<dyn Searcher>,
    search: F,
}

impl<F: Fn(&dyn Searcher, &Batch<'_>, &Stop) -> Result<Vec<Hit>>> Wrapped<F> {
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
