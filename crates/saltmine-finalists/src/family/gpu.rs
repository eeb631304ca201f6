//! The finalists on a GPU. Each has one kernel, `run`, which does any stretch of a task's steps.
#![expect(unsafe_code)]

use super::{Numbers, Staged, Task, key, parameters, password_of, start};
use bytemuck::Zeroable;
use parking_lot::Mutex;
use rayon::prelude::*;
use saltmine_core::Kdf;
use saltmine_core::Setting;
use saltmine_core::{Batch, Hit, Pair};
use saltmine_devices::gpu::{
    Argument, Buffer, Gpu, Info, Kernel, Knob, Launches, Pace, Slots, Source, Tuning, Turn, Usage,
};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::Tunable;
use saltmine_search::in_waves;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// A group of threads. It has one slot of the arena, and lays its hashes out there as it likes.
#[derive(Clone, Copy)]
pub struct Shape {
    pub hashes: usize,
    pub threads: usize,
    pub bytes_per_hash: u64,
    /// How many such groups keep a multiprocessor busy.
    pub per_unit: usize,
}

impl Shape {
    fn slot_bytes(self) -> u64 {
        self.bytes_per_hash.max(16).saturating_mul(self.hashes as u64)
    }
}

pub trait OnGpu: Staged {
    const KNOBS: &[Knob];
    /// Costs that load a card as the usual ones do, if those take too long to tune with.
    const TRIAL: Option<Numbers> = None;

    /// Appends the kernel to `source`, which has `launch.h`.
    fn program(source: Source, device: &Info, tuning: &Tuning) -> Source;
    fn shape(numbers: Numbers, device: &Info, tuning: &Tuning) -> Shape;
    /// A step takes at most a few milliseconds.
    fn steps(task: Task) -> u64;
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::NoUninit)]
struct Launch {
    first: u64,
    end: u64,
    task: Task,
    hashes: u32,
}

pub struct TaskKernel<D> {
    gpu: Arc<Gpu>,
    kernel: Kernel,
    tuning: Tuning,
    /// A step's time depends on the task, and on how full the device is in no simple way.
    paces: Mutex<HashMap<(Task, u32), Pace>>,
    longest_launch: Mutex<Duration>,
    design: PhantomData<fn() -> D>,
}

/// Some groups that have the device, with their memory and their states.
struct Wave<'a> {
    kernel: &'a Kernel,
    shape: Shape,
    groups: usize,
    states: Buffer,
    slots: Slots,
    turn: Turn<'a>,
}

impl Wave<'_> {
    fn launch(&mut self, task: Task, steps: Range<usize>) -> Result<Duration> {
        let (first, end) = (steps.start as u64, steps.end as u64);
        let launch = Launch { first, end, task, hashes: self.shape.hashes as u32 };
        let arguments = [
            Argument::Slots(&self.slots),
            Argument::Buffer(&self.states),
            Argument::value(&launch),
        ];
        // SAFETY: each `run` takes these, and whole groups have states and slots of the design's shape.
        unsafe { self.turn.launch_groups(self.kernel, self.groups, self.shape.threads, &arguments) }
    }
}

impl<D: OnGpu> TaskKernel<D> {
    fn shape(&self, setting: &Setting) -> Shape {
        D::shape(parameters(setting).numbers, &self.gpu.info, &self.tuning)
    }

    /// The last group is filled up with blank hashes, so that kernels need not count.
    fn wave(&self, shape: Shape, states: &mut Vec<D::State>) -> Result<Wave<'_>> {
        let groups = states.len().div_ceil(shape.hashes);
        states.resize(groups * shape.hashes, D::State::zeroed());
        let (states, mut turn) = (self.gpu.buffer_of(states)?, self.gpu.turn());
        let slots = turn.slots(shape.slot_bytes(), groups)?;
        Ok(Wave { kernel: &self.kernel, shape, groups, states, slots, turn })
    }

    fn complete(&self, wave: &mut Wave<'_>, task: Task, stop: &Stop) -> Result<()> {
        let mut paces = self.paces.lock();
        let pace = paces.entry((task, wave.groups.ilog2())).or_default();
        pace.split(D::steps(task) as usize, 1, stop, |steps| {
            let (time, mut longest) = (wave.launch(task, steps)?, self.longest_launch.lock());
            *longest = time.max(*longest);
            Ok(time)
        })?;
        Ok(())
    }

    fn keys_of(&self, pairs: &[Pair<'_>], stop: &Stop) -> Result<Vec<u64>> {
        let parameters = parameters(pairs[0].setting());
        let mut states: Vec<D::State> = pairs.par_iter().map(start::<D>).collect();
        let mut wave = self.wave(self.shape(pairs[0].setting()), &mut states)?;
        let mut tasks = D::tasks(parameters.numbers).peekable();
        while let Some(task) = tasks.next() {
            self.complete(&mut wave, task, stop)?;
            states = wave.states.read(pairs.len())?;
            if tasks.peek().is_some() {
                for (state, pair) in states.iter_mut().zip(pairs) {
                    D::between(parameters, task, &password_of::<D>(pair), state);
                }
                wave.states.write(&states)?;
            }
        }
        drop(wave);
        Ok(states.par_iter().map(|state| key::<D>(parameters, state)).collect())
    }
}

impl<D: OnGpu> Tunable for TaskKernel<D> {
    const TRIAL_WIDTHS: usize = 1;

    fn trial(_: Kdf) -> Kdf {
        let mut usual = D::KIND.at(D::SCALE.usual);
        usual.parameters.numbers = D::TRIAL.unwrap_or(usual.parameters.numbers);
        usual.into()
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        D::KNOBS
    }

    fn program(_: Kdf, device: &Info, tuning: &Tuning) -> Source {
        // A CPU's driver takes minutes over long unrolled loops.
        let source = Source::default()
            .define("UNROLL_ON_CARDS", if device.is_card { "UNROLL" } else { "ROLLED" })
            .code(include_str!("launch.h"));
        D::program(source, device, tuning)
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let [kernel] = gpu.kernels(&Self::program(family, &gpu.info, tuning), ["run"])?;
        Ok(Self {
            gpu: gpu.clone(),
            kernel,
            tuning: tuning.clone(),
            paces: Mutex::default(),
            longest_launch: Mutex::default(),
            design: PhantomData,
        })
    }

    fn width(&self, setting: &Setting) -> usize {
        let shape = self.shape(setting);
        let groups = self.gpu.info.units * if self.gpu.info.is_card { shape.per_unit } else { 1 };
        shape.hashes * groups.min(self.gpu.capacity(shape.slot_bytes()))
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        in_waves(batch, &|setting| self.width(setting), &|wave| self.keys_of(wave, stop))
    }

    fn usage(&self) -> Option<Usage> {
        self.kernel.usage.clone()
    }

    /// A launch of no steps does just what splitting adds: it starts, loads, saves and ends.
    fn launches(&self, setting: &Setting) -> Result<Option<Launches>> {
        let mut states = vec![D::State::zeroed(); self.width(setting)];
        let mut wave = self.wave(self.shape(setting), &mut states)?;
        let task = D::tasks(parameters(setting).numbers).last().unwrap_or_default();
        let empty = wave.launch(task, 1..1)?.min(wave.launch(task, 1..1)?);
        let full = *self.longest_launch.lock();
        Ok(Some(Launches {
            groups: wave.groups,
            threads_per_group: wave.shape.threads,
            milliseconds: 1e3 * full.as_secs_f64(),
            splitting_share: empty.div_duration_f64(full),
        }))
    }
}
