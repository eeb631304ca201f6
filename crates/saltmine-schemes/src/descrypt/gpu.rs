//! descrypt on a GPU. A hash is too short to split, so launches are split by lanes.

use super::{DIGEST_BITS, DesCrypt, ENCRYPTIONS, PASSWORD_SCHEDULE};
use crate::primitives::des;
use crate::search::{
    Batch, Block, Column, Guesses, Hit, Salt, Searcher, Upload, batch_source, plant,
};
use saltmine_devices::gpu::{Argument, Gpu, Kernel, Knob, Pace, Source, Trial, Tuner, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::Tracer;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

const HASHES_PER_THREAD: usize = 32;

/// Unrolled, the key stays in registers; otherwise it is read from memory through the schedule.
const UNROLL_SCHEDULE: Knob = Knob { name: "unroll-schedule", values: &[1, 0] };
const REGISTER_CAP: Knob = Knob { name: "register-cap", values: &[168, 128, 255] };
const GROUP: Knob = Knob { name: "group", values: &[128, 64, 256, 384] };
const KNOBS: &[Knob] = &[UNROLL_SCHEDULE, REGISTER_CAP, GROUP];

pub fn program(tuning: &Tuning) -> Source {
    let tracer = Tracer::begin();
    let (mut left, key) = (tracer.load("left"), tracer.load::<u32, 48>("key"));
    des::round(&mut left, &tracer.load("right"), |bit| key[bit], &tracer.load("salt"));
    tracer.store("left", &left);
    let parameters = "u32 *left, const u32 *right, const u32 *key, const u32 *salt";
    let round = tracer.function("des_round", parameters);

    let tracer = Tracer::begin();
    let mut words = tracer.load("words");
    des::transpose(&mut words);
    tracer.store("words", &words);

    let list = |bits: &[u8]| bits.iter().map(u8::to_string).collect::<Vec<_>>().join(", ");
    batch_source()
        .define("ENCRYPTIONS", ENCRYPTIONS)
        .define("PASSWORD_SCHEDULE", list(PASSWORD_SCHEDULE.as_flattened()))
        .define("DIGEST_BITS", list(&DIGEST_BITS))
        .code(match tuning.get(&UNROLL_SCHEDULE) {
            0 => "#define EACH_ROUND_PAIR ROLLED",
            _ => "#define EACH_ROUND_PAIR UNROLL",
        })
        .code(&round)
        .code(&tracer.function("transpose", "u32 *words"))
        .code(include_str!("search.h"))
        .cap_registers(tuning.get(&REGISTER_CAP))
}

pub fn on_gpu(gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    let tuner = Tuner::new(gpu, program(&Tuning::default()), KNOBS, measure);
    let searcher = GpuSearcher { gpu: gpu.clone(), tuner, kernels: Default::default() };
    searcher.kernel()?;
    Ok(Box::new(searcher))
}

struct Search {
    kernel: Kernel,
    group: usize,
    /// Counts hashes.
    pace: Pace,
}

fn width(gpu: &Gpu) -> usize {
    gpu.fill() * HASHES_PER_THREAD
}

impl Search {
    fn new(gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        // PoCL takes minutes to compile sixteen rounds.
        let tuning =
            if gpu.info.is_card { tuning.clone() } else { tuning.with(&UNROLL_SCHEDULE, 0) };
        let [kernel] = gpu.kernels(&program(&tuning), ["descrypt_search"])?;
        let search = Self { kernel, group: tuning.get(&GROUP) as usize, pace: Pace::default() };
        plant::prove(&DesCrypt, plant::cheap_setting(&DesCrypt, 1), &[0, 7, 21], |batch| {
            Ok(search.run(gpu, batch, &Stop::default())?.0)
        })?;
        Ok(search)
    }

    fn run(&self, gpu: &Arc<Gpu>, batch: &Batch<'_>, stop: &Stop) -> Result<(Vec<Hit>, Duration)> {
        let (upload, total, width) = (Upload::new(gpu, batch)?, batch.hashes(), width(gpu));
        let (mut turn, mut time) = (gpu.turn(), Duration::ZERO);
        let hits = upload.collect(|hits| {
            time = self.pace.split(total.div_ceil(width), width, stop, |steps| {
                let pairs = steps.start * width..total.min(steps.end * width);
                let threads = pairs.len().div_ceil(HASHES_PER_THREAD);
                let lanes = upload.lanes(&batch.whole(), pairs);
                let arguments = [upload.argument(), Argument::value(&lanes), hits];
                turn.launch(&self.kernel, threads, self.group, &arguments)
            })?;
            Ok(())
        })?;
        Ok((hits, time))
    }
}

fn measure(gpu: &Arc<Gpu>, tuning: Tuning) -> Result<Trial> {
    let search = Search::new(gpu, &tuning)?;
    let numbers = |count: usize| {
        let mut column = Column::new(4);
        (0..count as u32).for_each(|number| column.push(&number.to_le_bytes()));
        column
    };
    // Enough hashes for several launches of full length.
    let (heads, tails) = (gpu.fill(), 256 * HASHES_PER_THREAD);
    let range = 0..(heads * tails).min(Batch::MAX_HASHES);
    let mut guesses = Guesses::default();
    guesses.push(Block {
        heads: numbers(heads),
        tails: Arc::new(numbers(tails)),
        range: range.clone(),
    });
    let salt = Salt::new(plant::cheap_setting(&DesCrypt, 1), [0]);
    let batch = Batch { salts: &[&salt], guesses: &guesses, range, paired: false };
    // The first run finds the pace.
    search.run(gpu, &batch, &Stop::default())?;
    let (_, time) = search.run(gpu, &batch, &Stop::default())?;
    Ok(Trial {
        tuning,
        rate: batch.hashes() as f64 / time.as_secs_f64(),
        usage: search.kernel.usage,
    })
}

struct GpuSearcher {
    gpu: Arc<Gpu>,
    tuner: Tuner,
    /// The kernel before tuning and after.
    kernels: [OnceLock<Result<Search>>; 2],
}

impl GpuSearcher {
    fn kernel(&self) -> Result<&Search> {
        let tuning = self.tuner.current()?;
        let kernel = &self.kernels[usize::from(tuning != Tuning::default())];
        kernel.get_or_init(|| Search::new(&self.gpu, &tuning)).as_ref().map_err(Clone::clone)
    }
}

impl Searcher for GpuSearcher {
    fn width(&self) -> usize {
        width(&self.gpu)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (hits, time) = self.kernel()?.run(&self.gpu, batch, stop)?;
        self.tuner.spent(time);
        Ok(hits)
    }

    fn variant(&self) -> String {
        self.tuner.to_string()
    }

    fn trials(&self) -> Vec<Trial> {
        self.tuner.trials()
    }
}
