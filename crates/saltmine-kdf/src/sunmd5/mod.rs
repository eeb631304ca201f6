//! SunMD5. A round with the speech has 25 blocks, and any other one.

mod cpu;
mod gpu;

use saltmine_core::kdf::sunmd5::SunMd5;
use saltmine_search::FastPath;
use saltmine_search::gpu::tuned_path;

/// The kernels of a `family`.
pub fn fast_path(family: SunMd5) -> Box<dyn FastPath> {
    tuned_path::<gpu::SplitKernels>(family, "split", |_, cpu| cpu::searcher(cpu))
}
