//! The kernel for any batch. A hash is too short to split, so launches are split by lanes.

use super::{SLICES, programs, width_for};
use crate::Setting;
use crate::bitslice::Recipe;
use crate::search::{Batch, Hit, Paced, Tunable, Upload, plant};
use saltmine_devices::gpu::{Argument, Gpu, Info, Knob, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use std::marker::PhantomData;
use std::sync::Arc;

const REGISTER_CAP: Knob = Knob { name: "register-cap", values: &[255, 168] };
const GROUP: Knob = Knob { name: "group", values: &[128, 64, 256] };

pub struct General<R> {
    gpu: Arc<Gpu>,
    paced: Paced,
    group: usize,
    recipe: PhantomData<fn(R)>,
}

impl<R: Recipe> Tunable for General<R> {
    type Scheme = R;
    const TRIAL_WIDTHS: usize = 128;

    fn trial_setting(scheme: &R) -> Setting {
        scheme.new_setting(crate::bitslice::ENCRYPTIONS, [0; 16])
    }

    fn knobs(_: &R, _: &Info) -> &'static [Knob] {
        &[REGISTER_CAP, GROUP]
    }

    fn program(_: &R, device: &Info, tuning: &Tuning) -> Source {
        programs::general(R::CIPHER, device).cap_registers(tuning.get(&REGISTER_CAP))
    }

    fn build(scheme: &R, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let paced = Paced::new(gpu, &Self::program(scheme, &gpu.info, tuning), "des_search")?;
        let group = tuning.get(&GROUP) as usize;
        let search = Self { gpu: gpu.clone(), paced, group, recipe: PhantomData };
        plant::prove(scheme, Self::trial_setting(scheme), &[0, 1, 2, 7, 21], |batch| {
            search.search(batch, &Stop::default())
        })?;
        Ok(search)
    }

    fn width(&self, setting: &Setting) -> usize {
        width_for(&self.gpu, R::CIPHER.form.encryptions(setting))
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let upload = Upload::new(&self.gpu, batch)?;
        let encryptions = R::CIPHER.form.encryptions(&batch.salts[0].setting);
        let work = (batch.hashes().div_ceil(SLICES), encryptions as usize);
        upload.collect(|hits| {
            self.paced.split(&self.gpu, work, stop, |turn, threads| {
                let pairs = threads.start * SLICES..batch.hashes().min(threads.end * SLICES);
                let lanes = upload.lanes(&batch.whole(), pairs);
                let (lanes, encryptions) = (Argument::value(&lanes), Argument::value(&encryptions));
                let arguments = [upload.argument(), lanes, encryptions, hits];
                turn.launch(&self.paced.kernel, threads.len(), self.group, &arguments)
            })
        })
    }

    fn usage(&self) -> Option<Usage> {
        self.paced.kernel.usage.clone()
    }
}
