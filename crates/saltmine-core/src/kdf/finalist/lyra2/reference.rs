//! Lyra2, plainly.

use super::{CELL_WORDS, Sponge, revisited_rows};
use crate::kdf::finalist::Parameters;
use std::array::from_fn;
use std::num::Wrapping;

type Cell = [Wrapping<u64>; CELL_WORDS];

/// Takes in the sum of `cells`, does one round, and returns what the sponge then shows.
fn duplex<const MULTIPLIES: bool>(sponge: &mut Sponge<MULTIPLIES>, cells: &[Cell]) -> Cell {
    sponge.take_in((0..CELL_WORDS).map(|i| cells.iter().map(|cell| cell[i]).sum()));
    sponge.permute(1);
    from_fn(|i| sponge.0[i])
}

/// `cell` XOR `random`, which is first rotated by so many words.
fn masked(cell: Cell, random: Cell, rotation: usize) -> Cell {
    from_fn(|i| cell[i] ^ random[(i + rotation) % CELL_WORDS])
}

pub fn hash<const MULTIPLIES: bool>(
    parameters: Parameters,
    password: &[u8],
    salt: &[u8],
) -> Vec<u8> {
    let [t, rows, columns] = parameters.numbers.map(|number| number as usize);
    let mut sponge = Sponge::<MULTIPLIES>::new(parameters, password, salt);
    let mut matrix = vec![Cell::default(); rows * columns];
    let at = |row: usize, column: usize| row * columns + column;

    // The setup writes each row backwards.
    for column in (0..columns).rev() {
        matrix[at(0, column)] = from_fn(|i| sponge.0[i]);
        sponge.permute(1);
    }
    for row in 1..3 {
        for column in 0..columns {
            let above = matrix[at(row - 1, column)];
            matrix[at(row, columns - 1 - column)] = masked(above, duplex(&mut sponge, &[above]), 0);
        }
    }
    let mut previous = [2, 0];
    for (row, revisited) in (3..rows).zip(revisited_rows()) {
        for column in 0..columns {
            let cells = [previous[0], previous[1], revisited].map(|row| matrix[at(row, column)]);
            let random = duplex(&mut sponge, &cells);
            matrix[at(row, columns - 1 - column)] = masked(cells[0], random, 0);
            matrix[at(revisited, column)] = masked(cells[2], random, 2);
        }
        previous = [row, revisited];
    }

    // The wandering.
    for _ in 0..t * rows {
        let visited = [0, 2].map(|i| sponge.0[i].0 as usize % rows);
        for column in 0..columns {
            let [a, b] = visited.map(|row| at(row, column));
            let [c, d] = [0, 1].map(|i| at(previous[i], sponge.0[4 + 2 * i].0 as usize % columns));
            let random = duplex(&mut sponge, &[a, b, c, d].map(|place| matrix[place]));
            matrix[a] = masked(matrix[a], random, 0);
            matrix[b] = masked(matrix[b], random, 2);
        }
        previous = visited;
    }

    sponge.take_in(matrix[at(previous[0], 0)]);
    sponge.squeeze(parameters.digest_bytes)
}
