//! Lyra2's fast paths. A round is one long chain, so on the CPU several hashes take turns by cells.

#![expect(clippy::needless_range_loop, reason = "`hash` numbers the entries of several arrays")]

use super::{Lyra2, State, revisited_rows};
use crate::family::quads::{self, PREFETCH, THREADS_PER_GROUP, THREADS_PER_HASH, WARPS_PER_UNIT};
use crate::family::{Memory, OnCore, OnGpu, Packing, Shape};
use saltmine_core::kdf::finalist::blake2::round_of_rows;
use saltmine_core::kdf::finalist::{Design, Numbers, Task};
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::{Interleave, Quad, Row, prefetch};
use seq_macro::seq;

type Cell = [[u64; 4]; 3];

/// How many cells ahead a row is fetched.
const AHEAD: usize = 8;

/// Where a kernel's next cells wait.
const NEXT: Knob = Knob { name: "next-global-private-shared", values: &[0, 1, 2] };

#[inline(always)]
fn load<Q: Quad>(cell: &Cell) -> [Q; 3] {
    seq!(I in 0..3 { [#(Q::load(&cell[I]),)*] })
}

#[inline(always)]
fn store<Q: Quad>(cell: &mut Cell, old: [Q; 3], random: [Q; 3]) {
    seq!(I in 0..3 { (old[I] ^ random[I]).store(&mut cell[I]); });
}

#[inline(always)]
fn plus<Q: Quad>(a: [Q; 3], b: [Q; 3]) -> [Q; 3] {
    seq!(I in 0..3 { [#(a[I] + b[I],)*] })
}

#[inline(always)]
fn rotated<Q: Quad>([a, b, c]: [Q; 3]) -> [Q; 3] {
    [a.straddle(b), b.straddle(c), c.straddle(a)]
}

#[inline(always)]
fn duplex<Q: Quad, const MULTIPLIES: bool>(sponge: &mut [Q; 4], cell: [Q; 3]) -> [Q; 3] {
    seq!(I in 0..3 { sponge[I] = sponge[I] ^ cell[I]; });
    *sponge = round_of_rows::<Q, MULTIPLIES>(*sponge);
    [sponge[0], sponge[1], sponge[2]]
}

/// The matrices of `N` hashes, one after another.
struct Matrices<'a, Q, const N: usize, const MULTIPLIES: bool> {
    cells: &'a mut [Cell],
    rows: usize,
    columns: usize,
    sponges: [[Q; 4]; N],
}

impl<Q: Quad, const N: usize, const MULTIPLIES: bool> Matrices<'_, Q, N, MULTIPLIES> {
    #[inline(always)]
    fn start_of(&self, hash: usize, row: usize) -> usize {
        (hash * self.rows + row) * self.columns
    }

    #[inline(always)]
    fn fetch(&self, place: usize) {
        if let Some([first, _, last]) = self.cells.get(place) {
            prefetch(first);
            prefetch(last);
        }
    }

    /// Sets up one of the first three rows.
    #[inline(always)]
    fn begin(&mut self, row: usize) {
        for column in 0..self.columns {
            for hash in 0..N {
                let start = self.start_of(hash, row);
                let (sponge, mut above) = (&mut self.sponges[hash], [Q::zero(); 3]);
                let mut random = [sponge[0], sponge[1], sponge[2]];
                if row > 0 {
                    above = load(&self.cells[start - self.columns + column]);
                    random = duplex::<Q, MULTIPLIES>(sponge, above);
                } else {
                    duplex::<Q, MULTIPLIES>(sponge, above);
                }
                store(&mut self.cells[start + self.columns - 1 - column], above, random);
            }
        }
    }

    /// Sets up a later row, given the rows that the last one revisited and that this one does.
    #[inline(always)]
    fn fill(&mut self, row: usize, earlier: usize, revisited: usize) {
        let mut sponges = self.sponges;
        for column in 0..self.columns {
            seq!(HASH in 0..4 {
                if const { N > HASH } {
                    let sponge = &mut sponges[HASH];
                    let new = self.start_of(HASH, row + 1) - 1 - column;
                    let again = self.start_of(HASH, revisited) + column;
                    self.fetch(again + AHEAD);
                    self.fetch(new - AHEAD.min(new));
                    let above = load(&self.cells[self.start_of(HASH, row - 1) + column]);
                    let beside = load(&self.cells[self.start_of(HASH, earlier) + column]);
                    let old = load(&self.cells[again]);
                    let random = duplex::<Q, MULTIPLIES>(sponge, plus(plus(above, beside), old));
                    store(&mut self.cells[new], above, random);
                    store(&mut self.cells[again], old, rotated(random));
                }
            });
        }
        self.sponges = sponges;
    }

    /// Visits two rows of each hash. `previous` has where the last two begin.
    #[inline(always)]
    fn wander(&mut self, previous: &mut [[usize; 2]; N], column_of: impl Fn(u64) -> usize) {
        let (mut sponges, mut visited) = (self.sponges, [[0; 2]; N]);
        for hash in 0..N {
            let words = [sponges[hash][0].lane(0), sponges[hash][0].lane(2)];
            visited[hash] = words.map(|word| self.start_of(hash, word as usize % self.rows));
        }
        for column in 0..self.columns {
            seq!(HASH in 0..4 {
                if const { N > HASH } {
                    let (sponge, now, last) = (&mut sponges[HASH], visited[HASH], previous[HASH]);
                    let [a, b] = [now[0] + column, now[1] + column];
                    self.fetch(a + AHEAD);
                    self.fetch(b + AHEAD);
                    let first = load(&self.cells[a]);
                    let c = load(&self.cells[last[0] + column_of(sponge[1].lane(0))]);
                    let d = load(&self.cells[last[1] + column_of(sponge[1].lane(2))]);
                    let sum = plus(plus(first, load(&self.cells[b])), plus(c, d));
                    let random = duplex::<Q, MULTIPLIES>(sponge, sum);
                    store(&mut self.cells[a], first, random);
                    let second = load(&self.cells[b]);
                    store(&mut self.cells[b], second, rotated(random));
                }
            });
        }
        (self.sponges, *previous) = (sponges, visited);
    }

    #[inline(always)]
    fn hash(mut self, t: usize, states: &mut [State], stop: &Stop) -> Result<()> {
        for hash in 0..N {
            seq!(I in 0..4 { self.sponges[hash][I] = Q::load(&states[hash].sponge.as_chunks::<4>().0[I]); });
        }
        for row in 0..3 {
            self.begin(row);
        }
        let mut earlier = 0;
        for (row, revisited) in (3..self.rows).zip(revisited_rows()) {
            stop.check()?;
            self.fill(row, earlier, revisited);
            earlier = revisited;
        }
        let mut previous: [[usize; 2]; N] = std::array::from_fn(|hash| {
            [self.rows - 1, earlier].map(|row| self.start_of(hash, row))
        });
        let (columns, is_power) = (self.columns, self.columns.is_power_of_two());
        for _ in 0..t * self.rows {
            stop.check()?;
            self.wander(&mut previous, |word| {
                if is_power { word as usize & (columns - 1) } else { word as usize % columns }
            });
        }
        for hash in 0..N {
            let (sponge, last) = (self.sponges[hash], load::<Q>(&self.cells[previous[hash][0]]));
            let (cell, rest) = states[hash].sponge.split_at_mut(12);
            let cell = bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(cell));
            store(cell, [sponge[0], sponge[1], sponge[2]], last);
            sponge[3].store(rest);
        }
        Ok(())
    }
}

impl<const MULTIPLIES: bool> OnCore for Lyra2<MULTIPLIES> {
    const PACKING: Packing =
        Packing::Interleaved(Interleave { avx512: (4, 4), avx2: 3, sse2: 1, neon: 4 });

    fn run<R: Row, const N: usize>(
        task: Task,
        states: &mut [State],
        memory: &mut Memory,
        stop: &Stop,
    ) -> Result<()> {
        let ([t, rows, columns], cells) =
            (task.map(|n| n as usize), bytemuck::cast_slice_mut(memory));
        R::outlined(
            #[inline(always)]
            || {
                let sponges = [[saltmine_lanes::Word::zero(); 4]; N];
                Matrices::<R::Quad, N, MULTIPLIES> { cells, rows, columns, sponges }
                    .hash(t, states, stop)
            },
        )
    }
}

impl<const MULTIPLIES: bool> OnGpu for Lyra2<MULTIPLIES> {
    const KNOBS: &[Knob] = &[THREADS_PER_HASH, THREADS_PER_GROUP, PREFETCH, NEXT, WARPS_PER_UNIT];

    fn program(source: Source, device: &Info, tuning: &Tuning) -> Source {
        let waiting_bytes = 2 * 3 * size_of::<Cell>() * quads::shape(0, device, tuning).hashes;
        quads::with_round(source, MULTIPLIES, device, tuning)
            .share(if tuning.get(&NEXT) == 2 { waiting_bytes } else { 16 })
            .define("NEXT_PLACE", tuning.get(&NEXT))
            .define("PREFETCHES", quads::prefetches(&PREFETCH, device, tuning))
            .code(include_str!("rows.h"))
            .code(include_str!("run.h"))
    }

    fn shape(numbers: Numbers, device: &Info, tuning: &Tuning) -> Shape {
        quads::shape(Self::cost(numbers).memory, device, tuning)
    }

    fn steps([t, rows, columns]: Task) -> u64 {
        (u64::from(rows) * u64::from(columns)).saturating_mul(1 + u64::from(t))
    }
}
