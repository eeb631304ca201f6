//! The kernel for any batch. A hash is too short to split, so launches are split by lanes.
#![expect(unsafe_code)]

use super::{SLICES, programs, width_for};
use crate::des::{Cipher, encryptions};
use saltmine_core::Kdf;
use saltmine_core::Setting;
use saltmine_core::kdf::des::{Des, ENCRYPTIONS};
use saltmine_core::{Batch, Hit};
use saltmine_search::gpu::{Paced, Tunable, Upload};

use saltmine_devices::gpu::{Argument, Gpu, Info, Knob, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};

use std::sync::Arc;

const REGISTER_CAP: Knob = Knob { name: "register-cap", values: &[255, 168] };
const GROUP: Knob = Knob { name: "group", values: &[128, 64, 256] };

pub struct General {
    gpu: Arc<Gpu>,
    paced: Paced,
    group: usize,
}

impl Tunable for General {
    const TRIAL_WIDTHS: usize = 128;

    fn planted(family: Kdf) -> &'static [usize] {
        // The host cuts crypt16's guesses short.
        if let Des::Sixteen(_) = Des::of(family) { &[0, 1, 2, 8] } else { &[0, 1, 2, 7, 21] }
    }

    fn trial(family: Kdf) -> Kdf {
        match Des::of(family) {
            Des::Extended { salt, .. } => Des::Extended { rounds: ENCRYPTIONS, salt }.into(),
            _ => family,
        }
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        &[REGISTER_CAP, GROUP]
    }

    fn program(family: Kdf, device: &Info, tuning: &Tuning) -> Source {
        programs::general(Cipher::of(Des::of(family)), device)
            .cap_registers(tuning.get(&REGISTER_CAP))
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let paced = Paced::new(gpu, &Self::program(family, &gpu.info, tuning), "des_search")?;
        Ok(Self { gpu: gpu.clone(), paced, group: tuning.get(&GROUP) as usize })
    }

    fn width(&self, setting: &Setting) -> usize {
        width_for(&self.gpu, encryptions(setting))
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let upload = Upload::new(&self.gpu, batch)?;
        let encryptions = encryptions(&batch.salts[0].setting);
        let work = (batch.hashes().div_ceil(SLICES), encryptions as usize);
        upload.collect(|hits| {
            self.paced.split(&self.gpu, work, stop, |turn, threads| {
                let pairs = threads.start * SLICES..batch.hashes().min(threads.end * SLICES);
                let lanes = upload.lanes(&batch.whole(), pairs);
                let (lanes, encryptions) = (Argument::value(&lanes), Argument::value(&encryptions));
                let arguments = [upload.argument(), lanes, encryptions, hits];
                // SAFETY: `general.h` takes these, and reads only the pairs that `lanes` counts.
                unsafe { turn.launch(&self.paced.kernel, threads.len(), self.group, &arguments) }
            })
        })
    }

    fn usage(&self) -> Option<Usage> {
        self.paced.kernel.usage.clone()
    }
}
