//! Sweeps a mask on a GPU. `sweep.h` is the other side.

use super::GpuSearcher;
use super::programs::{self, Sweeper};
use crate::functions::{Shortcut, plain};
use crate::search::plan::{Costs, Plan, Sweep};
use saltmine_core::{Batch, Guesses, Hit, Masked, Salt};
use saltmine_devices::gpu::{Argument, Buffer};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::Scalar;
use saltmine_search::gpu::{Paced, Upload};
use saltmine_search::plant;
use std::collections::hash_map::Entry;

/// Fewer guesses do not repay a kernel and launches of their own.
const LEAST_SWEPT: usize = 1 << 22;
/// Longer loops would leave much of the device idle at the end of each launch.
const LONGEST_LOOP: usize = 512;
/// Many warps then share each instruction fetch, which bounds SHA-512's long loop.
const GROUP: usize = 512;
const PLACES_AT: usize = 24;
const PLACE_WORDS: usize = 4;

/// What a sweep's threads spell their blocks from.
fn layout<H: Shortcut>(plan: &Plan<H>, salt: &Salt, first_lane: u64) -> Vec<H::Scalar> {
    let mut layout = plan.blank(&salt.setting.salt).to_vec();
    layout.extend(plain::words::<H>(salt.filter.only_digest().unwrap_or_default()));
    layout.resize(PLACES_AT, Default::default());
    let mut entries = PLACES_AT + PLACE_WORDS * plan.places.len();
    for (place, digit) in plan.places.iter().zip(plan.digits(first_lane)) {
        let numbers = [place.entries.len(), digit, place.word, entries];
        layout.extend(numbers.map(|number| H::Scalar::truncate(number as u64)));
        entries += 2 * place.entries.len();
    }
    layout.extend(plan.places.iter().flat_map(|place| place.entries.as_flattened()));
    layout
}

impl<H: Shortcut> GpuSearcher<H> {
    /// `None` leaves the mask for the host to spell.
    pub(super) fn search_mask(
        &self,
        mask: &Masked,
        batch: &Batch<'_>,
        stop: &Stop,
    ) -> Result<Option<Vec<Hit>>> {
        let has_one_target = batch.salts.iter().all(|salt| salt.filter.only_digest().is_some());
        let steps = if has_one_target { H::steps } else { |_| 64 };
        let costs = Costs { steps, setup: 150.0, lanes: 32, longest_loop: LONGEST_LOOP as u64 };
        let is_long = self.gpu.options.specialise.is_due(batch.range.len() >= LEAST_SWEPT);
        let plan = is_long.then(|| Plan::<H>::new(mask, batch, self.form, &costs));
        let Some(plan) = plan.flatten() else { return Ok(None) };

        let used_words = batch.salts.iter().map(|salt| plan.used_words(&salt.setting.salt)).max();
        let sweeper =
            Sweeper { varying: plan.varying, used_words: used_words.unwrap_or(1), has_one_target };
        let row = |&value: &H::Scalar| programs::row::<H>(plan.varying, has_one_target, value);
        // A thread's last few values may lie past the end.
        let padded = plan.values.iter().cycle().take(plan.values.len() + H::VALUES_AT_ONCE);
        let rows = self.gpu.buffer_of(&Vec::from_iter(padded.flat_map(row)))?;
        let search =
            |kernel: &Paced, batch: &Batch<'_>| self.sweep(kernel, (&plan, &rows), batch, stop);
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

    fn sweep(
        &self,
        paced: &Paced,
        (plan, rows): (&Plan<H>, &Buffer),
        batch: &Batch<'_>,
        stop: &Stop,
    ) -> Result<Vec<Hit>> {
        let upload =
            Upload::new(&self.gpu, &Batch { guesses: &Guesses::default(), range: 0..0, ..*batch })?;
        let mut hits = Vec::new();
        for Sweep { lanes, values } in plan.sweeps(batch.range.clone()) {
            let count = (lanes.end - lanes.start) as usize;
            let most = (count * values.len() / (16 * self.gpu.fill())).clamp(16, LONGEST_LOOP);
            let slices = values.len().div_ceil(most);
            let slice = values.len().div_ceil(slices).next_multiple_of(H::VALUES_AT_ONCE);
            let slices = values.len().div_ceil(slice);
            let found = upload.collect(|found| {
                for (place, salt) in batch.salts.iter().enumerate() {
                    let layout = self.gpu.buffer_of(&layout(plan, salt, lanes.start))?;
                    paced.split(&self.gpu, (count * slices, slice), stop, |turn, threads| {
                        let share = [
                            threads.start,
                            threads.end,
                            count,
                            values.start,
                            values.end,
                            slice,
                            plan.places.len(),
                            place,
                        ];
                        let (share, [layout, rows]) =
                            (share.map(|n| n as u32), [&layout, rows].map(Argument::Buffer));
                        let arguments =
                            [upload.argument(), layout, rows, Argument::value(&share), found];
                        // SAFETY: `sweep.h` takes these. The layout has each place, and the rows are padded.
                        unsafe { turn.launch(&paced.kernel, threads.len(), GROUP, &arguments) }
                    })?;
                }
                Ok(())
            })?;
            let guess =
                |both: usize| plan.guess(lanes.start + (both >> 32) as u64, both as u32 as usize);
            hits.extend(found.into_iter().map(|hit| Hit { guess: guess(hit.guess), ..hit }));
        }
        Ok(hits)
    }
}
