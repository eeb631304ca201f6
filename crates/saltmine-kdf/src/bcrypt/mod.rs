//! bcrypt.

mod cpu;
mod gpu;
mod shifts;

use saltmine_core::Pair;
use saltmine_core::kdf::bcrypt::{Bcrypt, Key};
use saltmine_search::FastPath;
use saltmine_search::gpu::tuned_path;

/// The kernels of a `family`.
pub fn fast_path(family: Bcrypt) -> Box<dyn FastPath> {
    tuned_path::<gpu::BcryptKernel>(family, "search", |_, cpu| cpu::searcher(cpu))
}

/// One hash, as the fast paths take it. `search.h` has the same structure.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Input {
    key: [u32; 18],
    guard: u32,
    salt: [u32; 4],
}

impl Input {
    fn of(pair: &Pair<'_>) -> Self {
        let password: Vec<u8> = pair.password().collect();
        let key = Key::new(&password, Bcrypt::of(pair.setting().kdf).variant);
        let salt =
            std::array::from_fn(|i| u32::from_be_bytes(pair.setting().salt.as_chunks().0[i]));
        Self { key: key.words, guard: key.guard, salt }
    }
}

/// The first block of "OrpheanBeholderScryDoubt". It alone gives the digest's first 8 bytes.
const FIRST_BLOCK: [u32; 2] = [u32::from_be_bytes(*b"Orph"), u32::from_be_bytes(*b"eanB")];

fn key_of_block([left, right]: [u32; 2]) -> u64 {
    (u64::from(left) << 32 | u64::from(right)).swap_bytes()
}
