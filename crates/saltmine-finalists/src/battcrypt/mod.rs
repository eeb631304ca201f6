//! The host's part of battcrypt's fast paths.

mod fast;

use crate::family::upgrades::Upgraded;
use saltmine_core::kdf::finalist::Parameters;
use saltmine_core::kdf::finalist::battcrypt::{
    BLOCK_BYTES, Battcrypt, KEY_BYTES, blocks, first_block,
};
use saltmine_core::kdf::finalist::upgrades::next_key;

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
