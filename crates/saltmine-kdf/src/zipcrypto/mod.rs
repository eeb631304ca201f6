//! The check bytes of ZIP's traditional cipher.

mod cpu;
mod gpu;

use saltmine_core::kdf::zipcrypto::ZipCrypto;
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result};
use saltmine_search::gpu::{Tunable, tuned};
use saltmine_search::{FastPath, Searcher};
use std::sync::Arc;

/// The kernels of a `family`.
pub fn fast_path(family: ZipCrypto) -> Box<dyn FastPath> {
    Box::new(Checking(family))
}

struct Checking(ZipCrypto);

impl FastPath for Checking {
    fn on_cpu(&self, _: &Cpu) -> Box<dyn Searcher> {
        cpu::searcher()
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        tuned::<gpu::CheckKernel>(self.0.into(), gpu)
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![("search", gpu::CheckKernel::program(self.0.into(), device, &Tuning::default()))]
    }
}
