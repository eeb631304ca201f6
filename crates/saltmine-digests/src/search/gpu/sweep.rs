//! Sweeps a mask on a GPU, whatever tests its blocks. `sweep.h` is the other side.

use super::aims::Targets;
use crate::functions::Shortcut;
use crate::search::plan::{Costs, Plan, Sweep};
use saltmine_core::{Batch, Guesses, Hit, Salt};
use saltmine_devices::gpu::{Argument, Buffer, Gpu};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::Scalar;
use saltmine_search::gpu::{Paced, Upload};
use std::sync::Arc;

/// Fewer guesses do not repay a kernel and launches of their own.
pub const LEAST_SWEPT: usize = 1 << 22;
/// Longer loops would leave much of the device idle at the end of each launch.
const LONGEST_LOOP: usize = 512;
/// Many warps then share each instruction fetch, which bounds SHA-512's long loop.
const GROUP: usize = 512;
const AIMS_AT: usize = 16;
const PLACES_AT: usize = 17;
const PLACE_WORDS: usize = 4;

/// What a card's time goes on, given a hash's `steps`.
pub fn costs(steps: fn(usize) -> usize) -> Costs {
    Costs { steps, setup: 150.0, lanes: 32, longest_loop: LONGEST_LOOP as u64 }
}

/// A plan, with its values on the device.
pub struct Sweeping<'a, H: Shortcut> {
    gpu: &'a Arc<Gpu>,
    plan: &'a Plan<H>,
    rows: Buffer,
    at_once: usize,
    /// Whether a salt follows the guess in the block.
    appends_salt: bool,
}

impl<'a, H: Shortcut> Sweeping<'a, H> {
    /// For a kernel that tests so many values `at_once`, and reads the `row` of each.
    pub fn new(
        (gpu, plan): (&'a Arc<Gpu>, &'a Plan<H>),
        at_once: usize,
        appends_salt: bool,
        row: impl Fn(H::Scalar) -> Vec<H::Scalar>,
    ) -> Result<Self> {
        // A thread's last few values may lie past the end.
        let padded = plan.values.iter().copied().cycle().take(plan.values.len() + at_once);
        let rows = gpu.buffer_of(&Vec::from_iter(padded.flat_map(row)))?;
        Ok(Self { gpu, plan, rows, at_once, appends_salt })
    }

    /// The bits that all blocks have under `salt`.
    fn blank(&self, salt: &Salt) -> [H::Scalar; 16] {
        self.plan.blank(if self.appends_salt { &salt.setting.salt } else { b"" })
    }

    /// What a sweep's threads spell their blocks from.
    fn layout(&self, salt: &Salt, aims: &[H::Scalar], first_lane: u64) -> Vec<H::Scalar> {
        let (plan, mut layout) = (self.plan, self.blank(salt).to_vec());
        layout.resize(PLACES_AT, Default::default());
        let mut entries = PLACES_AT + PLACE_WORDS * plan.places.len();
        for (place, digit) in plan.places.iter().zip(plan.digits(first_lane)) {
            let numbers = [place.entries.len(), digit, place.word, entries];
            layout.extend(numbers.map(|number| H::Scalar::truncate(number as u64)));
            entries += 2 * place.entries.len();
        }
        layout.extend(plan.places.iter().flat_map(|place| place.entries.as_flattened()));
        layout[AIMS_AT] = H::Scalar::truncate(layout.len() as u64);
        layout.extend(aims);
        layout
    }

    /// `paced` must have been compiled for such `targets`.
    pub fn search(
        &self,
        (paced, targets): (&Paced, Targets),
        batch: &Batch<'_>,
        stop: &Stop,
    ) -> Result<Vec<Hit>> {
        let Self { gpu, plan, ref rows, at_once, .. } = *self;
        let upload =
            Upload::new(gpu, &Batch { guesses: &Guesses::default(), range: 0..0, ..*batch })?;
        let aims = Vec::from_iter(
            batch.salts.iter().map(|salt| targets.aims::<H>(salt, self.blank(salt))),
        );
        let mut hits = Vec::new();
        for Sweep { lanes, values } in plan.sweeps(batch.range.clone()) {
            let count = (lanes.end - lanes.start) as usize;
            let most = (count * values.len() / (16 * gpu.fill())).clamp(16, LONGEST_LOOP);
            let slices = values.len().div_ceil(most);
            let slice = values.len().div_ceil(slices).next_multiple_of(at_once);
            let slices = values.len().div_ceil(slice);
            let found = upload.collect(|found| {
                for (place, salt) in batch.salts.iter().enumerate() {
                    let layout = gpu.buffer_of(&self.layout(salt, &aims[place], lanes.start))?;
                    paced.split(gpu, (count * slices, slice), stop, |turn, threads| {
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
                        // SAFETY: `sweep.h` takes these. The layout has each place and aim, and the rows are padded.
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
