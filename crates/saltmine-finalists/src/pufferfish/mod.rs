//! The host's part of Pufferfish's fast paths.

mod fast;

use crate::family::Staged;
use saltmine_core::kdf::finalist::Parameters;
use saltmine_core::kdf::finalist::pufferfish::{
    ENCRYPTIONS, Pufferfish, Text, box_words, expansions, first_link, first_subkeys, first_text,
    key_of, output,
};
use saltmine_core::kdf::finalist::{Numbers, Task};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct State {
    /// The chain's latest HMAC, in SHA-512's words.
    link: [u64; 8],
    key: [u64; 8],
    subkeys: [u64; 18],
    /// The running block of an expansion.
    block: [u64; 2],
    text: Text,
}

/// The last number of a task: the chain comes first, and the expansions once the key is known.
const CHAIN: u32 = 0;
const EXPAND: u32 = 1;

impl Staged for Pufferfish {
    type State = State;

    fn start(_: Parameters, password: &[u8], salt: &[u8]) -> State {
        let link = bytemuck::cast::<_, [u64; 8]>(first_link(password, salt)).map(u64::from_be);
        State { link, key: [0; 8], subkeys: first_subkeys(), block: [0; 2], text: first_text() }
    }

    fn tasks([t, m, _]: Numbers) -> impl Iterator<Item = Task> {
        [[t, m, CHAIN], [t, m, EXPAND]].into_iter()
    }

    fn between(_: Parameters, _: Task, password: &[u8], state: &mut State) {
        state.key = key_of(state.link[0].swap_bytes(), password);
    }

    fn finish(_: Parameters, state: &State) -> Vec<u8> {
        output(&state.key, state.text).into()
    }
}
