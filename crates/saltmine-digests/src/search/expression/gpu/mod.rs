//! An expression on a GPU. Each part of a batch that has one shape and fills the device goes to a
//! kernel compiled for it; the rest, and everything until that is ready, to the general one.
#![expect(unsafe_code)]

mod fixed;
mod general;
mod masks;
mod primitives;
pub mod programs;
mod spelled;

use parking_lot::Mutex;
use programs::{LONGEST_FIXED, Sweeper};
use saltmine_core::kdf::expression::{Expression, Lengths};
use saltmine_core::{Batch, Formula, Hit, Salt, Setting, Span};
use saltmine_devices::gpu::{Deferred, Gpu};
use saltmine_devices::{Result, Stop, When};
use saltmine_search::gpu::split::salt_stretches;
use saltmine_search::gpu::{Paced, RuleKernel, Upload};
use saltmine_search::{Searcher, search_spelled};
use spelled::{Hot, Kernels};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

/// The device time that a shape gets from the general kernel before its own is compiled.
const PATIENCE: Duration = Duration::from_millis(100);
/// The host spells fewer guesses in the time of a launch or two.
const LEAST_RULED: usize = 1 << 18;
/// With more salts the host keeps up, and kernels for their shapes are faster.
const MOST_RULED_SALTS: usize = 32;

pub fn searcher(expression: Expression, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    let kernels = Arc::new(Kernels::new(expression, gpu)?);
    // SAFETY: `ruled.h` takes those arguments, and has room for what any rule makes.
    let rules = unsafe { RuleKernel::new(gpu, move |_, rules| programs::rules(expression, rules)) };
    let (shapes, sweepers) = Default::default();
    Ok(Box::new(GpuSearcher { expression, gpu: gpu.clone(), kernels, rules, shapes, sweepers }))
}

struct GpuSearcher {
    expression: Expression,
    gpu: Arc<Gpu>,
    kernels: Arc<Kernels>,
    rules: RuleKernel,
    shapes: Mutex<BTreeMap<Lengths, Arc<Deferred<Hot>>>>,
    /// The kernels for masks, once each has found a planted password.
    sweepers: Mutex<BTreeMap<Sweeper, Arc<Paced>>>,
}

impl GpuSearcher {
    /// Searches blocks of guesses.
    fn search_words(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (upload, when, mut hits) =
            (Upload::new(&self.gpu, batch)?, self.gpu.options.specialise, Vec::new());
        let least = if when == When::Upfront { 1 } else { self.gpu.fill() };
        let class = |salt: &Salt| (salt.setting.salt.len(), salt.setting.kdf);
        for (salts, class) in salt_stretches(batch, least, class) {
            let mut run = |guesses: std::ops::Range<usize>,
                           hot: Option<&Hot>|
             -> Result<Duration> {
                let (span, before) =
                    (Span { salts: salts.clone(), guesses }, Gpu::time_launched_by_this_thread());
                hits.extend(self.kernels.run((batch, &upload), &span, hot, stop)?);
                Ok(Gpu::time_launched_by_this_thread() - before)
            };
            let shape = |length: usize| Some(programs::shape(self.expression, length, class?.0));
            let stretches = batch.guesses.lengths(batch.range.clone());
            // The guesses from `general_from` on have not been tried yet.
            let mut general_from = batch.range.start;
            for alike in stretches.chunk_by(|a, b| shape(a.1) == shape(b.1)) {
                let guesses = alike[0].0.start..alike[alike.len() - 1].0.end;
                let is_worth = |lengths: &Lengths| {
                    lengths.password.max(lengths.salt) <= LONGEST_FIXED
                        && guesses.len() * salts.len() >= least
                };
                let Some(lengths) = shape(alike[0].1).filter(is_worth) else { continue };
                let new = || Arc::new(Deferred::new(when, PATIENCE));
                let (deferred, kernels) = (
                    self.shapes.lock().entry(lengths).or_insert_with(new).clone(),
                    self.kernels.clone(),
                );
                let is_cached = || self.gpu.is_cached(&programs::fixed(self.expression, lengths));
                let hot = deferred.get(&self.gpu, is_cached, move || kernels.fixed(lengths))?;
                run(std::mem::replace(&mut general_from, guesses.end)..guesses.start, None)?;
                deferred.spent_without(run(guesses, hot)?);
            }
            run(general_from..batch.range.end, None)?;
        }
        Ok(hits)
    }
}

impl Searcher for GpuSearcher {
    fn width(&self, _: &Setting) -> usize {
        self.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let on_host =
            |batch: &Batch<'_>| search_spelled(batch, stop, |part| self.search_words(part, stop));
        // Only the kernels for words can loop.
        match batch.guesses.formula().filter(|_| self.expression.repeat.is_none()) {
            Some(Formula::Mask(mask)) => {
                self.search_mask(mask, batch, stop)?.map_or_else(|| on_host(batch), Ok)
            }
            Some(Formula::Rules(ruled))
                if self.rules.is_worth((ruled, batch), LEAST_RULED)
                    && batch.salts.len() <= MOST_RULED_SALTS =>
            {
                self.rules.search(
                    (ruled, batch),
                    1..=2 * MOST_RULED_SALTS / batch.salts.len(),
                    stop,
                    on_host,
                )
            }
            _ => on_host(batch),
        }
    }

    fn variant(&self) -> String {
        // The end of a run does not wait for a compiler.
        let has_masks = self.sweepers.try_lock().is_some_and(|sweepers| !sweepers.is_empty());
        let has_shapes = self.shapes.lock().values().any(|shape| shape.made().is_some());
        let uses = [
            ("words", true),
            ("fixed lengths", has_shapes),
            ("masks", has_masks),
            ("rules", self.rules.is_in_use()),
        ];
        Vec::from_iter(uses.into_iter().filter(|used| used.1).map(|used| used.0)).join(", ")
    }
}
