//! Catena, as its last C reference has it: rows of hashes over a graph that no password changes.

mod reference;

use super::{Design, Kind, Numbers, Parameters, Task};
use crate::{Cost, CostScale, Malformed};
use std::ops::RangeInclusive;

/// One hash of the graph.
pub type Cell = [u64; 8];

/// Its graph is the double butterfly, or else Dragonfly's bit reversal.
pub struct Catena<const IS_BUTTERFLY: bool>;

fn blake2b(parts: &[&[u8]]) -> Cell {
    bytemuck::cast(*blake2b_simd::blake2b(&parts.concat()).as_array())
}

/// The hash of `cell` behind one byte.
pub fn tagged(tag: u32, cell: Cell) -> Cell {
    blake2b(&[&[tag as u8], bytemuck::bytes_of(&cell)])
}

/// The lambda and garlic of each flap, and whether it is the first, which only warms up.
pub fn flaps([lambda, first, last]: Numbers) -> impl Iterator<Item = Task> {
    let others = (first..=last).map(move |garlic| [lambda, garlic, 0]);
    std::iter::once([lambda, first.div_ceil(2), 1]).chain(others)
}

/// What the next flap starts from, given the last cell of this one.
pub fn after(parameters: Parameters, [_, garlic, is_first]: Task, cell: Cell) -> Cell {
    if is_first == 1 {
        return cell;
    }
    bytemuck::cast(parameters.cut(bytemuck::cast::<Cell, [u8; 64]>(tagged(garlic, cell))))
}

/// How many cells the salt layer changes.
pub fn salt_layer_cells(garlic: u32) -> usize {
    1 << (3 * garlic).div_ceil(4)
}

/// xorshift1024*, which picks the cells of the salt layer.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Picker([u64; 16]);

impl Picker {
    /// The one that `salt` seeds.
    pub fn new(salt: &[u8]) -> Self {
        let first = blake2b(&[salt]);
        bytemuck::cast([first, blake2b(&[bytemuck::bytes_of(&first)])])
    }

    /// The two cells of step `i`.
    pub fn pick(&mut self, i: usize, garlic: u32) -> [usize; 2] {
        [2 * i, 2 * i + 1].map(|draw| {
            let (old, new) = (self.0[draw % 16], &mut self.0[(draw + 1) % 16]);
            *new ^= *new << 31;
            *new ^= *new >> 11 ^ old ^ old >> 30;
            (new.wrapping_mul(1_181_783_497_276_652_981) >> (64 - garlic)) as usize
        })
    }
}

impl<const IS_BUTTERFLY: bool> Catena<IS_BUTTERFLY> {
    /// What the first flap starts from.
    pub fn first_hash(parameters: Parameters, password: &[u8], salt: &[u8]) -> Cell {
        let name = blake2b(&[if IS_BUTTERFLY { b"Butterfly" } else { b"Dragonfly" }]);
        let tweak =
            [0, parameters.numbers[0] as u8, parameters.digest_bytes as u8, salt.len() as u8];
        blake2b(&[
            bytemuck::bytes_of(&name),
            &tweak,
            bytemuck::bytes_of(&blake2b(&[])),
            password,
            salt,
        ])
    }

    /// The rows of a flap, besides the first.
    pub fn rows([lambda, garlic, _]: Task) -> usize {
        lambda as usize * if IS_BUTTERFLY { 2 * garlic as usize - 1 } else { 1 }
    }

    /// The cell of the row before that cell `i` takes in.
    #[inline(always)]
    pub fn partner(garlic: u32, row: usize, i: usize) -> usize {
        if IS_BUTTERFLY {
            i ^ 1 << (row % (2 * garlic as usize - 1)).abs_diff(garlic as usize - 1)
        } else {
            i.reverse_bits() >> (usize::BITS - garlic)
        }
    }
}

impl<const IS_BUTTERFLY: bool> Design for Catena<IS_BUTTERFLY> {
    const KIND: Kind = if IS_BUTTERFLY { Kind::CatenaButterfly } else { Kind::CatenaDragonfly };
    const SCALE: CostScale = CostScale { range: 4..=32, usual: if IS_BUTTERFLY { 16 } else { 21 } };
    const SIGNIFICANT_BYTES: Option<usize> = Some(255);
    const COSTS: &[(&str, RangeInclusive<u32>)] = &[("l", 1..=255), ("g0", 1..=63), ("g", 1..=63)];
    const MAX_DIGEST: usize = 64;
    const MAX_SALT: usize = 255;

    fn numbers(garlic: u32) -> Numbers {
        [if IS_BUTTERFLY { 4 } else { 2 }, garlic, garlic]
    }

    fn check([_, first, last]: Numbers) -> Result<(), Malformed> {
        if first <= last { Ok(()) } else { Err(Malformed::Rule("g0 is more than g")) }
    }

    fn cost(numbers: Numbers) -> Cost {
        let cells = |garlic: u32| f64::from(garlic).exp2();
        let hashes: f64 =
            flaps(numbers).map(|flap| cells(flap[1]) * (1 + Self::rows(flap)) as f64).sum();
        let memory = cells(numbers[2]) * if IS_BUTTERFLY { 96.0 } else { 64.0 };
        Cost { seconds: hashes * 30e-9, memory: memory as u64 }
    }

    fn reference(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let first = Self::first_hash(parameters, password, salt);
        let last = flaps(parameters.numbers).fold(first, |x, flap| {
            after(parameters, flap, reference::flap::<IS_BUTTERFLY>(flap, x, Picker::new(salt)))
        });
        bytemuck::bytes_of(&last)[..parameters.digest_bytes].into()
    }
}
