//! The host's part of Lyra2's fast paths.

mod fast;

use crate::family::Staged;
use saltmine_core::kdf::finalist::Parameters;
use saltmine_core::kdf::finalist::lyra2::{Lyra2, Sponge, revisited_rows};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct State {
    /// In the end it has taken in the last cell, and awaits its permutation.
    sponge: [u64; 16],
    /// Where the kernel is among the rows.
    visits: [u32; 8],
}

impl<const MULTIPLIES: bool> Staged for Lyra2<MULTIPLIES> {
    type State = State;

    fn start(parameters: Parameters, password: &[u8], salt: &[u8]) -> State {
        let sponge = Sponge::<MULTIPLIES>::new(parameters, password, salt);
        State { sponge: sponge.0.map(|word| word.0), visits: [0; 8] }
    }

    fn finish(_: Parameters, state: &State) -> Vec<u8> {
        Sponge::<MULTIPLIES>(state.sponge.map(std::num::Wrapping)).squeeze(8)
    }
}
