//! SunMD5. A round with the speech has 25 blocks, and any other one.

mod cpu;
mod gpu;

use saltmine_core::kdf::sunmd5::SunMd5;
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result};
use saltmine_search::gpu::{Tunable, tuned};
use saltmine_search::{FastPath, Searcher};
use std::sync::Arc;

/// The kernels of a `family`.
pub fn fast_path(family: SunMd5) -> Box<dyn FastPath> {
    Box::new(Tossing(family))
}

struct Tossing(SunMd5);

impl FastPath for Tossing {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        cpu::searcher(cpu)
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        tuned::<gpu::SplitKernels>(self.0.into(), gpu)
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![("split", gpu::SplitKernels::program(self.0.into(), device, &Tuning::default()))]
    }
}
