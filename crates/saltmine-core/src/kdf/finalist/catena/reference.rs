//! A flap of Catena, plainly.

use super::{Catena, Cell, Picker, blake2b, salt_layer_cells, tagged};
use crate::kdf::finalist::Task;
use crate::kdf::finalist::blake2::Chain;
use std::array::from_fn;
use std::num::Wrapping;

/// The fast hash: BLAKE2b's compression, cut to the one round that `i` picks.
fn fast(chain: &mut Chain<Wrapping<u64>>, i: usize, a: Cell, b: Cell) -> Cell {
    chain.compress(&[a.map(Wrapping), b.map(Wrapping)], 128, i..i + 1);
    chain.value.map(|word| word.0)
}

pub fn flap<const IS_BUTTERFLY: bool>(flap: Task, x: Cell, mut picker: Picker) -> Cell {
    let (garlic, mut chain) = (flap[1], Chain::start());
    let count = 1 << garlic;
    let mut cells = vec![Cell::default(); count];
    let (mut last, mut before) = (tagged(0, x), tagged(1, x));
    for (i, cell) in cells.iter_mut().enumerate() {
        *cell = fast(&mut chain, i, last, before);
        (last, before) = (*cell, last);
    }

    chain = Chain::start();
    for i in 0..salt_layer_cells(garlic) {
        let [a, b] = picker.pick(i, garlic);
        cells[a] = fast(&mut chain, i, cells[a], cells[b]);
    }

    let mut next = cells.clone();
    for row in 0..Catena::<IS_BUTTERFLY>::rows(flap) {
        (last, chain) = (cells[count - 1], Chain::start());
        for (i, cell) in next.iter_mut().enumerate() {
            let p: Cell = from_fn(|k| last[k] ^ if IS_BUTTERFLY { cells[i][k] } else { 0 });
            let q = cells[Catena::<IS_BUTTERFLY>::partner(garlic, row, i)];
            last = match i {
                0 => tagged(0, blake2b(&[bytemuck::bytes_of(&[p, q])])),
                _ => fast(&mut chain, i, p, q),
            };
            *cell = last;
        }
        std::mem::swap(&mut cells, &mut next);
    }
    last
}
