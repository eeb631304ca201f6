//! PBKDF2 on a GPU. Its loop is the same for all lengths, so one program serves every batch.

use super::{Recipe, iterations};
use crate::Setting;
use crate::primitives::BlockHash;
use crate::search::split::{
    GROUP, IN_STEP, LANES_PER_UNIT, Loop, Sizes, Split, Work, salt_stretches,
};
use crate::search::{Batch, Hit, Span, Tunable, Upload, batch_source, plant};
use saltmine_devices::gpu::{Gpu, Info, Knob, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::Style;
use std::marker::PhantomData;
use std::sync::Arc;

/// Two copies of the compression function save moving states, and one saves instruction cache.
const BODIES: Knob = Knob { name: "bodies", values: &[2, 1] };
const REGISTER_CAP: Knob = Knob { name: "register-cap", values: &[0, 64, 128] };

pub struct Search<R> {
    split: Split,
    looping: Loop,
    tuning: Tuning,
    recipe: PhantomData<fn(R)>,
}

impl<R: Recipe> Tunable for Search<R> {
    type Scheme = R;
    const TRIAL_WIDTHS: usize = 16;

    fn trial_setting(_: &R) -> Setting {
        Setting::new(&[1000], &[0; 16])
    }

    fn knobs(_: &R, _: &Info) -> &'static [Knob] {
        &[IN_STEP, BODIES, REGISTER_CAP, GROUP, LANES_PER_UNIT]
    }

    fn program(_: &R, device: &Info, tuning: &Tuning) -> Source {
        R::Hash::traced(batch_source(), Style::default())
            .define("BODIES", if device.is_card { tuning.get(&BODIES) } else { 1 })
            .define("KEEPS_IN_STEP", tuning.get(&IN_STEP))
            .code(include_str!("../primitives/text.h"))
            .code(include_str!("hmac.h"))
            .code(R::KEY_SOURCE)
            .code(include_str!("split.h"))
            .cap_registers(tuning.get(&REGISTER_CAP))
    }

    fn build(recipe: &R, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let names = ["pbkdf2_start", "pbkdf2_loop", "pbkdf2_finish"];
        let [start, looping, finish] =
            gpu.kernels(&Self::program(recipe, &gpu.info, tuning), names)?;
        let search = Self {
            split: Split::new(gpu, start, finish),
            looping: Loop::new(looping, 1),
            tuning: tuning.clone(),
            recipe: PhantomData,
        };
        plant::prove(recipe, plant::cheap_setting(recipe, 1), &[0, 7, 127], |batch| {
            search.search(batch, &Stop::default())
        })?;
        Ok(search)
    }

    fn width(&self, _: &Setting) -> usize {
        self.split.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (gpu, block) = (&self.split.gpu, R::Hash::BLOCK_BYTES);
        let work = Work { batch, upload: &Upload::new(gpu, batch)?, tuning: &self.tuning, stop };
        let mut hits = Vec::new();
        for (salts, _) in salt_stretches(batch, gpu.fill(), |salt| iterations(&salt.setting)) {
            let sizes =
                Sizes { state: 4 * R::Hash::DIGEST_BYTES, start: 8 * block, round: 2 * block };
            let span = Span { salts, guesses: batch.range.clone() };
            hits.extend(self.split.run(work, &span, &self.looping, sizes)?.0);
        }
        Ok(hits)
    }

    fn usage(&self) -> Option<Usage> {
        self.looping.kernel.usage.clone()
    }
}
