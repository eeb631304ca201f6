//! The kernels that sweep masks for one pass of a function.

use super::GpuSearcher;
use super::aims::Targets;
use super::programs::{self, Sweeper};
use super::sweep::{self, LEAST_SWEPT, Sweeping};
use crate::functions::Shortcut;
use crate::search::plan::Plan;
use saltmine_core::{Batch, Hit, Masked};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::Paced;
use saltmine_search::plant;
use std::collections::hash_map::Entry;

impl<H: Shortcut> GpuSearcher<H> {
    /// `None` leaves the mask for the host to spell.
    pub(super) fn search_mask(
        &self,
        mask: &Masked,
        batch: &Batch<'_>,
        stop: &Stop,
    ) -> Result<Option<Vec<Hit>>> {
        let has_one_target = Targets::are_single(batch.salts);
        // The steps before the word's first use are made once for a lane.
        let steps = if has_one_target { H::steps } else { |word| 64 - word };
        let costs = sweep::costs(steps);
        let is_long = self.gpu.options.specialise.is_due(batch.range.len() >= LEAST_SWEPT);
        let plan = is_long.then(|| Plan::<H>::new(mask, batch, self.form, &costs));
        let Some(plan) = plan.flatten() else { return Ok(None) };

        let used_words = batch.salts.iter().map(|salt| plan.used_words(&salt.setting.salt)).max();
        let targets = Targets::of(&plan, batch.salts);
        let sweeper =
            Sweeper { varying: plan.varying, used_words: used_words.unwrap_or(1), targets };
        let row = |value: H::Scalar| programs::row::<H>(plan.varying, has_one_target, value);
        let sweeping = Sweeping::new((&self.gpu, &plan), H::VALUES_AT_ONCE, true, row)?;
        let search =
            |kernel: &Paced, batch: &Batch<'_>| sweeping.search((kernel, targets), batch, stop);
        let kernel = match self.sweepers.lock().entry(sweeper) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => {
                let kernel = Paced::new(&self.gpu, &programs::sweep::<H>(sweeper), "sweep")?;
                let planted = batch.range.start.midpoint(batch.range.end);
                plant::prove_among(batch, planted, |batch| search(&kernel, batch))?;
                unknown.insert(kernel.into()).clone()
            }
        };
        let mut hits = search(&kernel, batch)?;
        hits.retain(|hit| {
            !has_one_target || plant::passes(batch.salts[hit.salt], &batch.guesses.get(hit.guess))
        });
        Ok(Some(hits))
    }
}
