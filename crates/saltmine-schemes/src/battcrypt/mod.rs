//! battcrypt, version 0: Blowfish in CBC mode over blocks of 2 KiB, chosen by what they hold.

mod fast;
mod reference;

use crate::finalist::upgrades::{Upgraded, first_key, loops, next_key, sha512};
use crate::finalist::{Design, Numbers, Parameters};
use crate::{About, Cost, CostScale};
use std::ops::RangeInclusive;

const BLOCK_BYTES: usize = 2048;
/// As much of the key as Blowfish takes.
const KEY_BYTES: usize = 56;

type Block = [u8; BLOCK_BYTES];

pub struct Battcrypt;

fn blocks(m: u32) -> usize {
    4 << m
}

fn first_block(key: &[u8; 64]) -> Block {
    let hashes: [[u8; 64]; 32] = std::array::from_fn(|i| sha512(&[&(i as u64).to_be_bytes(), key]));
    bytemuck::cast(hashes)
}

impl Design for Battcrypt {
    const ABOUT: &About = &About {
        name: "battcrypt",
        summary: "a research design",
        prefixes: &["$battcrypt$"],
        significant_bytes: None,
        costs: Some(CostScale { range: 0..=25, usual: 7 }),
    };
    const VERSION: &str = "v=0$";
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

/// In Blowfish's words.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct State {
    working: [u32; BLOCK_BYTES / 4],
    key: [u32; 16],
}

impl State {
    fn swapped(&self) -> Self {
        Self { working: self.working.map(u32::from_be), key: self.key.map(u32::from_be) }
    }
}

impl Upgraded for Battcrypt {
    type State = State;

    fn state_of(key: [u8; 64]) -> State {
        State { working: bytemuck::cast(first_block(&key)), key: bytemuck::cast(key) }.swapped()
    }

    fn key_after(parameters: Parameters, state: &State) -> [u8; 64] {
        let State { working, key } = state.swapped();
        next_key(parameters, bytemuck::bytes_of(&working), &bytemuck::cast(key))
    }
}
