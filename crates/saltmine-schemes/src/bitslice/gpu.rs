//! DES on a GPU. A hash is too short to split, so launches are split by lanes.

use super::{DIGEST_BITS, Recipe};
use crate::Setting;
use crate::primitives::des;
use crate::search::{Batch, Hit, Tunable, Upload, batch_source, plant};
use saltmine_devices::gpu::{Argument, Gpu, Info, Kernel, Knob, Pace, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::Tracer;
use std::marker::PhantomData;
use std::sync::Arc;

const HASHES_PER_THREAD: usize = 32;

const REGISTER_CAP: Knob = Knob { name: "register-cap", values: &[168, 255] };
const GROUP: Knob = Knob { name: "group", values: &[128, 64, 256] };

pub struct Search<R> {
    gpu: Arc<Gpu>,
    kernel: Kernel,
    group: usize,
    /// Counts hashes.
    pace: Pace,
    recipe: PhantomData<fn(R)>,
}

impl<R: Recipe> Tunable for Search<R> {
    type Scheme = R;
    const TRIAL_WIDTHS: usize = 256;

    fn knobs(_: &R, _: &Info) -> &'static [Knob] {
        &[REGISTER_CAP, GROUP]
    }

    fn program(_: &R, device: &Info, tuning: &Tuning) -> Source {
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
            .define("ENCRYPTIONS", R::CIPHER.encryptions)
            .define("FIRST_BLOCK", format!("{:#x}UL", R::CIPHER.first_block))
            .define("PASSWORD_SCHEDULE", list(R::CIPHER.schedule.as_flattened()))
            .define("DIGEST_BITS", list(&DIGEST_BITS))
            // PoCL takes minutes to compile sixteen rounds.
            .define("EACH_ROUND_PAIR", if device.is_card { "UNROLL" } else { "ROLLED" })
            .code(&round)
            .code(&tracer.function("transpose", "u32 *words"))
            .code(include_str!("search.h"))
            .cap_registers(tuning.get(&REGISTER_CAP))
    }

    fn build(scheme: &R, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let [kernel] = gpu.kernels(&Self::program(scheme, &gpu.info, tuning), ["des_search"])?;
        let group = tuning.get(&GROUP) as usize;
        let search =
            Self { gpu: gpu.clone(), kernel, group, pace: Pace::default(), recipe: PhantomData };
        plant::prove(scheme, plant::cheap_setting(scheme, 1), &[0, 7, 21], |batch| {
            search.search(batch, &Stop::default())
        })?;
        Ok(search)
    }

    fn width(&self, _: &Setting) -> usize {
        self.gpu.fill() * HASHES_PER_THREAD
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let upload = Upload::new(&self.gpu, batch)?;
        let (total, width) = (batch.hashes(), self.gpu.fill() * HASHES_PER_THREAD);
        let mut turn = self.gpu.turn();
        upload.collect(|hits| {
            let launch = |steps: std::ops::Range<usize>| {
                let pairs = steps.start * width..total.min(steps.end * width);
                let threads = pairs.len().div_ceil(HASHES_PER_THREAD);
                let lanes = upload.lanes(&batch.whole(), pairs);
                let arguments = [upload.argument(), Argument::value(&lanes), hits];
                turn.launch(&self.kernel, threads, self.group, &arguments)
            };
            self.pace.split(total.div_ceil(width), width, stop, launch).map(drop)
        })
    }

    fn usage(&self) -> Option<Usage> {
        self.kernel.usage.clone()
    }
}
