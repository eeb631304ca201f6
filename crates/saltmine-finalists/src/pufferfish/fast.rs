//! Pufferfish's fast paths. A few hashes alternate on a core. On a GPU each has a thread, and its
//! boxes are in shared memory while several hashes' fit there.

#![expect(clippy::needless_range_loop, reason = "`hash` numbers the entries of several arrays")]

use super::{CHAIN, ENCRYPTIONS, Pufferfish, State, box_words, expansions};
use crate::family::{Memory, OnCore, OnGpu, Packing, Shape};
use saltmine_core::kdf::finalist::{Design, Numbers, Task};
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_digests::{BlockHash, Sha512};
use saltmine_lanes::{Interleave, Row, Style, Vector};
use seq_macro::seq;
use std::array::from_fn;

/// The words of a box that one step of the kernel rewrites.
const STEP_WORDS: usize = 32;
/// The hashes of a multiprocessor when the boxes are in global memory. Few keep them in the cache.
const IN_GLOBAL_MEMORY: Knob = Knob { name: "hashes-per-unit", values: &[64, 128, 32, 2] };

/// HMAC-SHA-512 of 64 bytes under a key of 64.
#[inline(always)]
fn hmac<V: Vector<Scalar = u64>>(key: [V; 8], mut text: [V; 8]) -> [V; 8] {
    for pad in [0x3636_3636_3636_3636, 0x5c5c_5c5c_5c5c_5c5c] {
        let mut blocks = [[V::splat(pad); 16], [V::zero(); 16]];
        seq!(I in 0..8 { (blocks[0][I], blocks[1][I]) = (blocks[0][I] ^ key[I], text[I]); });
        (blocks[1][8], blocks[1][15]) = (V::splat(1 << 63), V::splat(8 * 192));
        text = seq!(I in 0..8 { [#(V::splat(Sha512::IV[I]),)*] });
        for block in &blocks {
            Sha512::compress(&mut text, block);
        }
    }
    text
}

/// Fills the boxes, with a hash in each lane.
#[inline(always)]
fn chain<V: Vector<Scalar = u64>>(states: &mut [State], memory: &mut Memory) {
    let (mut link, words) = ([V::zero(); 8], memory.len() / states.len());
    for (lane, state) in states.iter().enumerate() {
        (0..8).for_each(|i| link[i].set_lane(lane, state.link[i]));
    }
    let mut text = link;
    memory.fill(0);
    for i in (0..words).step_by(8) {
        (link, text) = (hmac(link, text), [V::zero(); 8]);
        text[0] = link[0];
        (0..states.len())
            .for_each(|lane| memory[lane * words + i] = link[0].lane(lane).swap_bytes());
    }
    (0..states.len()).for_each(|lane| states[lane].link[0] = link[0].lane(lane));
}

/// The largest boxes. Each takes that much room here, so that no index needs a check.
const BOX_ROOM: usize = 1 << 16;

struct Ciphers<'a, const N: usize> {
    subkeys: [[u64; 18]; N],
    boxes: &'a mut [[[u64; BOX_ROOM + 72]; 4]; N],
    /// How many of the lowest bits of each quarter are no part of its index.
    unused_bits: u32,
}

impl<const N: usize> Ciphers<'_, N> {
    #[inline(always)]
    fn encrypt(&self, blocks: &mut [[u64; 2]; N]) {
        let mask = (0xffff >> self.unused_bits) * 0x0001_0001_0001_0001;
        (0..N).for_each(|hash| blocks[hash][0] ^= self.subkeys[hash][0]);
        for round in 1..=16 {
            for hash in 0..N {
                let [left, right] = blocks[hash];
                let indices = (left >> self.unused_bits & mask) as usize;
                let lookup = |i: usize| self.boxes[hash][i][indices >> (48 - 16 * i) & 0xffff];
                let mixed = (lookup(0) ^ lookup(1)).wrapping_add(lookup(2)) ^ lookup(3);
                blocks[hash] = [right ^ self.subkeys[hash][round] ^ mixed, left];
            }
        }
        (0..N).for_each(|hash| {
            blocks[hash] = [blocks[hash][1] ^ self.subkeys[hash][17], blocks[hash][0]]
        });
    }

    #[inline(always)]
    fn expand(&mut self, keys: &[[u64; 8]; N], data: &[[u64; 8]; N]) {
        let mut blocks = [[0; 2]; N];
        for hash in 0..N {
            (0..18).for_each(|i| self.subkeys[hash][i] ^= keys[hash][i % 8]);
        }
        // The subkeys come before the four boxes.
        for part in 0..5 {
            for i in (0..if part == 0 { 18 } else { BOX_ROOM >> self.unused_bits }).step_by(2) {
                for hash in 0..N {
                    (0..2).for_each(|half| blocks[hash][half] ^= data[hash][(i + half) % 8]);
                }
                self.encrypt(&mut blocks);
                for hash in 0..N {
                    let to = if part == 0 {
                        &mut self.subkeys[hash][..]
                    } else {
                        &mut self.boxes[hash][part - 1]
                    };
                    [to[i], to[i + 1]] = blocks[hash];
                }
            }
        }
    }
}

impl OnCore for Pufferfish {
    const PACKING: Packing = Packing::Interleaved(Interleave::always(4));

    fn run<R: Row, const N: usize>(
        [t, m, stage]: Task,
        states: &mut [State],
        memory: &mut Memory,
        stop: &Stop,
    ) -> Result<()> {
        if stage == CHAIN {
            R::outlined(
                #[inline(always)]
                || chain::<R::Quad>(states, memory),
            );
            return Ok(());
        }
        // Some words more, so that boxes do not all begin in the same sets of the cache.
        let mut room = saltmine_devices::Scratch::new(N * 4 * 8 * (BOX_ROOM + 72))?;
        let boxes: &mut [[[u64; BOX_ROOM + 72]; 4]; N] = &mut room.values()[0];
        for (to, from) in boxes.as_flattened_mut().iter_mut().zip(memory.chunks(box_words(m))) {
            to[..from.len()].copy_from_slice(from);
        }
        let mut ciphers =
            Ciphers { subkeys: from_fn(|hash| states[hash].subkeys), boxes, unused_bits: 11 - m };
        let keys = from_fn(|hash| states[hash].key);
        for expansion in 0..expansions(t) {
            stop.check()?;
            let data = if expansion == 0 { keys } else { [[0; 8]; N] };
            R::outlined(
                #[inline(always)]
                || ciphers.expand(&keys, &data),
            );
        }
        for half in 0..2 {
            let mut blocks = from_fn(|hash| states[hash].text[half]);
            (0..ENCRYPTIONS).for_each(|_| ciphers.encrypt(&mut blocks));
            (0..N).for_each(|hash| states[hash].text[half] = blocks[hash]);
        }
        Ok(())
    }
}

/// A CPU's driver would copy a large shared memory for nothing.
fn shared_bytes(device: &Info) -> usize {
    if device.is_card { device.shared_per_group / 1024 * 1024 } else { 16 << 10 }
}

impl OnGpu for Pufferfish {
    const KNOBS: &[Knob] = &[IN_GLOBAL_MEMORY];
    const TRIAL: Option<Numbers> = Some([0, 8, 0]);

    fn program(source: Source, device: &Info, _: &Tuning) -> Source {
        Sha512::traced(source.share(shared_bytes(device)), Style::default())
            .define("CHAIN", CHAIN)
            .define("ENCRYPTIONS", ENCRYPTIONS)
            .define("STEP_WORDS", STEP_WORDS)
            .define("WARPS", if device.is_card { 8 } else { 1 })
            .code(include_str!("run.h"))
    }

    fn shape(numbers: Numbers, device: &Info, tuning: &Tuning) -> Shape {
        let (bytes_per_hash, threads) =
            (Self::cost(numbers).memory, if device.is_card { 256 } else { 4 });
        let fitting = shared_bytes(device) / bytes_per_hash as usize;
        let hashes = if fitting >= 2 { fitting } else { tuning.get(&IN_GLOBAL_MEMORY) as usize };
        let per_unit = device.groups_per_unit(shared_bytes(device));
        Shape { hashes: hashes.min(threads), threads, bytes_per_hash, per_unit }
    }

    fn steps([t, m, stage]: Task) -> u64 {
        let words = 4 * box_words(m) as u64;
        if stage == CHAIN { words / 8 } else { words / STEP_WORDS as u64 * expansions(t) }
    }
}
