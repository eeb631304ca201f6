//! Fast paths in which the host does the few hashes at both ends, and a device the costly middle.

mod cpu;
mod gpu;
pub mod quads;
pub mod upgrades;

pub use cpu::{Memory, OnCore, Packing};
pub use gpu::{OnGpu, Shape};

use saltmine_core::kdf::finalist::{Design, Finalist, Numbers, Parameters, Task};
use saltmine_core::{Derivation, Pair, Setting, key_of};
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result};
use saltmine_search::gpu::{Tunable, tuned};
use saltmine_search::{FastPath, Searcher};
use std::marker::PhantomData;
use std::sync::Arc;

/// The host's part of the fast paths. A hash keeps its memory from one task to the next.
pub trait Staged: Design {
    /// What passes between host and device. The kernel has the same structure.
    type State: bytemuck::Pod + Send + Sync;

    fn start(parameters: Parameters, password: &[u8], salt: &[u8]) -> Self::State;

    fn tasks(numbers: Numbers) -> impl Iterator<Item = Task> {
        std::iter::once(numbers)
    }

    /// Makes ready for the task that follows `done`.
    fn between(_: Parameters, _done: Task, _password: &[u8], _: &mut Self::State) {}

    /// The digest, or at least 8 bytes of it.
    fn finish(parameters: Parameters, state: &Self::State) -> Vec<u8>;
}

fn password_of<D: Design>(pair: &Pair<'_>) -> Vec<u8> {
    pair.password().take(D::SIGNIFICANT_BYTES.unwrap_or(usize::MAX)).collect()
}

fn start<D: Staged>(pair: &Pair<'_>) -> D::State {
    D::start(parameters(pair.setting()), &password_of::<D>(pair), &pair.setting().salt)
}

fn key<D: Staged>(parameters: Parameters, state: &D::State) -> u64 {
    key_of(&D::finish(parameters, state)[..parameters.digest_bytes.min(8)])
}

fn parameters(setting: &Setting) -> Parameters {
    Finalist::of(setting.kdf).parameters
}

pub fn staged<D: OnCore + OnGpu>() -> Box<dyn FastPath> {
    Box::new(Stages::<D>(PhantomData))
}

struct Stages<D>(PhantomData<D>);

impl<D: OnCore + OnGpu> FastPath for Stages<D> {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        cpu::searcher::<D>(cpu)
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        tuned::<gpu::TaskKernel<D>>(D::KIND.at(D::SCALE.usual).cheapest(), gpu)
    }

    fn variants(&self, device: &Info) -> Vec<Source> {
        saltmine_search::gpu::variants::<gpu::TaskKernel<D>>(
            D::KIND.at(D::SCALE.usual).cheapest(),
            device,
        )
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![(
            "run",
            gpu::TaskKernel::<D>::program(
                D::KIND.at(D::SCALE.usual).cheapest(),
                device,
                &Tuning::default(),
            ),
        )]
    }
}
