//! The search for every scheme that rests on PBKDF2-HMAC, as in RFC 8018. Only the derived key's
//! first block is computed, and a [`Recipe`] says what follows it.

mod cpu;
mod gpu;

pub use cpu::on_cpu;

use crate::primitives::BlockHash;
use crate::search::{Searcher, Tunable, key_of, tuned};
use crate::{Cost, Scheme, Setting};
use saltmine_devices::Result;
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use std::sync::Arc;

/// Kernels take a salt as they take a password.
const MAX_SALT: usize = crate::MAX_PASSWORD;

/// A scheme whose first parameter is PBKDF2's number of iterations.
pub trait Recipe: Scheme + 'static {
    type Hash: BlockHash;

    /// The [key](key_of) of the digest, from the derived key's first block.
    fn key(derived: &[u8]) -> u64 {
        key_of(derived)
    }

    /// Its twin for kernels, which may use `hmac.h` and `text.h`.
    const KEY_SOURCE: &str = "INLINE u64 final_key(word *derived) { return key_of(derived); }";
}

pub fn on_gpu<R: Recipe>(recipe: &'static R, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    tuned::<gpu::Search<R>>(recipe, gpu)
}

pub fn programs<R: Recipe>(recipe: &R, device: &Info) -> Vec<(&'static str, Source)> {
    vec![("split", gpu::Search::program(recipe, device, &Tuning::default()))]
}

pub fn iterations(setting: &Setting) -> u32 {
    setting.parameters[0]
}

pub fn read_iterations(text: &str) -> std::result::Result<u32, String> {
    let iterations = text.parse().ok().filter(|&iterations| iterations > 0);
    iterations.ok_or_else(|| "the iterations are not a number from 1 to 2^32 - 1".into())
}

pub fn checked_salt(salt: Vec<u8>) -> std::result::Result<Vec<u8>, String> {
    let salt = Some(salt).filter(|salt| salt.len() <= MAX_SALT);
    salt.ok_or_else(|| format!("the salt is longer than {MAX_SALT} bytes"))
}

pub fn cost<H: BlockHash>(setting: &Setting) -> Cost {
    let iteration_seconds = 3e-9 * H::BLOCK_BYTES as f64;
    Cost { seconds: (f64::from(iterations(setting)) + 4.0) * iteration_seconds, memory: 0 }
}
