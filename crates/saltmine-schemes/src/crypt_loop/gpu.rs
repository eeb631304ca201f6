//! The loop on a GPU. Each part of a batch that is of one family and fills the device goes to a
//! kernel specialised for it; the rest, and everything until that is compiled, to the general one.

use super::family::{Family, MAX_SPECIALISED};
use super::programs::{self, CONSTANTS_IN_TABLE, HASHES_PER_THREAD, REGISTER_CAP};
use super::{Recipe, Shape, rounds};
use crate::Setting;
use crate::primitives::BlockHash;
use crate::search::split::{
    GROUP, IN_STEP, LANES_PER_UNIT, Loop, Sizes, Split, Work, salt_stretches,
};
use crate::search::{Batch, Hit, Salt, Searcher, Span, Upload, plant};
use parking_lot::Mutex;
use saltmine_devices::gpu::{Deferred, Gpu, Knob, Trial, Tuner, Tuning};
use saltmine_devices::{Result, Stop, When};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

const KNOBS: &[Knob] =
    &[IN_STEP, HASHES_PER_THREAD, CONSTANTS_IN_TABLE, REGISTER_CAP, GROUP, LANES_PER_UNIT];

/// The device time that a family gets from the general kernel before its own is compiled.
const PATIENCE: Duration = Duration::from_millis(100);

pub fn on_gpu<R: Recipe>(recipe: &'static R, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    let names = ["crypt_start", "crypt_loop", "crypt_finish"];
    let [start, general, finish] = gpu.kernels(&programs::general(recipe), names)?;
    let kernels =
        Kernels { recipe, split: Split::new(gpu, start, finish), general: Loop::new(general, 1) };
    kernels.prove(&kernels.general, &[0, 7, 21], R::MAX_SALT)?;
    // One shape is tuned for all: they differ only in how messages are assembled.
    let typical = Family::only(Shape { password: 7, salt: 8 });
    let untuned = programs::specialised::<R>(typical, &Tuning::default());
    let tuner =
        Tuner::new(gpu, untuned, KNOBS, move |gpu, tuning| measure::<R>(gpu, typical, tuning));
    let (loops, launching) = Default::default();
    Ok(Box::new(GpuSearcher { kernels: Arc::new(kernels), tuner, loops, launching }))
}

fn specialised<R: Recipe>(gpu: &Gpu, family: Family, tuning: &Tuning) -> Result<Loop> {
    let [kernel] = gpu.kernels(&programs::specialised::<R>(family, tuning), ["crypt_loop"])?;
    Ok(Loop::new(kernel, tuning.get(&HASHES_PER_THREAD) as usize))
}

fn measure<R: Recipe>(gpu: &Arc<Gpu>, family: Family, tuning: Tuning) -> Result<Trial> {
    let looping = specialised::<R>(gpu, family, &tuning)?;
    let rate = looping.measure(gpu, programs::state_bytes::<R::Hash>(family.longest), &tuning)?;
    Ok(Trial { tuning, rate, usage: looping.kernel.usage, launches: None })
}

struct Kernels<R: 'static> {
    recipe: &'static R,
    split: Split,
    general: Loop,
}

impl<R: Recipe> Kernels<R> {
    fn prove(&self, looping: &Loop, lengths: &[usize], salt_length: usize) -> Result<()> {
        let mut setting = plant::cheap_setting(self.recipe, 1);
        setting.salt.truncate(salt_length);
        plant::prove(self.recipe, setting, lengths, |batch| {
            let work = Work {
                batch,
                upload: &Upload::new(&self.split.gpu, batch)?,
                tuning: &Tuning::default(),
                stop: &Stop::default(),
            };
            Ok(self.run(work, &batch.whole(), looping)?.0)
        })
    }

    /// A span's hits, and the time that its loop took.
    fn run(&self, work: Work<'_>, span: &Span, looping: &Loop) -> Result<(Vec<Hit>, Duration)> {
        let runs = work.batch.guesses.runs(span.guesses.clone());
        let longest = runs.map(|run| run.block.length()).max().unwrap_or(0);
        let round = R::Hash::DIGEST_BYTES + R::MAX_SALT + 2 * longest;
        let sizes = Sizes {
            // A family's kernel loads as many words for each of its lengths.
            state: programs::state_bytes::<R::Hash>(longest.max(MAX_SPECIALISED)),
            start: R::start_bytes(longest),
            round: round.next_multiple_of(R::Hash::BLOCK_BYTES),
        };
        self.split.run(work, span, looping, sizes)
    }
}

/// A family's kernel, as compiled before tuning and after.
type Loops = Arc<[Deferred<Loop>; 2]>;

struct GpuSearcher<R: 'static> {
    kernels: Arc<Kernels<R>>,
    tuner: Tuner,
    loops: Mutex<BTreeMap<Family, Loops>>,
    /// Batches that took turns would end together, and leave the device idle while both upload.
    launching: Mutex<()>,
}

impl<R: Recipe> GpuSearcher<R> {
    fn loops(&self, family: Family) -> Loops {
        let when = self.kernels.split.gpu.options.specialise;
        let new = || Arc::new([(); 2].map(|()| Deferred::new(when, PATIENCE)));
        self.loops.lock().entry(family).or_insert_with(new).clone()
    }

    /// The best kernel for `family` that is ready.
    fn ready<'a>(
        &self,
        loops: &'a Loops,
        family: Family,
        tuning: &Tuning,
    ) -> Result<Option<&'a Loop>> {
        let gpu = &self.kernels.split.gpu;
        let is_cached = || gpu.is_cached(&programs::specialised::<R>(family, tuning));
        let (kernels, owned) = (self.kernels.clone(), tuning.clone());
        let build = move || {
            let looping = specialised::<R>(&kernels.split.gpu, family, &owned)?;
            kernels.prove(&looping, &Vec::from_iter(family.lengths()), family.salt)?;
            Ok(looping)
        };
        let is_tuned = *tuning != Tuning::default();
        Ok(loops[usize::from(is_tuned)].get(gpu, is_cached, build)?.or(loops[0].made()))
    }

    /// The fewest lanes that a launch of their own is worth.
    fn least_lanes(&self) -> usize {
        let gpu = &self.kernels.split.gpu;
        if gpu.options.specialise == When::Upfront { 1 } else { gpu.fill() }
    }
}

/// Splits the guesses by family. Where all have one length, as a mask's do, it has its own.
fn family_stretches<R: Recipe>(batch: &Batch<'_>, salt: usize) -> Vec<(Range<usize>, Family)> {
    let is_mixed = batch.guesses.lengths(0..batch.guesses.count()).len() > 1;
    let family_of = if is_mixed { Family::around::<R> } else { Family::only };
    let mut stretches: Vec<(Range<usize>, Family)> = Vec::new();
    for (guesses, password) in batch.guesses.lengths(batch.range.clone()) {
        match stretches.last_mut() {
            Some((last, family)) if family.lengths().contains(&password) => last.end = guesses.end,
            _ => stretches.push((guesses, family_of(Shape { password, salt }))),
        }
    }
    stretches
}

impl<R: Recipe> Searcher for GpuSearcher<R> {
    fn width(&self, _: &Setting) -> usize {
        self.kernels.split.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (kernels, tuning) = (&self.kernels, &self.tuner.current()?);
        let work = Work { batch, upload: &Upload::new(&kernels.split.gpu, batch)?, tuning, stop };
        let (_launching, mut hits) = (self.launching.lock(), Vec::new());
        let mut run =
            |salts: &Range<usize>, guesses: Range<usize>, looping: &Loop, waiting: &[Loops]| {
                if !guesses.is_empty() {
                    let (found, time) =
                        kernels.run(work, &Span { salts: salts.clone(), guesses }, looping)?;
                    hits.extend(found);
                    self.tuner.spent(time);
                    for deferred in waiting.iter().flat_map(|loops| loops.iter()) {
                        deferred.spent_without(time / waiting.len() as u32);
                    }
                }
                Ok(())
            };
        let class = |salt: &Salt| (rounds(&salt.setting), salt.setting.salt.len());
        for (salts, class) in salt_stretches(batch, self.least_lanes(), class) {
            // The guesses from `general_from` on have not been tried yet.
            let (mut general_from, mut waiting) = (batch.range.start, Vec::new());
            let stretches = class.map(|(_, salt)| family_stretches::<R>(batch, salt));
            for (guesses, family) in stretches.into_iter().flatten() {
                if family.longest > MAX_SPECIALISED
                    || guesses.len() * salts.len() < self.least_lanes()
                {
                    continue;
                }
                let loops = self.loops(family);
                let Some(looping) = self.ready(&loops, family, tuning)? else {
                    waiting.push(loops);
                    continue;
                };
                run(&salts, general_from..guesses.start, &kernels.general, &waiting)?;
                waiting.clear();
                general_from = guesses.end;
                run(&salts, guesses, looping, std::slice::from_ref(&loops))?;
            }
            run(&salts, general_from..batch.range.end, &kernels.general, &waiting)?;
        }
        Ok(hits)
    }

    fn variant(&self) -> String {
        self.tuner.to_string()
    }

    fn trials(&self) -> Vec<Trial> {
        self.tuner.trials()
    }
}
