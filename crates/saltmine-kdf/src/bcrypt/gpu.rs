//! bcrypt on a GPU, for as many hashes at once as its shared memory holds.
#![expect(unsafe_code)]

use super::shifts::Shift;
use super::{FIRST_BLOCK, Input, key_of_block};
use crate::blowfish::{self, COLUMNS, HASHES_PER_WARP, PI};
use saltmine_core::Kdf;
use saltmine_core::Setting;
use saltmine_core::kdf::bcrypt::Bcrypt;
use saltmine_core::{Batch, Hit, Pair};
use saltmine_devices::gpu::{Argument, Gpu, Info, Kernel, Knob, Pace, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::{BoxLayout, Tunable};
use saltmine_search::{in_waves, plant};
use std::ops::Range;
use std::sync::Arc;

/// The kernel counts its key schedules in 32 bits.
const MAX_COST: u32 = 30;

/// How much slower a schedule is afar, or zero for none there. Too low a guess costs far more than
/// the right one gains, so only measuring turns it on.
const SLOWNESS_AFAR: Knob = Knob { name: "slowness-afar", values: &[0, 12, 16, 30] };

pub struct BcryptKernel {
    gpu: Arc<Gpu>,
    kernel: Kernel,
    layout: BoxLayout,
    slowness_afar: usize,
    /// Counts key schedules.
    pace: Pace,
}

impl BcryptKernel {
    /// A wave of more than `resident` hashes goes by halves.
    fn keys_of(&self, wave: &[Pair<'_>], resident: usize, stop: &Stop) -> Result<Vec<u64>> {
        let (count, groups) = (wave.len(), wave.len().div_ceil(self.layout.hashes));
        // Rules make many equal guesses of one word, whose every lookup may conflict in one warp.
        let spread_out = || (0..groups).flat_map(|first| (first..count).step_by(groups));
        let inputs = Vec::from_iter(spread_out().map(|place| Input::of(&wave[place])));
        let buffer = self.gpu.buffer_of(&inputs)?;
        let states = self.gpu.buffer(count * size_of_val(&PI))?;
        let total = 1 + (2 << Bcrypt::of(wave[0].setting().kdf).cost);
        let (shifts, groups, threads) = match count > resident {
            true => {
                let threads = self.layout.threads + self.layout.hashes;
                (Shift::by_halves(total, self.slowness_afar), groups.div_ceil(2), threads)
            }
            false => (Shift::whole(total), groups, self.layout.threads),
        };
        let stint = |half: usize, steps: Range<usize>| {
            [half * groups * self.layout.hashes, steps.start, steps.end].map(|number| number as u32)
        };
        let (sizes, mut turn) = ([count, total].map(|size| size as u32), self.gpu.turn());
        for shift in shifts {
            self.pace.split(shift.near.len(), 1, stop, |part| {
                let Shift { near_half, near, far } = shift.part(part);
                let stints = [stint(near_half, near), stint(1 - near_half, far)];
                let [count, total] = sizes.each_ref().map(Argument::value);
                let [near, far] = stints.each_ref().map(Argument::value);
                let arguments =
                    [Argument::Buffer(&buffer), Argument::Buffer(&states), count, total, near, far];
                // SAFETY: `search.h` takes these, and each of `count` hashes has an input and a state.
                unsafe { turn.launch_groups(&self.kernel, groups, threads, &arguments) }
            })?;
        }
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
        &[HASHES_PER_WARP, COLUMNS, SLOWNESS_AFAR]
    }

    fn program(_: Kdf, device: &Info, tuning: &Tuning) -> Source {
        blowfish::describe(Source::default(), device, tuning)
            .define("NEAR_THREADS", blowfish::layout(device, tuning).threads)
            .define("FIRST_LEFT", FIRST_BLOCK[0])
            .define("FIRST_RIGHT", FIRST_BLOCK[1])
            .code(include_str!("search.h"))
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let [kernel] = gpu.kernels(&Self::program(family, &gpu.info, tuning), ["bcrypt_search"])?;
        let layout = blowfish::layout(&gpu.info, tuning);
        let slowness_afar = tuning.get(&SLOWNESS_AFAR) as usize;
        let built = Self { gpu: gpu.clone(), kernel, layout, slowness_afar, pace: Pace::default() };
        if slowness_afar > 0 {
            // The usual proof is too small to be halved.
            plant::prove(plant::setting(family), &vec![7; layout.hashes], |batch| {
                in_waves(batch, &|_| usize::MAX, &|wave| built.keys_of(wave, 0, &Stop::default()))
            })?;
        }
        Ok(built)
    }

    fn width(&self, setting: &Setting) -> usize {
        let most =
            self.layout.resident(&self.gpu.info) * if self.slowness_afar > 0 { 2 } else { 1 };
        if Bcrypt::of(setting.kdf).cost <= MAX_COST { most } else { 0 }
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let resident = self.layout.resident(&self.gpu.info);
        in_waves(batch, &|setting| self.width(setting), &|wave| self.keys_of(wave, resident, stop))
    }

    fn usage(&self) -> Option<Usage> {
        self.kernel.usage.clone()
    }
}
