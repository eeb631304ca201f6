//! Argon2 on a GPU, for as many hashes at once as its memory holds. Lanes may only read each
//! other's finished slices, so no launch crosses a slice's end.

use super::Argon2;
use super::outer::{self, Words};
use super::parameters::{Parameters, SLICES};
use crate::Setting;
use crate::search::{Batch, Hit, Pair, Tunable, in_waves, plant};
use saltmine_devices::gpu::{Argument, Gpu, Info, Kernel, Knob, Pace, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use std::sync::Arc;

const LANES_PER_UNIT: Knob = Knob { name: "lanes-per-unit", values: &[16, 8] };
const WARP: usize = 32;
/// More lanes than this go to the CPU, since each has two blocks that the host computes.
const MAX_LANES: u32 = 1 << 12;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::NoUninit)]
struct Stretch {
    kind: u32,
    passes: u32,
    lanes: u32,
    length: u32,
    pass: u32,
    slice: u32,
    is_independent: u32,
    keeps_old: u32,
    first: u32,
    end: u32,
    is_last: u32,
}

fn slot_bytes(parameters: Parameters) -> u64 {
    u64::from(parameters.blocks()) * size_of::<Words>() as u64
}

pub struct Search {
    scheme: &'static Argon2,
    gpu: Arc<Gpu>,
    kernel: Kernel,
    /// How many lanes keep the device busy.
    lanes: usize,
    /// Counts the blocks of one lane, times how far the device is overfilled.
    pace: Pace,
}

impl Search {
    fn keys_of(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u64>> {
        let parameters = self.scheme.parameters(wave[0].setting());
        let ends: Vec<Words> =
            wave.iter().flat_map(|pair| outer::first_blocks(parameters, pair)).collect();
        let mut buffer = self.gpu.buffer(size_of_val(&ends[..]))?;
        buffer.write(&ends)?;

        let (lanes, length) = (wave.len() * parameters.p as usize, parameters.segment_blocks());
        let mut turn = self.gpu.turn();
        let slots = turn.slots(slot_bytes(parameters), wave.len())?;
        for segment in parameters.slices() {
            let is_last = segment.pass + 1 == parameters.t && segment.slice + 1 == SLICES;
            self.pace.split(length as usize, lanes.div_ceil(self.lanes / 2), stop, |blocks| {
                let stretch = Stretch {
                    kind: parameters.kind as u32,
                    passes: parameters.t,
                    lanes: parameters.p,
                    length,
                    pass: segment.pass,
                    slice: segment.slice,
                    is_independent: parameters.is_independent(segment).into(),
                    keeps_old: parameters.keeps_old(segment).into(),
                    first: blocks.start as u32,
                    end: blocks.end as u32,
                    is_last: is_last.into(),
                };
                let arguments =
                    [Argument::Slots(&slots), Argument::Buffer(&buffer), Argument::value(&stretch)];
                turn.launch_groups(&self.kernel, lanes, WARP, &arguments)
            })?;
        }
        drop((slots, turn));
        let key = |own: &[Words]| outer::key_from(parameters, own.iter().step_by(2).copied());
        Ok(buffer.read(ends.len())?.chunks(2 * parameters.p as usize).map(key).collect())
    }
}

impl Tunable for Search {
    type Scheme = Argon2;
    const TRIAL_WIDTHS: usize = 1;

    fn knobs(_: &Argon2, _: &Info) -> &'static [Knob] {
        &[LANES_PER_UNIT]
    }

    fn program(_: &Argon2, _: &Info, _: &Tuning) -> Source {
        Source::default().share(2 * size_of::<Words>()).code(include_str!("fill.h"))
    }

    fn build(scheme: &'static Argon2, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let [kernel] = gpu.kernels(&Self::program(scheme, &gpu.info, tuning), ["argon2_fill"])?;
        let lanes = gpu.info.units * tuning.get(&LANES_PER_UNIT) as usize;
        let search = Self { scheme, gpu: gpu.clone(), kernel, lanes, pace: Pace::default() };
        let setting = Setting::new(&[64, 2, 2, 19, 32], b"saltsalt");
        plant::prove(scheme, setting, &[0, 7, 21], |batch| search.search(batch, &Stop::default()))?;
        Ok(search)
    }

    fn width(&self, setting: &Setting) -> usize {
        let parameters = self.scheme.parameters(setting);
        // The kernel counts the blocks of two rounds of a lane in 32 bits.
        if parameters.p > MAX_LANES || parameters.m >= 1 << 31 {
            return 0;
        }
        (self.lanes / parameters.p as usize).max(1).min(self.gpu.capacity(slot_bytes(parameters)))
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        in_waves(batch, |setting| self.width(setting), |wave| self.keys_of(wave, stop))
    }

    fn usage(&self) -> Option<Usage> {
        self.kernel.usage.clone()
    }
}
