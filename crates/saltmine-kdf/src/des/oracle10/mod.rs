//! Oracle's hash up to 10g, in bitslice form. Each block of a message is transposed on its own.

mod cpu;
mod gpu;

use saltmine_core::kdf::des::tables::KEY_SCHEDULE;
use saltmine_core::kdf::oracle10::Oracle10;
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result};
use saltmine_search::gpu::{Tunable, tuned};
use saltmine_search::{FastPath, Searcher, with_characters_on_host};
use std::sync::Arc;

/// The key schedule, as bits of the key read as a little-endian number.
const SCHEDULE: [[u8; 48]; 16] = {
    let (mut schedule, mut i) = (KEY_SCHEDULE, 0);
    while i < 16 * 48 {
        schedule[i / 48][i % 48] = (schedule[i / 48][i % 48] - 1) ^ 7;
        i += 1;
    }
    schedule
};

/// Its kernels.
pub fn fast_path() -> Box<dyn FastPath> {
    Box::new(Chaining)
}

struct Chaining;

impl FastPath for Chaining {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        with_characters_on_host(cpu::searcher(cpu), |_| false)
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        Ok(with_characters_on_host(tuned::<gpu::ChainKernel>(Oracle10.into(), gpu)?, |_| false))
    }

    fn variants(&self, device: &Info) -> Vec<Source> {
        saltmine_search::gpu::variants::<gpu::ChainKernel>(Oracle10.into(), device)
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![("search", gpu::ChainKernel::program(Oracle10.into(), device, &Tuning::default()))]
    }
}
