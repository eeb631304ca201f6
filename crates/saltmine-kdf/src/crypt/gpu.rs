//! The loop on a GPU. Each part of a batch that is of one set of lengths and fills the device goes to a
//! kernel specialised for it; the rest, and everything until that is compiled, to the general one.
#![expect(unsafe_code)]

use super::lengths::{Lengths, MAX_SPECIALISED};
use super::programs::{self, CONSTANTS_IN_TABLE, HASHES_PER_THREAD, REGISTER_CAP};
use super::{Shape, rounds, start};
use parking_lot::Mutex;
use saltmine_core::Setting;
use saltmine_core::kdf::crypt::{Crypt, Kind};
use saltmine_core::{Batch, Hit, Salt, Span};
use saltmine_devices::gpu::{Deferred, Gpu, Knob, Trial, Tuner, Tuning};
use saltmine_devices::{Result, Stop, When};
use saltmine_digests::BlockHash;
use saltmine_search::gpu::Upload;
use saltmine_search::gpu::split::{
    GROUP, IN_STEP, LANES_PER_UNIT, Loop, Sizes, Split, Work, salt_stretches,
};
use saltmine_search::{Searcher, plant};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

const KNOBS: &[Knob] =
    &[IN_STEP, HASHES_PER_THREAD, CONSTANTS_IN_TABLE, REGISTER_CAP, GROUP, LANES_PER_UNIT];

/// The device time that some lengths get from the general kernel before their own is compiled.
const PATIENCE: Duration = Duration::from_millis(100);

pub fn searcher<H: BlockHash>(family: Crypt, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    let kind = family.kind;
    let names = ["crypt_start", "crypt_loop", "crypt_finish"];
    let [start, general, finish] = gpu.kernels(&programs::general::<H>(kind), names)?;
    let kernels = Kernels::<H> {
        family,
        function: PhantomData,
        split: Split::new(gpu, start, finish),
        general: Loop::new(general, 1),
    };
    kernels.prove(&kernels.general, &[0, 7, 21], kind.longest_salt())?;
    // One shape is tuned for all: they differ only in how messages are assembled.
    let typical = Lengths::only(Shape { password: 7, salt: 8 });
    let untuned = programs::specialised::<H>(kind, typical, &Tuning::default());
    let tuner = Tuner::new(gpu, untuned, KNOBS, move |gpu, tuning| {
        measure::<H>(kind, gpu, typical, tuning)
    });
    let (loops, launching) = Default::default();
    Ok(Box::new(GpuSearcher { kernels: Arc::new(kernels), tuner, loops, launching }))
}

fn specialised<H: BlockHash>(
    kind: Kind,
    gpu: &Gpu,
    lengths: Lengths,
    tuning: &Tuning,
) -> Result<Loop> {
    let [kernel] =
        gpu.kernels(&programs::specialised::<H>(kind, lengths, tuning), ["crypt_loop"])?;
    Ok(Loop::new(kernel, tuning.get(&HASHES_PER_THREAD) as usize))
}

fn measure<H: BlockHash>(
    kind: Kind,
    gpu: &Arc<Gpu>,
    lengths: Lengths,
    tuning: Tuning,
) -> Result<Trial> {
    let looping = specialised::<H>(kind, gpu, lengths, &tuning)?;
    let state_bytes = programs::state_bytes::<H>(kind, lengths.longest);
    // SAFETY: `specialised.h` reads its batch only for several lengths, and these are one.
    let rate = unsafe { looping.measure(gpu, state_bytes, &tuning) }?;
    Ok(Trial { tuning, rate, usage: looping.kernel.usage, launches: None })
}

struct Kernels<H> {
    family: Crypt,
    function: PhantomData<H>,
    split: Split,
    general: Loop,
}

impl<H: BlockHash> Kernels<H> {
    fn prove(&self, looping: &Loop, lengths: &[usize], salt_length: usize) -> Result<()> {
        let mut setting = plant::setting(self.family);
        setting.salt.resize(salt_length, b'z');
        plant::prove(setting, lengths, |batch| {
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
        let kind = self.family.kind;
        let runs = work.batch.guesses.runs(span.guesses.clone());
        let longest = runs.map(|run| run.block.length()).max().unwrap_or(0);
        let round = H::DIGEST_BYTES + kind.longest_salt() + 2 * longest;
        let sizes = Sizes {
            // A specialised kernel loads as many words for each of its lengths.
            state: programs::state_bytes::<H>(kind, longest.max(MAX_SPECIALISED)),
            start: start::bytes(kind, longest),
            round: round.next_multiple_of(H::BLOCK_BYTES),
        };
        // SAFETY: the state has room for the span's longest password, and for any sound salt.
        unsafe { self.split.run(work, span, looping, sizes) }
    }
}

/// A specialised kernel, as compiled before tuning and after.
type Loops = Arc<[Deferred<Loop>; 2]>;

struct GpuSearcher<H> {
    kernels: Arc<Kernels<H>>,
    tuner: Tuner,
    loops: Mutex<BTreeMap<Lengths, Loops>>,
    /// Batches that took turns would end together, and leave the device idle while both upload.
    launching: Mutex<()>,
}

impl<H: BlockHash> GpuSearcher<H> {
    fn loops(&self, lengths: Lengths) -> Loops {
        let when = self.kernels.split.gpu.options.specialise;
        let new = || Arc::new([(); 2].map(|()| Deferred::new(when, PATIENCE)));
        self.loops.lock().entry(lengths).or_insert_with(new).clone()
    }

    /// The best kernel for `lengths` that is ready.
    fn ready<'a>(
        &self,
        loops: &'a Loops,
        lengths: Lengths,
        tuning: &Tuning,
    ) -> Result<Option<&'a Loop>> {
        let (gpu, kind) = (&self.kernels.split.gpu, self.kernels.family.kind);
        let is_cached = || gpu.is_cached(&programs::specialised::<H>(kind, lengths, tuning));
        let (kernels, owned) = (self.kernels.clone(), tuning.clone());
        let build = move || {
            let looping = specialised::<H>(kind, &kernels.split.gpu, lengths, &owned)?;
            kernels.prove(&looping, &Vec::from_iter(lengths.of_password()), lengths.salt)?;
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

/// Splits the guesses by their kernels. Where all have one length, as a mask's do, it has its own.
fn length_stretches<H: BlockHash>(
    kind: Kind,
    batch: &Batch<'_>,
    salt: usize,
) -> Vec<(Range<usize>, Lengths)> {
    let is_mixed = batch.guesses.lengths(0..batch.guesses.count()).len() > 1;
    let lengths_of =
        |shape| if is_mixed { Lengths::around::<H>(kind, shape) } else { Lengths::only(shape) };
    let mut stretches: Vec<(Range<usize>, Lengths)> = Vec::new();
    for (guesses, password) in batch.guesses.lengths(batch.range.clone()) {
        match stretches.last_mut() {
            Some((last, lengths)) if lengths.of_password().contains(&password) => {
                last.end = guesses.end
            }
            _ => stretches.push((guesses, lengths_of(Shape { password, salt }))),
        }
    }
    stretches
}

impl<H: BlockHash> Searcher for GpuSearcher<H> {
    fn width(&self, _: &Setting) -> usize {
        self.kernels.split.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (kernels, tuning) = (&self.kernels, &self.tuner.current()?);
        let kind = kernels.family.kind;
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
            let stretches = class.map(|(_, salt)| length_stretches::<H>(kind, batch, salt));
            for (guesses, lengths) in stretches.into_iter().flatten() {
                if lengths.longest > MAX_SPECIALISED
                    || guesses.len() * salts.len() < self.least_lanes()
                {
                    continue;
                }
                let loops = self.loops(lengths);
                let Some(looping) = self.ready(&loops, lengths, tuning)? else {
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
