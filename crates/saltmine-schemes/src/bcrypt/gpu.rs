//! bcrypt on a GPU, for as many hashes at once as its shared memory holds.

use super::{Bcrypt, FIRST_BLOCK, Input, key_of_block};
use crate::Setting;
use crate::primitives::blowfish::{self, PI};
use crate::search::{Batch, Hit, Pair, Seating, Tunable, in_waves, plant};
use saltmine_devices::gpu::{Argument, Gpu, Info, Kernel, Knob, Pace, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use std::sync::Arc;

/// The kernel counts its key schedules in 32 bits.
const MAX_COST: u32 = 30;

pub struct Search {
    gpu: Arc<Gpu>,
    kernel: Kernel,
    seating: Seating,
    /// Counts key schedules.
    pace: Pace,
}

impl Search {
    fn keys_of(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u64>> {
        let (count, groups) = (wave.len(), wave.len().div_ceil(self.seating.hashes));
        // Rules make many equal guesses of one word, whose every lookup may conflict in one warp.
        let spread_out = || (0..groups).flat_map(|first| (first..count).step_by(groups));
        let inputs = Vec::from_iter(spread_out().map(|place| Input::of(&wave[place])));
        let buffer = self.gpu.buffer_of(&inputs)?;
        let states = self.gpu.buffer(count * size_of_val(&PI))?;
        let total = 1 + (2 << wave[0].setting().parameters[0]);
        let mut turn = self.gpu.turn();
        self.pace.split(total, 1, stop, |steps| {
            let numbers = [count, steps.start, steps.end, total].map(|number| number as u32);
            let [count, first, end, total] = numbers.each_ref().map(Argument::value);
            let arguments =
                [Argument::Buffer(&buffer), Argument::Buffer(&states), count, first, end, total];
            turn.launch_groups(&self.kernel, groups, self.seating.threads, &arguments)
        })?;
        drop(turn);
        let (halves, mut keys) = (states.read::<u32>(2 * count)?, vec![0; count]);
        for (hash, place) in spread_out().enumerate() {
            keys[place] = key_of_block([halves[hash], halves[count + hash]]);
        }
        Ok(keys)
    }
}

impl Tunable for Search {
    type Scheme = Bcrypt;
    const TRIAL_WIDTHS: usize = 4;

    fn knobs(_: &Bcrypt, _: &Info) -> &'static [Knob] {
        blowfish::KNOBS
    }

    fn program(_: &Bcrypt, device: &Info, tuning: &Tuning) -> Source {
        blowfish::describe(Source::default(), device, tuning)
            .define("FIRST_LEFT", FIRST_BLOCK[0])
            .define("FIRST_RIGHT", FIRST_BLOCK[1])
            .code(include_str!("search.h"))
    }

    fn build(scheme: &Bcrypt, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let [kernel] = gpu.kernels(&Self::program(scheme, &gpu.info, tuning), ["bcrypt_search"])?;
        let search = Self {
            gpu: gpu.clone(),
            kernel,
            seating: blowfish::seating(&gpu.info, tuning),
            pace: Pace::default(),
        };
        plant::prove(scheme, plant::cheap_setting(scheme, 1), &[0, 7, 21], |batch| {
            search.search(batch, &Stop::default())
        })?;
        Ok(search)
    }

    fn width(&self, setting: &Setting) -> usize {
        if setting.parameters[0] <= MAX_COST { self.seating.resident(&self.gpu) } else { 0 }
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        in_waves(batch, |setting| self.width(setting), |wave| self.keys_of(wave, stop))
    }

    fn usage(&self) -> Option<Usage> {
        self.kernel.usage.clone()
    }
}
