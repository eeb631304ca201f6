//! Argon2d, Argon2i and Argon2id.

mod block;
mod cpu;
mod gpu;
mod indexing;
mod outer;

use saltmine_core::kdf::argon2::Argon2;
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result};
use saltmine_search::gpu::{Tunable, tuned};
use saltmine_search::{FastPath, Searcher};
use std::sync::Arc;

/// The kernels of a `family`.
pub fn fast_path(family: Argon2) -> Box<dyn FastPath> {
    Box::new(Filling(family))
}

struct Filling(Argon2);

impl FastPath for Filling {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        cpu::searcher(cpu)
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        tuned::<gpu::FillKernel>(self.0.into(), gpu)
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![("fill", gpu::FillKernel::program(self.0.into(), device, &Tuning::default()))]
    }
}
