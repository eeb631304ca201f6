//! The search for every scheme that encrypts a fixed block with DES, keyed by the password. A
//! setting's first parameter is crypt's salt.

mod cpu;
mod gpu;

pub use cpu::on_cpu;

use crate::Scheme;
use crate::primitives::des::{self, tables};
use crate::search::{Searcher, Tunable, tuned};
use saltmine_devices::Result;
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use std::sync::Arc;

/// For each bit of the digest read as a little-endian number, the bit of the last block that the
/// final permutation puts there.
const DIGEST_BITS: [u8; 64] = {
    let mut bits = [0; 64];
    let mut i = 0;
    while i < 64 {
        bits[i] = des::inverse(tables::INITIAL_PERMUTATION)[i ^ 7] as u8;
        i += 1;
    }
    bits
};

/// A scheme whose digest begins with what its cipher gives.
pub trait Recipe: Scheme + 'static {
    const CIPHER: &Cipher;
}

/// What tells such schemes apart.
pub struct Cipher {
    /// The key schedule, as bits of the password read as a little-endian number.
    schedule: [[u8; 48]; 16],
    encryptions: usize,
    /// The first block after the initial permutation, its first bit lowest.
    first_block: u64,
}

impl Cipher {
    /// The key's 56 bits come from 7 whole bytes, or from the low bits of 8.
    pub const fn new(key_bytes: u8, encryptions: usize, plaintext: [u8; 8]) -> Self {
        let (mut schedule, bits_a_byte) = (tables::KEY_SCHEDULE, 56 / key_bytes);
        let mut i = 0;
        while i < 16 * 48 {
            let with_parity = schedule[i / 48][i % 48] - 1;
            let bit = with_parity - with_parity / 8;
            schedule[i / 48][i % 48] = bit / bits_a_byte * 8 + bits_a_byte - 1 - bit % bits_a_byte;
            i += 1;
        }
        let (mut first_block, mut i) = (0, 0);
        while i < 64 {
            first_block |= (u64::from_le_bytes(plaintext) >> i & 1) << DIGEST_BITS[i];
            i += 1;
        }
        Self { schedule, encryptions, first_block }
    }
}

pub fn on_gpu<R: Recipe>(recipe: &'static R, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    tuned::<gpu::Search<R>>(recipe, gpu)
}

pub fn programs<R: Recipe>(recipe: &R, device: &Info) -> Vec<(&'static str, Source)> {
    vec![("general", gpu::Search::program(recipe, device, &Tuning::default()))]
}
