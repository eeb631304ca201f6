//! Lyra2, version 3, on one thread: a sponge that fills a matrix and then wanders through its rows.

mod fast;
mod reference;
mod sponge;

use crate::finalist::{Design, Numbers, Parameters, Staged};
use crate::{About, Cost, CostScale};
use sponge::{CELL_WORDS, Sponge};
use std::ops::RangeInclusive;

/// Its sponge is BlaMka if it `MULTIPLIES`, and otherwise BLAKE2b.
pub struct Lyra2<const MULTIPLIES: bool>;

/// For each row from the fourth on, the earlier one that its setup revisits.
fn revisited_rows() -> impl Iterator<Item = usize> {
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
    const ABOUT: &About = &About {
        name: if MULTIPLIES { "lyra2-blamka" } else { "lyra2" },
        summary: "a research design",
        prefixes: &[if MULTIPLIES { "$lyra2-blamka$" } else { "$lyra2$" }],
        significant_bytes: None,
        costs: Some(CostScale { range: 3..=1 << 20, usual: 1024 }),
    };
    const VERSION: &str = "v=3$";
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
