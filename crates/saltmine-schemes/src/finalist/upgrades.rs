//! What battcrypt and Parallel share: a key of 64 bytes, which each upgrade replaces.

use super::{Design, Numbers, Parameters, Staged, Task};
use sha2::{Digest, Sha512};

/// The 1, 2, 3, 4, 6, 8, 12, … by which both count their loops.
pub fn loops(cost: u32) -> u64 {
    if cost == 0 { 1 } else { (3 - u64::from(cost % 2)).saturating_mul(1 << ((cost - 1) / 2)) }
}

pub fn sha512(parts: &[&[u8]]) -> [u8; 64] {
    parts.iter().fold(Sha512::new(), Digest::chain_update).finalize().into()
}

pub fn first_key(password: &[u8], salt: &[u8]) -> [u8; 64] {
    sha512(&[&sha512(&[salt]), password])
}

pub fn next_key(parameters: Parameters, result: &[u8], key: &[u8; 64]) -> [u8; 64] {
    parameters.cut(sha512(&[&sha512(&[result, key])]))
}

/// A design whose second cost counts its upgrades, each of which is a task for the device.
pub trait Upgraded: Design {
    type State: bytemuck::Pod + Send + Sync;

    fn state_of(key: [u8; 64]) -> Self::State;
    fn key_after(parameters: Parameters, state: &Self::State) -> [u8; 64];
}

impl<D: Upgraded> Staged for D {
    type State = <D as Upgraded>::State;

    fn start(_: Parameters, password: &[u8], salt: &[u8]) -> Self::State {
        D::state_of(first_key(password, salt))
    }

    fn tasks(numbers: Numbers) -> impl Iterator<Item = Task> {
        (0..loops(numbers[1])).map(move |_| numbers)
    }

    fn between(parameters: Parameters, _: Task, _: &[u8], state: &mut Self::State) {
        *state = D::state_of(D::key_after(parameters, state));
    }

    fn finish(parameters: Parameters, state: &Self::State) -> Vec<u8> {
        D::key_after(parameters, state).into()
    }
}
