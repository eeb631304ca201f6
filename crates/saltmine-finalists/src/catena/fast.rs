//! Catena's fast paths, which write each row over the last. On the CPU each lane has a hash, since
//! all go to the same addresses.

use super::{Catena, State, salt_layer_cells};
use crate::family::quads::{self, THREADS_PER_HASH, WARPS_PER_UNIT};
use crate::family::{Memory, OnCore, OnGpu, Packing, Shape};
use saltmine_core::kdf::finalist::blake2::{self, Chain};
use saltmine_core::kdf::finalist::{Design, Numbers, Task};
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::{Row, Vector, prefetch};
use seq_macro::seq;
use std::num::Wrapping;

/// How many cells ahead memory is fetched.
const AHEAD: usize = 8;
/// Neighbouring hashes' messages begin in different banks of shared memory.
const BOARD_WORDS: usize = 20;

#[inline(always)]
fn load<V: Vector<Scalar = u64>>(memory: &Memory, place: usize) -> [V; 8] {
    let cell = &memory[8 * V::LANES * place..][..8 * V::LANES];
    seq!(I in 0..8 { [#(V::load(cell.split_at(V::LANES.wrapping_mul(I)).1),)*] })
}

#[inline(always)]
fn store<V: Vector<Scalar = u64>>(memory: &mut Memory, place: usize, cell: &[V; 8]) {
    let words = memory[8 * V::LANES * place..][..8 * V::LANES].chunks_exact_mut(V::LANES);
    for (to, word) in words.zip(cell) {
        word.store(to);
    }
}

/// The first cell of a row, which takes two whole hashes.
#[inline(always)]
fn first_of_row<V: Vector<Scalar = u64>>(mut block: [[V; 8]; 2]) -> [V; 8] {
    let mut chain = Chain::start();
    for bytes in [128, 65] {
        chain = Chain::start();
        chain.compress(&block, bytes, 0..12);
        block = [[V::zero(); 8]; 2];
        for (i, word) in chain.value.into_iter().enumerate() {
            let words = block.as_flattened_mut();
            (words[i], words[i + 1]) = (words[i] | word << 8, word >> 56);
        }
    }
    chain.value
}

/// Fills the first row, and runs the salt layer over it.
#[inline(always)]
fn fill<V: Vector<Scalar = u64>>(garlic: u32, states: &mut [State], memory: &mut Memory) {
    let (mut chain, mut block) = (Chain::start(), [[V::zero(); 8]; 2]);
    for (lane, state) in states.iter().enumerate() {
        let words = block.as_flattened_mut().iter_mut().zip(state.cells.as_flattened());
        words.for_each(|(vector, &word)| vector.set_lane(lane, word));
    }
    for i in 0..1 << garlic {
        chain.compress(&block, 128, i..i + 1);
        block = [chain.value, block[0]];
        store(memory, i, &chain.value);
    }

    // Salts may differ, so here each lane goes its own way.
    let (mut chain, mut picks) = (Chain::start(), vec![[0; 2]; states.len()]);
    let at = |cell: usize, word: usize, lane: usize| (8 * cell + word) * V::LANES + lane;
    for i in 0..salt_layer_cells(garlic) {
        for (lane, state) in states.iter_mut().enumerate() {
            picks[lane] = state.picker.pick(i, garlic);
            for (k, vector) in block.as_flattened_mut().iter_mut().enumerate() {
                vector.set_lane(lane, memory[at(picks[lane][k / 8], k % 8, lane)]);
            }
        }
        chain.compress(&block, 128, i..i + 1);
        for (lane, [cell, _]) in picks.iter().enumerate() {
            (0..8).for_each(|k| memory[at(*cell, k, lane)] = chain.value[k].lane(lane));
        }
    }
}

/// What the fast paths add to the design.
struct Graph<const IS_BUTTERFLY: bool>;

impl<const IS_BUTTERFLY: bool> Graph<IS_BUTTERFLY> {
    /// Not at all, into the far cache, or into the near one. Butterfly has hashes enough to hide latency.
    const PREFETCH: Knob =
        Knob { name: "prefetch", values: if IS_BUTTERFLY { &[0, 1] } else { &[1, 2, 0] } };

    /// Where cell `i` of a row is, the first being row 0. Butterfly's rows go round a ring of one and
    /// a half, and Dragonfly puts each cell where its partner was.
    #[inline(always)]
    fn place(garlic: u32, row: usize, i: usize) -> usize {
        let half = 1 << garlic >> 1;
        match (IS_BUTTERFLY, 2 * row % 3 * half + i) {
            (true, place) => place.min(place.wrapping_sub(3 * half)),
            (false, _) if row % 2 == 1 => Catena::<IS_BUTTERFLY>::partner(garlic, row, i),
            (false, _) => i,
        }
    }

    #[inline(always)]
    fn flap<V: Vector<Scalar = u64>>(
        flap: Task,
        states: &mut [State],
        memory: &mut Memory,
        stop: &Stop,
    ) -> Result<()> {
        let (garlic, mask) = (flap[1], (1 << flap[1]) - 1);
        fill::<V>(garlic, states, memory);
        let mut last: [V; 8] = load(memory, mask);
        for row in 0..Catena::<IS_BUTTERFLY>::rows(flap) {
            stop.check()?;
            let (mut chain, distance) =
                (Chain::start(), Catena::<IS_BUTTERFLY>::partner(garlic, row, 0));
            let partner = |i: usize| match IS_BUTTERFLY {
                true => Self::place(garlic, row, i ^ distance),
                false => Self::place(garlic, row + 1, i),
            };
            for i in 0..=mask {
                let coming = &memory[8 * V::LANES * partner((i + AHEAD) & mask)..][..8 * V::LANES];
                coming.iter().step_by(8).for_each(prefetch);
                if IS_BUTTERFLY {
                    let above: [V; 8] = load(memory, Self::place(garlic, row, i));
                    seq!(I in 0..8 { last[I] = last[I] ^ above[I]; });
                }
                let block = [last, load(memory, partner(i))];
                last = if i == 0 {
                    first_of_row(block)
                } else {
                    chain.compress(&block, 128, i..i + 1);
                    chain.value
                };
                store(memory, Self::place(garlic, row + 1, i), &last);
            }
        }
        for (lane, state) in states.iter_mut().enumerate() {
            state.cells[0] = last.each_ref().map(|word| word.lane(lane));
        }
        Ok(())
    }
}

impl<const IS_BUTTERFLY: bool> OnCore for Catena<IS_BUTTERFLY> {
    const PACKING: Packing = Packing::InLanes;

    fn run<R: Row, const N: usize>(
        flap: Task,
        states: &mut [State],
        memory: &mut Memory,
        stop: &Stop,
    ) -> Result<()> {
        if states.len() == 1 {
            return Graph::<IS_BUTTERFLY>::flap::<Wrapping<u64>>(flap, states, memory, stop);
        }
        R::outlined(
            #[inline(always)]
            || Graph::<IS_BUTTERFLY>::flap::<R::Wide>(flap, states, memory, stop),
        )
    }
}

/// The offsets of the four words that one column of a kernel takes in a round, a byte each.
fn picks(round: usize, column: usize) -> u64 {
    let pick = |quarter: usize| {
        // A diagonal is done in the column of its word of row 1.
        let digit = quarter / 2 * 8 + (column + quarter / 2 * 3) % 4 * 2 + quarter % 2;
        (blake2::ORDERS[round % 10] >> (60 - 4 * digit) & 15) << (8 * quarter + 3)
    };
    (0..4).map(pick).sum()
}

impl<const IS_BUTTERFLY: bool> OnGpu for Catena<IS_BUTTERFLY> {
    const KNOBS: &[Knob] = &[THREADS_PER_HASH, Graph::<IS_BUTTERFLY>::PREFETCH, WARPS_PER_UNIT];
    const TRIAL: Option<Numbers> = Some(if IS_BUTTERFLY { [1, 14, 14] } else { [1, 21, 21] });

    fn program(source: Source, device: &Info, tuning: &Tuning) -> Source {
        let list = |words: &[u64]| {
            Vec::from_iter(words.iter().map(|word| format!("{word:#x}"))).join(", ")
        };
        quads::with_round(source, false, device, tuning)
            .share(
                8 * BOARD_WORDS * quads::shape(0, device, tuning).hashes
                    + size_of::<[[u32; 4]; 12]>(),
            )
            .define("BOARD_WORDS", BOARD_WORDS)
            .define("IS_BUTTERFLY", u8::from(IS_BUTTERFLY))
            .define("IV_LOW", list(&blake2::IV[..4]))
            .define("IV_HIGH", list(&blake2::IV[4..]))
            .define("PARAMETERS", blake2::PARAMETERS)
            .define("ORDERS", list(&Vec::from_iter((0..48).map(|i| picks(i / 4, i % 4)))))
            .define(
                "PREFETCHES",
                quads::prefetches(&Graph::<IS_BUTTERFLY>::PREFETCH, device, tuning),
            )
            .define("AHEAD", AHEAD)
            .code(include_str!("run.h"))
    }

    fn shape(numbers: Numbers, device: &Info, tuning: &Tuning) -> Shape {
        quads::shape(Self::cost(numbers).memory, device, tuning)
    }

    fn steps(flap: Task) -> u64 {
        (((1 + Self::rows(flap)) << flap[1]) + salt_layer_cells(flap[1])) as u64
    }
}
