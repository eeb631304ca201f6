//! Fast hashes on SIMD lanes. Masks are swept, words of one length go in groups, and other guesses
//! are packed one to a lane.

mod groups;
mod jobs;
mod letters;
mod messages;
mod packer;

use super::plan::{Costs, Plan, Sweep};
use crate::functions::Shortcut;
use groups::Groups;
use jobs::{Blocks, Looping};
use packer::Packer;
use saltmine_core::kdf::digest::Form;
use saltmine_core::{Batch, Formula, Hit};
use saltmine_devices::{Cpu, Result, Stop};
use saltmine_lanes::Simd;
use saltmine_search::{Searcher, on_cpu, plant};
use std::marker::PhantomData;

/// Fewer guesses do not repay a plan.
const LEAST_SWEPT: usize = 2048;

pub fn searcher<H: Shortcut>(form: Form, cpu: &Cpu) -> Box<dyn Searcher> {
    let (simd, width) = cpu.fastest::<Looping<'_, H>>();
    let hasher = Hasher::<H> { form, simd, width, function: PhantomData };
    on_cpu(simd, move |_| width, move |batch, stop| hasher.search(batch, stop))
}

pub struct Hasher<H> {
    form: Form,
    simd: Simd,
    width: usize,
    function: PhantomData<H>,
}

impl<H: Shortcut> Hasher<H> {
    fn costs(&self, batch: &Batch<'_>) -> Costs {
        let is_short = batch.salts[0].filter.only_digest().is_some();
        let steps = if is_short { H::steps } else { |_| 64 };
        Costs { steps, setup: 800.0, lanes: self.width as u64, longest_loop: u64::MAX }
    }

    fn sweep(&self, plan: &Plan<H>, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (mut blocks, mut hits) = (Blocks::<H>::new(), Vec::new());
        let (varying, row_words) = (plan.varying, H::row(0, Default::default()).len());
        let mut rows = Vec::with_capacity(row_words * plan.values.len());
        plan.values.iter().for_each(|&value| rows.extend(H::row(varying, value)));
        for Sweep { lanes, values } in plan.sweeps(batch.range.clone()) {
            let rows =
                rows[row_words * values.start..row_words * values.end].chunks_exact(row_words);
            for (place, salt) in batch.salts.iter().enumerate() {
                let blank = plan.blank(&salt.setting.salt);
                let is_probed = plan.used_words(&salt.setting.salt) <= H::PROBED_WORDS;
                for first in lanes.clone().step_by(self.width) {
                    stop.check()?;
                    let count = self.width.min((lanes.end - first) as usize);
                    (0..count).for_each(|i| blocks.set(i, plan.fixed(blank, first + i as u64)));
                    let (blocks, rows) = (&blocks, rows.clone());
                    let found = self.simd.run(Looping {
                        blocks,
                        first_lane: 0,
                        varying,
                        rows,
                        salt,
                        is_probed,
                    });
                    hits.extend(found.into_iter().filter(|(i, _)| *i < count).map(|(i, value)| {
                        Hit {
                            salt: place,
                            guess: plan.guess(first + i as u64, values.start + value),
                        }
                    }));
                }
            }
        }
        hits.retain(|hit| plant::passes(batch.salts[hit.salt], &batch.guesses.get(hit.guess)));
        Ok(hits)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        if let Some(Formula::Mask(mask)) = batch.guesses.formula()
            && batch.range.len() >= LEAST_SWEPT
            && let Some(plan) = Plan::new(mask, batch, self.form, &self.costs(batch))
        {
            return self.sweep(&plan, batch, stop);
        }
        match batch.guesses.formula() {
            Some(Formula::Rules(ruled)) => Groups::new(self, batch, stop).try_ruled(ruled),
            None if !batch.paired => Groups::new(self, batch, stop).try_spelled(),
            _ => {
                let mut packer = Packer::new(self, batch, stop);
                packer.add_all(batch.range.clone())?;
                packer.finish()
            }
        }
    }
}
