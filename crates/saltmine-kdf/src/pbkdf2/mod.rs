//! PBKDF2-HMAC. Only one block of the derived key is computed.

mod cpu;
mod gpu;

use saltmine_core::Setting;
use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::pbkdf2::Pbkdf2;
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result};
use saltmine_digests::{BlockHash, Sha1, Sha256, Sha512};
use saltmine_search::gpu::{Tunable, tuned};
use saltmine_search::{FastPath, Searcher};
use std::marker::PhantomData;
use std::sync::Arc;

/// The kernels of a `family`.
pub fn fast_path(family: Pbkdf2) -> Box<dyn FastPath> {
    match family.function {
        Function::Sha1 => Box::new(Iterating::<Sha1>(family, PhantomData)),
        Function::Sha256 => Box::new(Iterating::<Sha256>(family, PhantomData)),
        Function::Sha512 => Box::new(Iterating::<Sha512>(family, PhantomData)),
        _ => Box::new(saltmine_search::ByReference),
    }
}

struct Iterating<H>(Pbkdf2, PhantomData<H>);

impl<H: BlockHash> FastPath for Iterating<H> {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        cpu::searcher::<H>(cpu)
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        tuned::<gpu::SplitKernels<H>>(self.0.into(), gpu)
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![("split", gpu::SplitKernels::<H>::program(self.0.into(), device, &Tuning::default()))]
    }
}

fn iterations(setting: &Setting) -> u32 {
    Pbkdf2::of(setting.kdf).rounds
}
