//! PBKDF2 on a GPU. Its loop is the same for all lengths, so one program serves every batch.
#![expect(unsafe_code)]

use super::iterations;
use saltmine_core::Kdf;
use saltmine_core::Setting;
use saltmine_core::kdf::pbkdf2::{ORACLE_SALT, Output, Pbkdf2};
use saltmine_core::{Batch, Hit, Span};
use saltmine_digests::BlockHash;
use saltmine_search::gpu::split::{
    GROUP, IN_STEP, LANES_PER_UNIT, Loop, Sizes, Split, Work, salt_stretches,
};
use saltmine_search::gpu::{Tunable, Upload, batch_source};

use saltmine_devices::gpu::{Gpu, Info, Knob, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::Style;
use std::marker::PhantomData;
use std::sync::Arc;

/// Two copies of the compression function save moving states, and one saves instruction cache.
const BODIES: Knob = Knob { name: "bodies", values: &[2, 1] };
const REGISTER_CAP: Knob = Knob { name: "register-cap", values: &[0, 64, 128] };

pub struct SplitKernels<H> {
    split: Split,
    looping: Loop,
    tuning: Tuning,
    function: PhantomData<H>,
}

/// Appends `final_key`, the twin of [`Pbkdf2::finish`].
fn with_output(source: Source, family: Pbkdf2) -> Source {
    let bytes = |source: Source, count: u16| {
        let source = source.define("KEY_START", family.place().1).define("KEY_BYTES", count);
        source.code(include_str!("bytes.h"))
    };
    match family.output {
        Output::Bytes { length, .. } => bytes(source, length.min(8)),
        Output::Aix | Output::LastHmac => bytes(source, 8),
        Output::Folded => source.code(include_str!("folded.h")),
        Output::ScramKeys | Output::ScramServerKey => source
            .define("IS_SERVER_KEY", u8::from(family.output == Output::ScramServerKey))
            .code(include_str!("scram.h")),
        Output::Oracle => source.define("OWN_SALT", ORACLE_SALT).code(include_str!("oracle.h")),
    }
}

impl<H: BlockHash> Tunable for SplitKernels<H> {
    const TRIAL_WIDTHS: usize = 16;

    fn planted(_: Kdf) -> &'static [usize] {
        &[0, 7, 127]
    }

    fn trial(family: Kdf) -> Kdf {
        Pbkdf2 { rounds: 1000, ..Pbkdf2::of(family) }.into()
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        &[IN_STEP, BODIES, REGISTER_CAP, GROUP, LANES_PER_UNIT]
    }

    fn program(family: Kdf, device: &Info, tuning: &Tuning) -> Source {
        let family = Pbkdf2::of(family);
        let hmac = H::traced(batch_source(), Style::default())
            .define("BODIES", if device.is_card { tuning.get(&BODIES) } else { 1 })
            .define("KEEPS_IN_STEP", tuning.get(&IN_STEP))
            .define("BLOCK_NUMBER", family.place().0)
            .define("IS_CHAIN", u8::from(family.output == Output::LastHmac))
            .code(saltmine_digests::TEXT_SOURCE)
            .code(include_str!("hmac.h"));
        with_output(hmac, family)
            .code(include_str!("split.h"))
            .cap_registers(tuning.get(&REGISTER_CAP))
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let names = ["pbkdf2_start", "pbkdf2_loop", "pbkdf2_finish"];
        let [start, looping, finish] =
            gpu.kernels(&Self::program(family, &gpu.info, tuning), names)?;
        Ok(Self {
            split: Split::new(gpu, start, finish),
            looping: Loop::new(looping, 1),
            tuning: tuning.clone(),
            function: PhantomData,
        })
    }

    fn width(&self, _: &Setting) -> usize {
        self.split.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (gpu, block) = (&self.split.gpu, H::BLOCK_BYTES);
        let work = Work { batch, upload: &Upload::new(gpu, batch)?, tuning: &self.tuning, stop };
        let mut hits = Vec::new();
        for (salts, _) in salt_stretches(batch, gpu.fill(), |salt| iterations(&salt.setting)) {
            let sizes = Sizes { state: 4 * H::DIGEST_BYTES, start: 8 * block, round: 2 * block };
            let span = Span { salts, guesses: batch.range.clone() };
            // SAFETY: `split.h` keeps four digests a lane, and has room for any sound salt.
            hits.extend(unsafe { self.split.run(work, &span, &self.looping, sizes) }?.0);
        }
        Ok(hits)
    }

    fn usage(&self) -> Option<Usage> {
        self.looping.kernel.usage.clone()
    }
}
