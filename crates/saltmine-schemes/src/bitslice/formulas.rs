//! Formulas, for the schemes whose keys are plain stretches of a guess: descrypt and LM.

use super::Recipe;
use super::gpu::SLICES;
use crate::Setting;
use crate::search::{Batch, Formula, Hit, RuleKernel, Searcher, Wrapped, search_spelled};
use saltmine_devices::gpu::{Gpu, Trial};
use saltmine_devices::{Result, Stop};
use std::sync::Arc;

/// Fewer guesses would leave most of a card idle.
const LEAST_RULED: usize = 1 << 19;
/// How many hashes a card does while its workers spell one guess.
const HASHES_A_SPELLING: usize = 100;

/// `inner` gets them spelled out.
pub fn with_formulas(inner: Box<dyn Searcher>) -> Box<dyn Searcher> {
    Box::new(Wrapped::new(inner, |inner, batch, stop| {
        search_spelled(batch, stop, |part| inner.search(part, stop))
    }))
}

/// The same, but `gpu` applies rules itself where the host could not keep up.
pub fn with_formulas_on<R: Recipe>(
    recipe: &'static R,
    gpu: &Arc<Gpu>,
    inner: Box<dyn Searcher>,
) -> Box<dyn Searcher> {
    let (spelled, kernel) = (with_formulas(inner), RuleKernel::new(recipe, gpu));
    Box::new(Ruling { gpu: gpu.clone(), spelled, kernel, slice: SLICES / R::CIPHER.keys_a_guess() })
}

struct Ruling {
    gpu: Arc<Gpu>,
    spelled: Box<dyn Searcher>,
    kernel: RuleKernel,
    /// The rules that fill a thread's slices.
    slice: usize,
}

impl Searcher for Ruling {
    fn width(&self, setting: &Setting) -> usize {
        self.spelled.width(setting)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let on_host = |batch: &Batch<'_>| self.spelled.search(batch, stop);
        let Some(Formula::Rules(ruled)) = batch.guesses.formula() else { return on_host(batch) };
        let rules = ruled.rules.count();
        let hashes_a_word = batch.salts.len() * rules.next_multiple_of(self.slice);
        // A kernel applies every rule to the first and the last word too.
        let is_long =
            self.gpu.options.specialise.is_due(batch.range.len() >= LEAST_RULED.max(rules));
        if !is_long || hashes_a_word > HASHES_A_SPELLING * rules {
            return on_host(batch);
        }
        let mut hits =
            self.kernel.search((ruled, batch), self.slice..=self.slice, stop, on_host)?;
        // Both halves of a guess may be LM's targets.
        hits.sort_unstable();
        hits.dedup();
        Ok(hits)
    }

    fn variant(&self) -> String {
        self.spelled.variant() + if self.kernel.is_in_use() { ", rules" } else { "" }
    }

    fn trials(&self) -> Vec<Trial> {
        self.spelled.trials()
    }
}
