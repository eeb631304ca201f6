//! Oracle's hash on a GPU. `chain.h` is the other side.
#![expect(unsafe_code)]

use super::SCHEDULE;
use crate::des::gpu::{SLICES, cipher_source};
use crate::des::{Cipher, Form};
use saltmine_core::kdf::oracle10::FIRST_KEY;
use saltmine_core::{Batch, Hit, Kdf, Setting, key_of};
use saltmine_devices::gpu::{Argument, Gpu, Info, Knob, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::{Paced, Tunable, Upload};
use std::sync::Arc;

pub struct ChainKernel {
    gpu: Arc<Gpu>,
    paced: Paced,
}

impl Tunable for ChainKernel {
    const TRIAL_WIDTHS: usize = 16;

    fn trial(family: Kdf) -> Kdf {
        family
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        &[]
    }

    fn program(_: Kdf, device: &Info, _: &Tuning) -> Source {
        let cipher = Cipher { form: Form::Once, key_bytes: 8, schedule: SCHEDULE, first_block: 0 };
        cipher_source(&cipher, device, 0)
            .define("FIRST_KEY", format!("{:#x}UL", key_of(&FIRST_KEY)))
            .code(include_str!("chain.h"))
            .cap_registers(255)
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let paced = Paced::new(gpu, &Self::program(family, &gpu.info, tuning), "oracle_search")?;
        Ok(Self { gpu: gpu.clone(), paced })
    }

    fn width(&self, _: &Setting) -> usize {
        self.gpu.fill() * SLICES
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (upload, hashes) = (Upload::new(&self.gpu, batch)?, batch.hashes());
        upload.collect(|found| {
            self.paced.split(&self.gpu, (hashes.div_ceil(SLICES), SLICES), stop, |turn, threads| {
                let pairs = threads.start * SLICES..hashes.min(threads.end * SLICES);
                let lanes = upload.lanes(&batch.whole(), pairs);
                let arguments = [upload.argument(), Argument::value(&lanes), found];
                // SAFETY: `chain.h` takes these, and reads only the pairs that `lanes` counts.
                unsafe { turn.launch(&self.paced.kernel, threads.len(), Paced::GROUP, &arguments) }
            })
        })
    }

    fn usage(&self) -> Option<Usage> {
        self.paced.kernel.usage.clone()
    }
}
