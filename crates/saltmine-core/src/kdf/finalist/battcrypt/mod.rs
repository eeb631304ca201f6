//! battcrypt, version 0: Blowfish in CBC mode over blocks of 2 KiB, chosen by what they hold.

mod reference;

use super::upgrades::{first_key, loops, next_key, sha512};
use super::{Design, Kind, Numbers, Parameters};
use crate::{Cost, CostScale};
use std::ops::RangeInclusive;

/// The bytes of a block.
pub const BLOCK_BYTES: usize = 2048;
/// As much of the key as Blowfish takes.
pub const KEY_BYTES: usize = 56;

/// A block of its memory.
pub type Block = [u8; BLOCK_BYTES];

/// The design.
pub struct Battcrypt;

/// How many blocks the memory has.
pub fn blocks(m: u32) -> usize {
    4 << m
}

/// The working block before any pass.
pub fn first_block(key: &[u8; 64]) -> Block {
    let hashes: [[u8; 64]; 32] = std::array::from_fn(|i| sha512(&[&(i as u64).to_be_bytes(), key]));
    bytemuck::cast(hashes)
}

impl Design for Battcrypt {
    const KIND: Kind = Kind::Battcrypt;
    const SCALE: CostScale = CostScale { range: 0..=25, usual: 7 };
    const COSTS: &[(&str, RangeInclusive<u32>)] = &[("t", 0..=62), ("u", 0..=63), ("m", 0..=50)];
    const MAX_DIGEST: usize = 64;

    fn numbers(m: u32) -> Numbers {
        [1, 0, m]
    }

    fn cost([t, upgrades, m]: Numbers) -> Cost {
        let encrypted = blocks(m) as f64 * (1 + loops(t + 1)) as f64 + 5.0;
        let seconds = encrypted * loops(upgrades) as f64 * 10e-6;
        Cost { seconds, memory: (blocks(m) * BLOCK_BYTES) as u64 }
    }

    fn reference(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let ([t, upgrades, m], mut key) = (parameters.numbers, first_key(password, salt));
        for _ in 0..loops(upgrades) {
            key = next_key(parameters, &reference::last_block(t, m, &key), &key);
        }
        key[..parameters.digest_bytes].into()
    }
}
