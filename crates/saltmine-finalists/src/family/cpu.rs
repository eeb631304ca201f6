//! The finalists on the CPU.

use super::{Parameters, Staged, Task, key, parameters, password_of, start};
use saltmine_core::{Pair, Setting};
use saltmine_devices::{Cpu, Result, Scratch, Stop, TimedRows};
use saltmine_lanes::{Interleave, Row, RowJob, Simd, Vector};
use saltmine_search::{Searcher, interleave_within, on_cpu_in_waves};

/// How a core takes several hashes at once.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// Up to so many by turns, as the `N` of [`OnCore::run`].
    Interleaved(Interleave),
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

pub fn searcher<D: OnCore>(cpu: &Cpu) -> Box<dyn Searcher> {
    let ((simd, most), share) = (cpu.fastest_rows::<Run<'_, D>>(), cpu.memory_share());
    let width = move |setting: &Setting| {
        let fitting = interleave_within(share, setting.kdf.cost(), most);
        if D::PACKING == Packing::InLanes && fitting < most { 1 } else { fitting }
    };
    on_cpu_in_waves(simd, width, move |wave, stop| keys_of::<D>(simd, most, wave, stop))
}

/// A full wave has `most` hashes.
fn keys_of<D: OnCore>(simd: Simd, most: usize, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u64>> {
    let parameters = parameters(wave[0].setting());
    let mut states: Vec<D::State> = wave.iter().map(start::<D>).collect();
    let is_padded = D::PACKING == Packing::InLanes && wave.len() > 1;
    let mut scratch = scratch::<D>(parameters, if is_padded { most } else { wave.len() })?;
    let mut tasks = D::tasks(parameters.numbers).peekable();
    while let Some(task) = tasks.next() {
        let job = Run::<D> { task, states: &mut states, memory: scratch.values(), stop };
        simd.at_most(wave.len()).run_rows(job)?;
        if tasks.peek().is_some() {
            for (state, pair) in states.iter_mut().zip(wave) {
                D::between(parameters, task, &password_of::<D>(pair), state);
            }
        }
    }
    Ok(states.iter().map(|state| key::<D>(parameters, state)).collect())
}

fn scratch<D: OnCore>(parameters: Parameters, hashes: usize) -> Result<Scratch> {
    Scratch::new(hashes * D::cost(parameters.numbers).memory as usize)
}

struct Run<'a, D: OnCore> {
    task: Task,
    states: &'a mut [D::State],
    memory: &'a mut Memory,
    stop: &'a Stop,
}

impl<D: OnCore> RowJob for Run<'_, D> {
    type Output = Result<()>;
    const MOST_HASHES: Interleave =
        if let Packing::Interleaved(most) = D::PACKING { most } else { Interleave::always(1) };

    fn run<R: Row, const N: usize>(self) -> Result<()> {
        D::run::<R, N>(self.task, self.states, self.memory, self.stop)
    }
}

impl<D: OnCore> TimedRows for Run<'_, D> {
    fn sample<R: Row, const N: usize>() -> usize {
        let parameters = D::KIND.at(*D::SCALE.range.start()).parameters;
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
