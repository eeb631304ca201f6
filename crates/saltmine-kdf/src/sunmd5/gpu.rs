//! SunMD5 on a GPU. `sunmd5.h` is the other side.
#![expect(unsafe_code)]

use saltmine_core::kdf::sunmd5::{LEAST_ROUNDS, SPEECH, SunMd5};
use saltmine_core::{Batch, Hit, Kdf, Setting, Span};
use saltmine_devices::gpu::{Gpu, Info, Knob, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_digests::{BlockHash, Md5, TEXT_SOURCE, plain};
use saltmine_lanes::Style;
use saltmine_search::gpu::split::{GROUP, Loop, Sizes, Split, Work, salt_stretches};
use saltmine_search::gpu::{Tunable, Upload, batch_source};
use std::sync::Arc;

pub struct SplitKernels {
    split: Split,
    looping: Loop,
    tuning: Tuning,
}

impl Tunable for SplitKernels {
    const TRIAL_WIDTHS: usize = 1;

    fn trial(_: Kdf) -> Kdf {
        SunMd5 { rounds: LEAST_ROUNDS / 8 }.into()
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        &[GROUP]
    }

    fn program(_: Kdf, _: &Info, _: &Tuning) -> Source {
        let message = [&[0; 16], SPEECH, &[0; 3]].concat();
        let words = Vec::from_iter(plain::words::<Md5>(&message).map(|word| format!("{word:#x}")));
        Md5::traced(batch_source(), Style::default())
            .define("SPEECH_END", 16 + SPEECH.len())
            .define("SPEECH_WORDS", words.join(", "))
            .code(TEXT_SOURCE)
            .code(include_str!("sunmd5.h"))
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let names = ["sunmd5_start", "sunmd5_loop", "sunmd5_finish"];
        let [start, looping, finish] =
            gpu.kernels(&Self::program(family, &gpu.info, tuning), names)?;
        let (split, looping) = (Split::new(gpu, start, finish), Loop::new(looping, 1));
        Ok(Self { split, looping, tuning: tuning.clone() })
    }

    fn width(&self, _: &Setting) -> usize {
        self.split.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let gpu = &self.split.gpu;
        let work = Work { batch, upload: &Upload::new(gpu, batch)?, tuning: &self.tuning, stop };
        let mut hits = Vec::new();
        for (salts, _) in salt_stretches(batch, gpu.fill(), |salt| salt.setting.kdf) {
            let sizes = Sizes { state: Md5::DIGEST_BYTES, start: 256, round: SPEECH.len() };
            let span = Span { salts, guesses: batch.range.clone() };
            // SAFETY: `sunmd5.h` keeps one digest a lane, and has room for any sound salt.
            hits.extend(unsafe { self.split.run(work, &span, &self.looping, sizes) }?.0);
        }
        Ok(hits)
    }

    fn usage(&self) -> Option<Usage> {
        self.looping.kernel.usage.clone()
    }
}
