//! bcrypt on the CPU. Its lookups keep it out of vectors, so a few hashes alternate in scalar code.

use super::{FIRST_BLOCK, Input, key_of_block};
use crate::Setting;
use crate::primitives::blowfish::{PI, encrypt, expand};
use crate::search::{Batch, Hit, Pair, Searcher, in_waves};
use saltmine_devices::{Cpu, Result, Stop};
use saltmine_lanes::{Row, RowJob, Simd};
use std::array::from_fn;

pub struct CpuSearcher(Simd);

impl CpuSearcher {
    pub fn new(cpu: &Cpu) -> Self {
        Self(cpu.fastest_rows(Sample))
    }
}

impl Searcher for CpuSearcher {
    fn width(&self, _: &Setting) -> usize {
        self.0.hashes()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let keys_of = |wave: &[Pair<'_>]| {
            let inputs: Vec<Input> = wave.iter().map(Input::of).collect();
            let cost = wave[0].setting().parameters[0];
            self.0.at_most(wave.len()).run_rows(Wave { inputs: &inputs, cost, stop })
        };
        in_waves(batch, |setting| self.width(setting), keys_of)
    }

    fn variant(&self) -> String {
        self.0.to_string()
    }
}

struct Wave<'a> {
    inputs: &'a [Input],
    cost: u32,
    stop: &'a Stop,
}

impl RowJob for Wave<'_> {
    type Output = Result<Vec<u64>>;
    const MAX_INTERLEAVE: usize = 4;

    fn run<R: Row, const N: usize>(self) -> Self::Output {
        let keys: [[u32; 18]; N] = from_fn(|hash| self.inputs[hash].key);
        let salts: [[u32; 18]; N] = from_fn(|hash| from_fn(|i| self.inputs[hash].salt[i % 4]));
        let mut states = [PI; N];
        states.iter_mut().zip(self.inputs).for_each(|(state, input)| state[0] ^= input.guard);
        expand::<R, N, true>(&mut states, &keys, &salts);
        for step in 0..2u64 << self.cost {
            self.stop.check()?;
            expand::<R, N, false>(&mut states, [&keys, &salts][step as usize % 2], &salts);
        }
        let mut blocks = [FIRST_BLOCK; N];
        (0..64).for_each(|_| encrypt(&states, &mut blocks));
        Ok(blocks.map(key_of_block).into())
    }
}

/// Hashes of the least work, to time a variant by. Returns their number.
#[derive(Clone, Copy)]
struct Sample;

impl RowJob for Sample {
    type Output = usize;
    const MAX_INTERLEAVE: usize = Wave::MAX_INTERLEAVE;

    fn run<R: Row, const N: usize>(self) -> usize {
        let wave = Wave { inputs: &[Input::default(); N], cost: 1, stop: &Stop::default() };
        std::hint::black_box(&wave.run::<R, N>());
        N
    }
}
