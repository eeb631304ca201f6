//! bcrypt on a GPU, for as many hashes at once as its shared memory holds.
#![expect(unsafe_code)]

use super::{FIRST_BLOCK, Input, key_of_block};
use crate::blowfish::{self, PI};
use saltmine_core::Kdf;
use saltmine_core::Setting;
use saltmine_core::kdf::bcrypt::Bcrypt;
use saltmine_core::{Batch, Hit, Pair};
use saltmine_devices::gpu::{Argument, Gpu, Info, Kernel, Knob, Pace, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::{BoxLayout, Tunable};
use saltmine_search::in_waves;
use std::sync::Arc;

/// The kernel counts its key schedules in 32 bits.
const MAX_COST: u32 = 30;

pub struct BcryptKernel {
    gpu: Arc<Gpu>,
    kernel: Kernel,
    layout: BoxLayout,
    /// Counts key schedules.
    pace: Pace,
}

impl BcryptKernel {
    fn keys_of(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u64>> {
        let (count, groups) = (wave.len(), wave.len().div_ceil(self.layout.hashes));
        // Rules make many equal guesses of one word, whose every lookup may conflict in one warp.
        let spread_out = || (0..groups).flat_map(|first| (first..count).step_by(groups));
        let inputs = Vec::from_iter(spread_out().map(|place| Input::of(&wave[place])));
        let buffer = self.gpu.buffer_of(&inputs)?;
        let states = self.gpu.buffer(count * size_of_val(&PI))?;
        let total = 1 + (2 << Bcrypt::of(wave[0].setting().kdf).cost);
        let mut turn = self.gpu.turn();
        self.pace.split(total, 1, stop, |steps| {
            let numbers = [count, steps.start, steps.end, total].map(|number| number as u32);
            let [count, first, end, total] = numbers.each_ref().map(Argument::value);
            let arguments =
                [Argument::Buffer(&buffer), Argument::Buffer(&states), count, first, end, total];
            // SAFETY: `search.h` takes these, and each of `count` hashes has an input and a state.
            unsafe { turn.launch_groups(&self.kernel, groups, self.layout.threads, &arguments) }
        })?;
        drop(turn);
        let (halves, mut keys) = (states.read::<u32>(2 * count)?, vec![0; count]);
        for (hash, place) in spread_out().enumerate() {
            keys[place] = key_of_block([halves[hash], halves[count + hash]]);
        }
        Ok(keys)
    }
}

impl Tunable for BcryptKernel {
    const TRIAL_WIDTHS: usize = 4;

    fn trial(family: Kdf) -> Kdf {
        Bcrypt { cost: 5, ..Bcrypt::of(family) }.into()
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        blowfish::KNOBS
    }

    fn program(_: Kdf, device: &Info, tuning: &Tuning) -> Source {
        blowfish::describe(Source::default(), device, tuning)
            .define("FIRST_LEFT", FIRST_BLOCK[0])
            .define("FIRST_RIGHT", FIRST_BLOCK[1])
            .code(include_str!("search.h"))
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let [kernel] = gpu.kernels(&Self::program(family, &gpu.info, tuning), ["bcrypt_search"])?;
        let layout = blowfish::layout(&gpu.info, tuning);
        Ok(Self { gpu: gpu.clone(), kernel, layout, pace: Pace::default() })
    }

    fn width(&self, setting: &Setting) -> usize {
        if Bcrypt::of(setting.kdf).cost <= MAX_COST { self.layout.resident(&self.gpu) } else { 0 }
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        in_waves(batch, &|setting| self.width(setting), &|wave| self.keys_of(wave, stop))
    }

    fn usage(&self) -> Option<Usage> {
        self.kernel.usage.clone()
    }
}
