//! Guesses in memory, alone or joined to a mask.

use crate::chunk::Buckets;
use crate::indexed::{self, Indexed};
use crate::{Candidates, Cursor, Error, Fingerprint, Mask, Size};
use saltmine_core::Words;
use std::ops::Range;
use std::sync::Arc;

/// Some guesses, each perhaps joined to every string of a mask.
#[derive(Clone)]
pub struct Listed {
    words: Arc<Words>,
    /// The mask, and whether it stands first.
    mask: Option<(Mask, bool)>,
    fingerprint: Fingerprint,
}

impl Listed {
    pub(crate) fn new(words: Words) -> Self {
        Self {
            fingerprint: words.iter().fold(Fingerprint::of("listed"), Fingerprint::and),
            words: words.into(),
            mask: None,
        }
    }

    /// Up to `most` of the first of `candidates`, each followed by each string of `mask`, or after it.
    pub fn joined(
        candidates: &dyn Candidates,
        most: usize,
        mask: Mask,
        is_first: bool,
    ) -> Result<Self, Error> {
        let (mut cursor, mut words) = (candidates.cursor(0)?, Words::default());
        while words.len() < most
            && let Some(chunk) = cursor.next(most - words.len())?
        {
            chunk.visit(|_, guess| words.push(guess));
        }
        let Self { words, fingerprint, .. } = Self::new(words);
        let fingerprint = fingerprint
            .and_number(mask.fingerprint().unwrap_or_default().0)
            .and_number(is_first.into());
        Ok(Self { words, mask: Some((mask, is_first)), fingerprint })
    }

    fn each(&self) -> f64 {
        self.mask.as_ref().map_or(1.0, |(mask, _)| mask.count())
    }
}

impl Indexed for Listed {
    fn count(&self) -> u64 {
        self.words.count().saturating_mul(self.each() as u64)
    }

    fn spell(&self, positions: Range<u64>, out: &mut Buckets) {
        let Some((mask, is_first)) = &self.mask else { return self.words.spell(positions, out) };
        let (each, mut guess) = (self.each() as u64, Vec::new());
        for position in positions {
            let word = self.words.get((position / each) as usize);
            word.clone_into(&mut guess);
            mask.append(position % each, &mut guess);
            guess.rotate_left(if *is_first { word.len() } else { 0 });
            out.push(&guess);
        }
    }
}

impl Candidates for Listed {
    fn size(&self) -> Size {
        Size::Exact(self.words.len() as f64 * self.each())
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        indexed::cursor(Box::new(self.clone()), position)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.fingerprint)
    }
}
