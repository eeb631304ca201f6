//! The finalists on the CPU.

use super::{Parameters, Staged, Task, key, password_of, start};
use crate::Setting;
use crate::search::{Batch, Hit, Pair, Searcher, in_waves, interleave_within};
use saltmine_devices::{Cpu, Result, Scratch, Stop};
use saltmine_lanes::{Row, RowJob, Simd, Vector};
use std::marker::PhantomData;

/// How a core takes several hashes at once.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// Up to so many by turns, as the `N` of [`OnCore::run`].
    Interleaved(usize),
    /// One in each lane of [`Row::Wide`]. A hash on its own has memory for one lane.
    InLanes,
}

/// The memory of all hashes of a wave.
pub type Memory = [u64];

pub trait OnCore: Staged {
    const PACKING: Packing;

    fn run<R: Row, const N: usize>(
        task: Task,
        states: &mut [Self::State],
        memory: &mut Memory,
        stop: &Stop,
    ) -> Result<()>;
}

pub struct Search<D> {
    simd: Simd,
    /// The most hashes of a wave.
    most: usize,
    share: u64,
    design: PhantomData<fn() -> D>,
}

impl<D: OnCore> Search<D> {
    pub fn new(cpu: &Cpu) -> Self {
        let sample = Sample::<D>(PhantomData);
        let simd = cpu.fastest_rows(&sample);
        Self { simd, most: simd.run_rows(&sample), share: cpu.memory_share(), design: PhantomData }
    }

    fn keys_of(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u64>> {
        let parameters = Parameters::of(wave[0].setting());
        let mut states: Vec<D::State> = wave.iter().map(start::<D>).collect();
        let is_padded = D::PACKING == Packing::InLanes && wave.len() > 1;
        let mut scratch = scratch::<D>(parameters, if is_padded { self.most } else { wave.len() })?;
        let mut tasks = D::tasks(parameters.numbers).peekable();
        while let Some(task) = tasks.next() {
            let job = Run::<D> { task, states: &mut states, memory: scratch.values(), stop };
            self.simd.at_most(wave.len()).run_rows(job)?;
            if tasks.peek().is_some() {
                for (state, pair) in states.iter_mut().zip(wave) {
                    D::between(parameters, task, &password_of::<D>(pair), state);
                }
            }
        }
        Ok(states.iter().map(|state| key::<D>(parameters, state)).collect())
    }
}

fn scratch<D: OnCore>(parameters: Parameters, hashes: usize) -> Result<Scratch> {
    Scratch::new(hashes * D::cost(parameters.numbers).memory as usize)
}

impl<D: OnCore> Searcher for Search<D> {
    fn width(&self, setting: &Setting) -> usize {
        let cost = D::cost(Parameters::of(setting).numbers);
        let fitting = interleave_within(self.share, cost, self.most);
        if D::PACKING == Packing::InLanes && fitting < self.most { 1 } else { fitting }
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        in_waves(batch, |setting| self.width(setting), |wave| self.keys_of(wave, stop))
    }

    fn variant(&self) -> String {
        self.simd.to_string()
    }
}

struct Run<'a, D: OnCore> {
    task: Task,
    states: &'a mut [D::State],
    memory: &'a mut Memory,
    stop: &'a Stop,
}

impl<D: OnCore> RowJob for Run<'_, D> {
    type Output = Result<()>;
    const MAX_INTERLEAVE: usize =
        if let Packing::Interleaved(most) = D::PACKING { most } else { 1 };

    fn run<R: Row, const N: usize>(self) -> Result<()> {
        D::run::<R, N>(self.task, self.states, self.memory, self.stop)
    }
}

/// A full wave of the cheapest hashes, to time a variant by. Returns their number.
struct Sample<D>(PhantomData<D>);

impl<D: OnCore> RowJob for &Sample<D> {
    type Output = usize;
    const MAX_INTERLEAVE: usize = Run::<D>::MAX_INTERLEAVE;

    fn run<R: Row, const N: usize>(self) -> usize {
        let parameters =
            Parameters { numbers: D::numbers(D::ABOUT.least_cost()), digest_bytes: 32 };
        let hashes = if D::PACKING == Packing::InLanes { R::Wide::LANES } else { N };
        let mut states = vec![D::start(parameters, b"", b""); hashes];
        // Without even this much memory, the search will say so.
        let _ = scratch::<D>(parameters, hashes).and_then(|mut scratch| {
            D::tasks(parameters.numbers).try_for_each(|task| {
                D::run::<R, N>(task, &mut states, scratch.values(), &Stop::default())
            })
        });
        hashes
    }
}
