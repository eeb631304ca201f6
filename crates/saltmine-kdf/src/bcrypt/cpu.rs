//! bcrypt on the CPU. Its lookups keep it out of vectors, so a few hashes alternate in scalar code.

use super::{FIRST_BLOCK, Input, key_of_block};
use crate::blowfish::{PI, encrypt, expand};
use saltmine_core::kdf::bcrypt::Bcrypt;
use saltmine_devices::{Cpu, Result, Stop, TimedRows};
use saltmine_lanes::{Interleave, Row, RowJob};
use saltmine_search::{Searcher, on_cpu_in_waves};
use std::array::from_fn;

pub fn searcher(cpu: &Cpu) -> Box<dyn Searcher> {
    let (simd, width) = cpu.fastest_rows::<Wave<'_>>();
    on_cpu_in_waves(
        simd,
        move |_| width,
        move |wave, stop| {
            let inputs: Vec<Input> = wave.iter().map(Input::of).collect();
            let cost = Bcrypt::of(wave[0].setting().kdf).cost;
            simd.at_most(wave.len()).run_rows(Wave { inputs: &inputs, cost, stop })
        },
    )
}

struct Wave<'a> {
    inputs: &'a [Input],
    cost: u32,
    stop: &'a Stop,
}

impl RowJob for Wave<'_> {
    type Output = Result<Vec<u64>>;
    const MOST_HASHES: Interleave = Interleave { sse2: 4, ..Interleave::always(6) };

    fn run<R: Row, const N: usize>(self) -> Self::Output {
        let keys: [[u32; 18]; N] = from_fn(|hash| self.inputs[hash].key);
        let salts: [[u32; 18]; N] = from_fn(|hash| from_fn(|i| self.inputs[hash].salt[i % 4]));
        let mut states = [PI; N];
        states.iter_mut().zip(self.inputs).for_each(|(state, input)| state[0] ^= input.guard);
        expand::<R, N, 4>(&mut states, &keys, &salts);
        for step in 0..2u64 << self.cost {
            self.stop.check()?;
            expand::<R, N, 0>(&mut states, [&keys, &salts][step as usize % 2], &salts);
        }
        let mut blocks = [FIRST_BLOCK; N];
        (0..64).for_each(|_| encrypt(&states, &mut blocks));
        Ok(blocks.map(key_of_block).into())
    }
}

impl TimedRows for Wave<'_> {
    fn sample<R: Row, const N: usize>() -> usize {
        let wave = Wave { inputs: &[Input::default(); N], cost: 1, stop: &Stop::default() };
        std::hint::black_box(&wave.run::<R, N>());
        N
    }
}
