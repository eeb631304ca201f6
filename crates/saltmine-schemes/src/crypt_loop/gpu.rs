//! The loop on a GPU. Each part of a batch that has one shape and fills the device goes to a
//! kernel specialised for it; the rest, and everything until that is compiled, to the general one.

use super::programs::{self, CONSTANTS_IN_TABLE, HASHES_PER_THREAD, MAX_SPECIALISED, REGISTER_CAP};
use super::{Recipe, Shape, rounds};
use crate::Setting;
use crate::primitives::BlockHash;
use crate::search::{Batch, Hit, Lanes, Searcher, Span, Upload, plant};
use parking_lot::Mutex;
use saltmine_devices::gpu::{
    Argument, Buffer, Deferred, Gpu, Kernel, Knob, Pace, Trial, Tuner, Tuning, Turn,
};
use saltmine_devices::{Result, Stop, When};
use saltmine_lanes::Scalar;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

const GROUP: Knob = Knob { name: "group", values: &[256, 64, 128, 512] };
const LANES_PER_UNIT: Knob = Knob { name: "lanes-per-unit", values: &[16384, 4096, 32768] };
const KNOBS: &[Knob] =
    &[HASHES_PER_THREAD, CONSTANTS_IN_TABLE, REGISTER_CAP, GROUP, LANES_PER_UNIT];

/// The device time that a shape gets from the general kernel before its own is compiled.
const PATIENCE: Duration = Duration::from_millis(100);
const MAX_STATE_BYTES: usize = 256 << 20;

pub fn on_gpu<R: Recipe>(recipe: &'static R, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    let names = ["crypt_start", "crypt_loop", "crypt_finish"];
    let [start, general, finish] = gpu.kernels(&programs::general(recipe), names)?;
    let kernels = Kernels {
        recipe,
        gpu: gpu.clone(),
        start,
        start_pace: Pace::default(),
        general: Loop { kernel: general, hashes_per_thread: 1, pace: Pace::default() },
        finish,
    };
    kernels.prove(&kernels.general, &[0, 7, 21], R::MAX_SALT)?;
    // One shape is tuned for all: they differ only in how messages are assembled.
    let typical = Shape { password: 7, salt: 8 };
    let untuned = programs::specialised::<R::Hash>(typical, &Tuning::default());
    let tuner = Tuner::new(gpu, untuned, KNOBS, move |gpu, tuning| {
        measure::<R::Hash>(gpu, typical, tuning)
    });
    Ok(Box::new(GpuSearcher { kernels: Arc::new(kernels), tuner, loops: Mutex::default() }))
}

/// A `crypt_loop` kernel.
struct Loop {
    kernel: Kernel,
    hashes_per_thread: usize,
    /// Counts bytes hashed.
    pace: Pace,
}

impl Loop {
    fn specialised<H: BlockHash>(gpu: &Gpu, shape: Shape, tuning: &Tuning) -> Result<Self> {
        let [kernel] = gpu.kernels(&programs::specialised::<H>(shape, tuning), ["crypt_loop"])?;
        let hashes_per_thread = tuning.get(&HASHES_PER_THREAD) as usize;
        Ok(Self { kernel, hashes_per_thread, pace: Pace::default() })
    }
}

/// The arguments that `crypt_start` and `crypt_loop` keep over their launches.
struct Pass<'a> {
    batch: Argument<'a>,
    lanes: Lanes,
    state: &'a Buffer,
    group: usize,
}

impl Pass<'_> {
    fn launch(
        &self,
        turn: &mut Turn<'_>,
        kernel: &Kernel,
        threads: usize,
        range: Range<usize>,
    ) -> Result<Duration> {
        let (first, end) = (range.start as u32, range.end as u32);
        let (lanes, state) = (Argument::value(&self.lanes), Argument::Buffer(self.state));
        let arguments = [self.batch, lanes, state, Argument::value(&first), Argument::value(&end)];
        turn.launch(kernel, threads, self.group, &arguments)
    }
}

fn lanes_per_pass(gpu: &Gpu, tuning: &Tuning, state_bytes: usize) -> usize {
    let per_unit = tuning.get(&LANES_PER_UNIT) as usize / if gpu.info.is_card { 1 } else { 16 };
    (gpu.info.units * per_unit).min(MAX_STATE_BYTES / state_bytes / gpu.fill() * gpu.fill())
}

fn measure<H: BlockHash>(gpu: &Arc<Gpu>, shape: Shape, tuning: Tuning) -> Result<Trial> {
    let Loop { kernel, hashes_per_thread, pace } = Loop::specialised::<H>(gpu, shape, &tuning)?;
    let state_bytes = programs::state_bytes::<H>(shape.password);
    let count = lanes_per_pass(gpu, &tuning, state_bytes);
    let state = gpu.buffer(count * state_bytes)?;
    let group = tuning.get(&GROUP) as usize;
    // The specialised loop never reads its batch, and takes as long for any state.
    let pass =
        Pass { batch: Argument::Buffer(&state), lanes: Lanes::blank(count), state: &state, group };
    let (mut turn, threads) = (gpu.turn(), count.div_ceil(hashes_per_thread));
    let rate = pace.measure(count, |rounds| pass.launch(&mut turn, &kernel, threads, rounds))?;
    Ok(Trial { tuning, rate, usage: kernel.usage })
}

struct Kernels<R: 'static> {
    recipe: &'static R,
    gpu: Arc<Gpu>,
    start: Kernel,
    /// Counts bytes hashed.
    start_pace: Pace,
    general: Loop,
    finish: Kernel,
}

impl<R: Recipe> Kernels<R> {
    fn prove(&self, looping: &Loop, lengths: &[usize], salt_length: usize) -> Result<()> {
        let mut setting = plant::cheap_setting(self.recipe, 1);
        setting.salt.truncate(salt_length);
        plant::prove(self.recipe, setting, lengths, |batch| {
            let work = Work {
                batch,
                upload: &Upload::new(&self.gpu, batch)?,
                tuning: &Tuning::default(),
                stop: &Stop::default(),
            };
            Ok(self.run(&work, &batch.whole(), looping)?.0)
        })
    }

    /// A span's hits, and the time that its loop took.
    fn run(&self, work: &Work<'_>, span: &Span, looping: &Loop) -> Result<(Vec<Hit>, Duration)> {
        let Work { batch, upload, tuning, stop } = *work;
        let salts = &batch.salts[span.salts.clone()];
        let rounds = salts.iter().map(|salt| rounds(&salt.setting)).max().unwrap_or(0);
        let runs = batch.guesses.runs(span.guesses.clone());
        let longest = runs.map(|run| run.block.length()).max().unwrap_or(0);
        let block = 16 * <R::Hash as BlockHash>::Scalar::BYTES;
        let round_bytes =
            (R::Hash::DIGEST_BYTES + R::MAX_SALT + 2 * longest).next_multiple_of(block);

        let state_bytes = programs::state_bytes::<R::Hash>(longest);
        let (total, fill) = (batch.hashes_in(span), self.gpu.fill());
        let passes = total.div_ceil(lanes_per_pass(&self.gpu, tuning, state_bytes).max(fill));
        let per_pass = total.div_ceil(passes).next_multiple_of(fill);
        let state = self.gpu.buffer(per_pass * state_bytes)?;
        let group = tuning.get(&GROUP) as usize;

        let (mut hits, mut time) = (Vec::new(), Duration::ZERO);
        let turn = &mut self.gpu.turn();
        for first in (0..total).step_by(per_pass) {
            let count = per_pass.min(total - first);
            let lanes = upload.lanes(span, first..first + count);
            let pass = Pass { batch: upload.argument(), lanes, state: &state, group };
            let fills = count.div_ceil(fill);
            self.start_pace.split(fills, fill * R::start_bytes(longest), stop, |fills| {
                let lanes = fills.start * fill..count.min(fills.end * fill);
                pass.launch(turn, &self.start, lanes.len(), lanes)
            })?;
            let threads = count.div_ceil(looping.hashes_per_thread);
            time += looping.pace.split(rounds, fills * fill * round_bytes, stop, |rounds| {
                pass.launch(turn, &looping.kernel, threads, rounds)
            })?;
            hits.extend(upload.collect(|found| {
                let arguments =
                    [pass.batch, Argument::value(&lanes), Argument::Buffer(&state), found];
                turn.launch(&self.finish, count, group, &arguments).map(drop)
            })?);
        }
        Ok((hits, time))
    }
}

/// One search's constants.
#[derive(Clone, Copy)]
struct Work<'a> {
    batch: &'a Batch<'a>,
    upload: &'a Upload,
    tuning: &'a Tuning,
    stop: &'a Stop,
}

/// A shape's kernel, as compiled before tuning and after.
type Loops = Arc<[Deferred<Loop>; 2]>;

struct GpuSearcher<R: 'static> {
    kernels: Arc<Kernels<R>>,
    tuner: Tuner,
    loops: Mutex<BTreeMap<Shape, Loops>>,
}

impl<R: Recipe> GpuSearcher<R> {
    fn loops(&self, shape: Shape) -> Loops {
        let when = self.kernels.gpu.options.specialise;
        let new = || Arc::new([(); 2].map(|()| Deferred::new(when, PATIENCE)));
        self.loops.lock().entry(shape).or_insert_with(new).clone()
    }

    /// The best kernel for `shape` that is ready.
    fn ready<'a>(
        &self,
        loops: &'a Loops,
        shape: Shape,
        tuning: &Tuning,
    ) -> Result<Option<&'a Loop>> {
        let gpu = &self.kernels.gpu;
        let is_cached = || gpu.is_cached(&programs::specialised::<R::Hash>(shape, tuning));
        let (kernels, owned) = (self.kernels.clone(), tuning.clone());
        let build = move || {
            let looping = Loop::specialised::<R::Hash>(&kernels.gpu, shape, &owned)?;
            kernels.prove(&looping, &[shape.password], shape.salt)?;
            Ok(looping)
        };
        let is_tuned = *tuning != Tuning::default();
        Ok(loops[usize::from(is_tuned)].get(gpu, is_cached, build)?.or(loops[0].made()))
    }

    /// The fewest lanes that a launch of their own is worth.
    fn least_lanes(&self) -> usize {
        let gpu = &self.kernels.gpu;
        if gpu.options.specialise == When::Upfront { 1 } else { gpu.fill() }
    }

    /// Splits the salts into stretches that share their rounds and length, with that length, and
    /// mixed stretches between them.
    fn salt_stretches(&self, batch: &Batch<'_>) -> Vec<(Range<usize>, Option<usize>)> {
        let mut stretches: Vec<(Range<usize>, Option<usize>)> = Vec::new();
        let class = |salt: &crate::search::Salt| (rounds(&salt.setting), salt.setting.salt.len());
        let mut first = 0;
        for alike in batch.salts.chunk_by(|a, b| class(a) == class(b)) {
            let salts = first..first + alike.len();
            first = salts.end;
            let is_large = salts.len() * batch.range.len() >= self.least_lanes() && !batch.paired;
            match stretches.last_mut() {
                Some((mixed, None)) if !is_large => mixed.end = salts.end,
                _ => stretches.push((salts, is_large.then_some(class(alike[0]).1))),
            }
        }
        stretches
    }
}

impl<R: Recipe> Searcher for GpuSearcher<R> {
    fn width(&self, _: &Setting) -> usize {
        self.kernels.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (kernels, tuning) = (&self.kernels, &self.tuner.current()?);
        let work = Work { batch, upload: &Upload::new(&kernels.gpu, batch)?, tuning, stop };
        let mut hits = Vec::new();
        let mut run =
            |salts: &Range<usize>, guesses: Range<usize>, looping: &Loop, waiting: &[Loops]| {
                if !guesses.is_empty() {
                    let (found, time) =
                        kernels.run(&work, &Span { salts: salts.clone(), guesses }, looping)?;
                    hits.extend(found);
                    self.tuner.spent(time);
                    for deferred in waiting.iter().flat_map(|loops| loops.iter()) {
                        deferred.spent_without(time / waiting.len() as u32);
                    }
                }
                Ok(())
            };
        for (salts, salt_length) in self.salt_stretches(batch) {
            // The guesses from `general_from` on have not been tried yet.
            let (mut general_from, mut waiting) = (batch.range.start, Vec::new());
            for (guesses, password) in batch.guesses.lengths(batch.range.clone()) {
                let Some(salt) = salt_length else { break };
                let shape = Shape { password, salt };
                if shape.password > MAX_SPECIALISED
                    || guesses.len() * salts.len() < self.least_lanes()
                {
                    continue;
                }
                let loops = self.loops(shape);
                let Some(looping) = self.ready(&loops, shape, tuning)? else {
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
