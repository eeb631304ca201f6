//! The host's part of Catena's fast paths.

mod fast;

use crate::family::Staged;
use saltmine_core::kdf::finalist::Parameters;
use saltmine_core::kdf::finalist::catena::{
    Catena, Cell, Picker, after, flaps, salt_layer_cells, tagged,
};
use saltmine_core::kdf::finalist::{Numbers, Task};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct State {
    /// The latest cell, and the one before it.
    cells: [Cell; 2],
    seed: Picker,
    /// Where the kernel is in the salt layer.
    picker: Picker,
}

impl State {
    fn new(x: Cell, seed: Picker) -> Self {
        Self { cells: [0, 1].map(|tag| tagged(tag, x)), seed, picker: seed }
    }
}

impl<const IS_BUTTERFLY: bool> Staged for Catena<IS_BUTTERFLY> {
    type State = State;

    fn start(parameters: Parameters, password: &[u8], salt: &[u8]) -> State {
        State::new(Self::first_hash(parameters, password, salt), Picker::new(salt))
    }

    fn tasks(numbers: Numbers) -> impl Iterator<Item = Task> {
        flaps(numbers)
    }

    fn between(parameters: Parameters, done: Task, _: &[u8], state: &mut State) {
        *state = State::new(after(parameters, done, state.cells[0]), state.seed);
    }

    fn finish(parameters: Parameters, state: &State) -> Vec<u8> {
        bytemuck::bytes_of(&tagged(parameters.numbers[2], state.cells[0])).into()
    }
}
