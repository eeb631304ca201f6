//! The host's part of Parallel's fast paths.

mod fast;

use crate::family::upgrades::Upgraded;
use saltmine_core::kdf::finalist::Parameters;
use saltmine_core::kdf::finalist::parallel::{Parallel, hashes};
use saltmine_core::kdf::finalist::upgrades::next_key;

/// In SHA-512's words.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct State {
    key: [u64; 8],
    sum: [u64; 8],
}

impl Upgraded for Parallel {
    type State = State;

    fn state_of(key: [u8; 64]) -> State {
        State { key: bytemuck::cast::<_, [u64; 8]>(key).map(u64::from_be), sum: [0; 8] }
    }

    fn key_after(parameters: Parameters, state: &State) -> [u8; 64] {
        let [sum, key]: [[u8; 64]; 2] =
            [state.sum, state.key].map(|words| bytemuck::cast(words.map(u64::to_be)));
        next_key(parameters, &sum, &key)
    }
}
