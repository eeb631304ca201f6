//! The two ways to mix a block on the CPU, for `N` hashes at once.

use super::salsa_core;
use saltmine_lanes::{Cell, Row, prefetch};
use std::cell::Cell as Aliased;

/// 64 bytes, in the order of [`salsa_core::word_at`]. A block has 2r of them.
pub type Part = [Cell; 4];
pub type Block<'a> = &'a [Aliased<Part>];
/// One lane's three S-boxes, for each hash. The hashes' lie together, so that one pointer serves all.
pub type Boxes<const N: usize> = [[[Cell; 256]; N]; 3];

/// How many parts ahead the other block is fetched.
const AHEAD: usize = 8;

/// The blocks of one step, all of one length.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub input: Block<'a>,
    pub other: Block<'a>,
    pub output: Block<'a>,
}

pub trait Mixer<const N: usize> {
    /// Whether the output may be the input, and the fill takes in earlier blocks.
    const IS_PWXFORM: bool;

    /// Mixes the input, with the other block if `TAKES`; their XOR replaces that if `REPLACES`.
    fn mix<R: Row, const TAKES: bool, const REPLACES: bool>(&mut self, steps: &[Step<'_>; N]);
}

#[inline(always)]
fn rows<R: Row>(part: &Aliased<Part>) -> [R; 4] {
    let [a, b, c, d] = part.as_array_of_cells();
    [R::of(&a.get()), R::of(&b.get()), R::of(&c.get()), R::of(&d.get())]
}

#[inline(always)]
fn store<R: Row>(part: &Aliased<Part>, rows: [R; 4]) {
    for (cell, row) in part.as_array_of_cells().iter().zip(rows) {
        cell.set(row.cell());
    }
}

#[inline(always)]
fn xor<R: Row>(a: [R; 4], b: [R; 4]) -> [R; 4] {
    [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]]
}

impl Step<'_> {
    #[inline(always)]
    fn part<R: Row, const TAKES: bool>(&self, i: usize) -> [R; 4] {
        if TAKES { xor(rows(&self.input[i]), rows(&self.other[i])) } else { rows(&self.input[i]) }
    }

    #[inline(always)]
    fn fetch(&self, i: usize) {
        if let Some(part) = self.other.get(i) {
            prefetch(part);
        }
    }
}

/// Each hash's last part, which its mixing starts from.
#[inline(always)]
fn begin<R: Row, const N: usize, const TAKES: bool>(steps: &[Step<'_>; N]) -> [[R; 4]; N] {
    let mut x = [[R::zero(); 4]; N];
    for (x, step) in x.iter_mut().zip(steps) {
        *x = step.part::<R, TAKES>(step.input.len() - 1);
        for i in 0..if TAKES { AHEAD } else { 0 } {
            step.fetch(i);
        }
    }
    x
}

/// XORs part `i` of each hash into `x`.
#[inline(always)]
fn take_in<R: Row, const N: usize, const TAKES: bool, const REPLACES: bool>(
    x: &mut [[R; 4]; N],
    steps: &[Step<'_>; N],
    i: usize,
) {
    for (x, step) in x.iter_mut().zip(steps) {
        let part = step.part::<R, TAKES>(i);
        if TAKES {
            step.fetch(i + AHEAD);
        }
        if REPLACES {
            store(&step.other[i], part);
        }
        *x = xor(*x, part);
    }
}

/// scrypt's BlockMix.
pub struct Salsa;

impl<const N: usize> Mixer<N> for Salsa {
    const IS_PWXFORM: bool = false;

    #[inline(always)]
    fn mix<R: Row, const TAKES: bool, const REPLACES: bool>(&mut self, steps: &[Step<'_>; N]) {
        let (mut x, parts) = (begin::<R, N, TAKES>(steps), steps[0].input.len());
        for i in 0..parts {
            take_in::<R, N, TAKES, REPLACES>(&mut x, steps, i);
            salsa_core::core(&mut x, 8);
            for (x, step) in x.iter().zip(steps) {
                store(&step.output[i / 2 + i % 2 * (parts / 2)], *x);
            }
        }
    }
}

/// yescrypt's BlockMix.
pub struct Pwxform<'a, const N: usize> {
    pub boxes: &'a mut Boxes<N>,
    /// The calls so far, which decide the boxes' roles and where the next write goes.
    pub calls: usize,
}

impl<const N: usize> Mixer<N> for Pwxform<'_, N> {
    const IS_PWXFORM: bool = true;

    #[inline(always)]
    fn mix<R: Row, const TAKES: bool, const REPLACES: bool>(&mut self, steps: &[Step<'_>; N]) {
        let (mut x, parts) = (begin::<R, N, TAKES>(steps), steps[0].input.len());
        let mut roles = self.boxes.each_mut();
        roles.rotate_left(self.calls % 3);
        let [mut written, mut flipping, mut added] = roles;
        for i in 0..parts {
            take_in::<R, N, TAKES, REPLACES>(&mut x, steps, i);
            let place = (self.calls + i) % 16 * 16;
            seq_macro::seq!(ROUND in 0..6 {
                for hash in 0..N {
                    for lane in 0..4 {
                        let [addend, flip] = x[hash][lane].look_up([&added[hash], &flipping[hash]]);
                        let row = x[hash][lane].multiply_pairs(addend) ^ flip;
                        x[hash][lane] = row;
                        if let written_round @ 1..5 = ROUND {
                            written[hash][place + 4 * (written_round - 1) + lane] = row.cell();
                        }
                    }
                }
            });
            (written, flipping, added) = (flipping, added, written);
            for (x, step) in x.iter().zip(steps) {
                store(&step.output[i], *x);
            }
        }
        self.calls += parts;
        salsa_core::core(&mut x, 2);
        for (x, step) in x.iter().zip(steps) {
            store(&step.output[parts - 1], *x);
        }
    }
}
