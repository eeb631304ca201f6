//! The host's part of POMELO's fast paths.

mod fast;

use crate::family::Staged;
use saltmine_core::kdf::finalist::Parameters;
use saltmine_core::kdf::finalist::pomelo::{
    Element, FIRST_RANDOM, Pomelo, REACH, elements, input, next_random, output,
};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct State {
    /// The first elements of memory, and in the end the last.
    ends: [Element; REACH],
    random: u64,
    padding: u64,
}

impl Staged for Pomelo {
    type State = State;

    fn start(parameters: Parameters, password: &[u8], salt: &[u8]) -> State {
        State {
            ends: input(parameters.digest_bytes, password, salt),
            random: FIRST_RANDOM,
            padding: 0,
        }
    }

    fn finish(parameters: Parameters, state: &State) -> Vec<u8> {
        output(parameters.digest_bytes, &state.ends)
    }
}
