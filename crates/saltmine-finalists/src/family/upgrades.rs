//! The stages of battcrypt and Parallel.

use super::Staged;
use saltmine_core::kdf::finalist::upgrades::{first_key, loops};
use saltmine_core::kdf::finalist::{Design, Numbers, Parameters, Task};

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
