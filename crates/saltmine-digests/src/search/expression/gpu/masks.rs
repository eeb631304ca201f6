//! The kernels that sweep masks for an expression.

use super::GpuSearcher;
use super::programs::{self, LONGEST_FIXED, Sweeper};
use crate::functions::Md5;
use crate::search::gpu::aims::Targets;
use crate::search::gpu::sweep::{self, LEAST_SWEPT, Sweeping};
use crate::search::plan::Plan;
use saltmine_core::kdf::digest::Form;
use saltmine_core::{Batch, Hit, Masked};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::Paced;
use saltmine_search::plant;
use std::collections::btree_map::Entry;

impl GpuSearcher {
    /// `None` leaves the mask for the host to spell.
    pub(super) fn search_mask(
        &self,
        mask: &Masked,
        batch: &Batch<'_>,
        stop: &Stop,
    ) -> Result<Option<Vec<Hit>>> {
        let is_due = self.gpu.options.specialise.is_due(batch.range.len() >= LEAST_SWEPT)
            && batch.salts.iter().all(|salt| salt.setting.salt.len() <= LONGEST_FIXED);
        // The plan's function only gives the order of bytes. The later the word, the more is done once.
        let plan = is_due
            .then(|| Plan::<Md5>::new(mask, batch, Form::Plain, &sweep::costs(|word| 96 - word)));
        let Some(plan) = plan.flatten() else { return Ok(None) };
        let at_once = programs::values_at_once(self.expression);
        let sweeping = Sweeping::new((&self.gpu, &plan), at_once, false, |value| vec![value])?;

        let (mut first, mut hits) = (0, Vec::new());
        for alike in batch.salts.chunk_by(|a, b| a.setting.salt.len() == b.setting.salt.len()) {
            let part = &batch.of_salts(first..first + alike.len());
            let sweeper = Sweeper {
                lengths: programs::shape(
                    self.expression,
                    plan.length(),
                    alike[0].setting.salt.len(),
                ),
                varying: plan.varying,
                has_one_target: Targets::are_single(alike),
            };
            let targets = if sweeper.has_one_target { Targets::One } else { Targets::Many };
            let kernel = match self.sweepers.lock().entry(sweeper) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(unknown) => {
                    let kernel =
                        Paced::new(&self.gpu, &programs::sweep(self.expression, sweeper), "sweep")?;
                    let planted = batch.range.start.midpoint(batch.range.end);
                    plant::prove_among(part, planted, |batch| {
                        sweeping.search((&kernel, targets), batch, stop)
                    })?;
                    unknown.insert(kernel.into()).clone()
                }
            };
            hits.extend(
                sweeping
                    .search((&kernel, targets), part, stop)?
                    .into_iter()
                    .map(|hit| hit.after_salts(first)),
            );
            first += alike.len();
        }
        hits.retain(|hit| plant::passes(batch.salts[hit.salt], &batch.guesses.get(hit.guess)));
        Ok(Some(hits))
    }
}
