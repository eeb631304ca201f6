//! Argon2d, Argon2i and Argon2id.

mod block;
mod cpu;
mod gpu;
mod indexing;
mod outer;

use saltmine_core::kdf::argon2::Argon2;
use saltmine_search::FastPath;
use saltmine_search::gpu::tuned_path;

/// The kernels of a `family`.
pub fn fast_path(family: Argon2) -> Box<dyn FastPath> {
    tuned_path::<gpu::FillKernel>(family, "fill", |_, cpu| cpu::searcher(cpu))
}
