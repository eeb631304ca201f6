//! Lyra2, version 3, on one thread: a sponge that fills a matrix and then wanders through its rows.

mod reference;
mod sponge;

use super::{Design, Kind, Numbers, Parameters};
use crate::{Cost, CostScale};
use sponge::CELL_WORDS;
pub use sponge::Sponge;
use std::ops::RangeInclusive;

/// Its sponge is BlaMka if it `MULTIPLIES`, and otherwise BLAKE2b.
pub struct Lyra2<const MULTIPLIES: bool>;

/// For each row from the fourth on, the earlier one that its setup revisits.
pub fn revisited_rows() -> impl Iterator<Item = usize> {
    let (mut row, mut window, mut stride, mut root, mut gap) = (1, 2, 1, 2usize, 1);
    std::iter::repeat_with(move || {
        let visited = row;
        row = (row + stride) % window;
        if row == 0 {
            (window, stride, gap) = (2 * window, root.wrapping_add_signed(gap), -gap);
            root *= if gap < 0 { 2 } else { 1 };
        }
        visited
    })
}

impl<const MULTIPLIES: bool> Design for Lyra2<MULTIPLIES> {
    const KIND: Kind = if MULTIPLIES { Kind::Lyra2Blamka } else { Kind::Lyra2 };
    const SCALE: CostScale = CostScale { range: 3..=1 << 20, usual: 1024 };
    const COSTS: &[(&str, RangeInclusive<u32>)] =
        &[("t", 1..=u32::MAX), ("r", 3..=1 << 30), ("c", 1..=1 << 20)];

    fn numbers(rows: u32) -> Numbers {
        [1, rows, 256]
    }

    fn cost([t, rows, columns]: Numbers) -> Cost {
        let cells = u64::from(rows) * u64::from(columns);
        let each = if MULTIPLIES { 35e-9 } else { 25e-9 };
        Cost { seconds: cells as f64 * (1.0 + f64::from(t)) * each, memory: 96 * cells }
    }

    fn reference(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8> {
        reference::hash::<MULTIPLIES>(parameters, password, salt)
    }
}
