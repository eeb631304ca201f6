//! battcrypt's fast paths. As with bcrypt, a few hashes alternate on a core, and a GPU runs as many
//! as its shared memory has S-boxes for.

use super::{BLOCK_BYTES, Battcrypt, KEY_BYTES, State, blocks};
use crate::family::{Memory, OnCore, OnGpu, Packing, Shape};
use saltmine_core::kdf::finalist::upgrades::loops;
use saltmine_core::kdf::finalist::{Design, Numbers, Task};
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_kdf::blowfish::{self, PI};
use saltmine_lanes::{Interleave, Row, prefetch};
use std::array::from_fn;

type Block = [[u32; 2]; BLOCK_BYTES / 8];

/// Where the kernel keeps Blowfish's state and the CBC chain between launches.
const CIPHER_BYTES: usize = size_of_val(&PI) + 8;
/// The cells of 16 bytes that a thread reads and writes together. Memory moves 64 at a time.
const AT_ONCE: Knob = Knob { name: "cells-at-once", values: &[4, 2] };

#[inline(always)]
fn xor(a: [u32; 2], b: [u32; 2]) -> [u32; 2] {
    [a[0] ^ b[0], a[1] ^ b[1]]
}

struct Ciphers<const N: usize> {
    states: [blowfish::State; N],
    chains: [[u32; 2]; N],
    working: [Block; N],
}

impl<const N: usize> Ciphers<N> {
    /// Encrypts the working blocks, XORed with `masks`, into `results`.
    fn encrypt<R: Row>(&mut self, masks: &[Block; N], results: &mut [Block; N]) {
        R::outlined(
            #[inline(always)]
            || {
                let mut chains = self.chains;
                for i in 0..BLOCK_BYTES / 8 {
                    for hash in 0..N {
                        chains[hash] =
                            xor(chains[hash], xor(self.working[hash][i], masks[hash][i]));
                    }
                    blowfish::encrypt(&self.states, &mut chains);
                    (0..N).for_each(|hash| results[hash][i] = chains[hash]);
                }
                self.chains = chains;
            },
        );
    }
}

impl OnCore for Battcrypt {
    const PACKING: Packing = Packing::Interleaved(Interleave::always(4));

    fn run<R: Row, const N: usize>(
        [t, _, m]: Task,
        states: &mut [State],
        memory: &mut Memory,
        stop: &Stop,
    ) -> Result<()> {
        let memory: &mut [[Block; N]] = bytemuck::cast_slice_mut(memory);
        let working = from_fn(|hash| bytemuck::cast(states[hash].working));
        let mut ciphers = Ciphers { states: [PI; N], chains: [[0; 2]; N], working };
        let keys = from_fn(|hash| from_fn(|i| states[hash].key[i % (KEY_BYTES / 4)]));
        blowfish::expand::<R, N, 0>(&mut ciphers.states, &keys, &keys);

        let (mut masks, mut extra) = ([[[0; 2]; BLOCK_BYTES / 8]; N], working);
        for results in memory.iter_mut().chain([&mut extra]) {
            stop.check()?;
            ciphers.encrypt::<R>(&masks, results);
            ciphers.working = *results;
        }
        for i in (0..loops(t + 1)).flat_map(|_| 0..blocks(m)) {
            stop.check()?;
            memory[(i + 1) % blocks(m)].as_flattened().iter().step_by(8).for_each(prefetch);
            for hash in 0..N {
                let [high, low] =
                    ciphers.working[hash][BLOCK_BYTES / 8 - 1].map(|word| word as usize);
                let (own, other) =
                    (&memory[i][hash], &memory[(high << 32 | low) % blocks(m)][hash]);
                masks[hash] = from_fn(|k| xor(own[k], other[k]));
            }
            ciphers.encrypt::<R>(&masks, &mut memory[i]);
            let pieces =
                ciphers.working.as_flattened_mut().iter_mut().zip(memory[i].as_flattened());
            pieces.for_each(|(working, new)| *working = xor(*working, *new));
        }
        (0..N).for_each(|hash| states[hash].working = bytemuck::cast(ciphers.working[hash]));
        Ok(())
    }
}

impl OnGpu for Battcrypt {
    const KNOBS: &[Knob] = &[AT_ONCE, blowfish::KNOBS[0], blowfish::KNOBS[1]];

    fn program(source: Source, device: &Info, tuning: &Tuning) -> Source {
        (blowfish::describe(source, device, tuning))
            .define("CIPHER_CELLS", CIPHER_BYTES / 16)
            .define("AT_ONCE", tuning.get(&AT_ONCE))
            .define("KEY_WORDS", KEY_BYTES / 4)
            .code(include_str!("run.h"))
    }

    fn shape(numbers: Numbers, device: &Info, tuning: &Tuning) -> Shape {
        let layout = blowfish::layout(device, tuning);
        let bytes_per_hash = Self::cost(numbers).memory + (CIPHER_BYTES + BLOCK_BYTES) as u64;
        let per_unit = device.groups_per_unit(layout.shared_bytes());
        Shape { hashes: layout.hashes, threads: layout.threads, bytes_per_hash, per_unit }
    }

    fn steps([t, _, m]: Task) -> u64 {
        (blocks(m) as u64).saturating_mul(1 + loops(t + 1)).saturating_add(1)
    }
}
