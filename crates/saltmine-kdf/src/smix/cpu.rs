//! A body on the CPU, for a few hashes at once: one alone would wait on its own latency.

use super::BOX_BYTES;
use super::mixers::{Block, Boxes, Mixer, Part, Pwxform, Salsa, Step};
use super::salsa_core::word_at;
use super::schedule::{Kind, Pass, passes};
use super::{Flavour, Input, Key, Parameters, digests_of, hmac, parameters};
use saltmine_core::Setting;

use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};
use pbkdf2::pbkdf2_hmac;
use saltmine_devices::{Cpu, Result, Scratch, Stop, TimedRows};
use saltmine_lanes::{Interleave, Row, RowJob, Simd};
use saltmine_search::{Searcher, interleave_within, on_cpu_by_digests};
use sha2::Sha256;
use std::array::from_fn;
use std::cell::Cell as Aliased;
use std::sync::{Arc, OnceLock};

pub fn searcher(usual: Parameters, cpu: &Cpu) -> Box<dyn Searcher> {
    // A variant is chosen without S-boxes and with them, when that is first met.
    let (share, cpu, chosen) =
        (cpu.memory_share(), cpu.clone(), <Arc<[OnceLock<Simd>; 2]>>::default());
    let simd = move |parameters: Parameters| match parameters.has_boxes() {
        false => *chosen[0].get_or_init(|| cpu.fastest_rows::<Body<'_, false>>().0),
        true => *chosen[1].get_or_init(|| cpu.fastest_rows::<Body<'_, true>>().0),
    };
    let same = simd.clone();
    let width = move |setting: &Setting| {
        interleave_within(share, setting.kdf.cost(), same(parameters(setting)).hashes())
    };
    on_cpu_by_digests(simd(usual), width, move |wave, stop| {
        digests_of(wave, |parameters, inputs| {
            let simd = simd(parameters).at_most(inputs.len());
            if parameters.has_boxes() {
                simd.run_rows(Body::<true> { parameters, inputs, stop })
            } else {
                simd.run_rows(Body::<false> { parameters, inputs, stop })
            }
        })
    })
}

/// The memory of `N` hashes. Each has the array's blocks, then its lanes, then a spare block.
struct Memory<'a, const N: usize> {
    hashes: [Block<'a>; N],
    parameters: Parameters,
}

impl<'a, const N: usize> Memory<'a, N> {
    fn parts(parameters: Parameters) -> usize {
        N * (parameters.n() as usize + parameters.p as usize + 1) * 2 * parameters.r as usize
    }

    fn new(parts: &'a mut [Part], parameters: Parameters) -> Self {
        let (parts, each) =
            (Aliased::from_mut(parts).as_slice_of_cells(), Self::parts(parameters) / N);
        Self { hashes: from_fn(|hash| &parts[hash * each..][..each]), parameters }
    }

    #[inline(always)]
    fn block(&self, hash: usize, block: usize) -> Block<'a> {
        let parts = 2 * self.parameters.r as usize;
        &self.hashes[hash][block * parts..][..parts]
    }

    fn lane(&self, lane: u32) -> usize {
        self.parameters.n() as usize + lane as usize
    }

    fn run<R: Row, M: Mixer<N>>(&self, pass: &Pass, mixer: &mut M, stop: &Stop) -> Result<()> {
        let (lane, spare) = (self.lane(pass.lane), self.lane(self.parameters.p));
        let first = pass.first_block as usize;
        for hash in (0..N).filter(|_| pass.kind == Kind::Fill) {
            copy(self.block(hash, lane), self.block(hash, first));
        }
        for step in 0..pass.steps as usize {
            stop.check()?;
            // The other block is one of `choices`, from `base` on.
            let (input, output, base, choices) = match pass.kind {
                Kind::Fill => {
                    let output =
                        if step + 1 < pass.steps as usize { first + step + 1 } else { lane };
                    let choices = 1 << step.max(1).ilog2();
                    (first + step, output, first + step.saturating_sub(choices), choices)
                }
                _ if M::IS_PWXFORM => (lane, lane, first, pass.blocks as usize),
                _ => {
                    ([lane, spare][step % 2], [spare, lane][step % 2], first, pass.blocks as usize)
                }
            };
            let steps: [Step<'_>; N] = from_fn(|hash| {
                let input = self.block(hash, input);
                let random = input[input.len() - 1].get()[0].0[0] as usize;
                let other = self.block(hash, base + (random & (choices - 1)));
                Step { input, other, output: self.block(hash, output) }
            });
            match pass.kind {
                Kind::Fill if !M::IS_PWXFORM || step < 2 => {
                    mix::<R, N, false, false>(mixer, &steps)
                }
                Kind::Rewrite if M::IS_PWXFORM => mix::<R, N, true, true>(mixer, &steps),
                _ => mix::<R, N, true, false>(mixer, &steps),
            }
        }
        Ok(())
    }

    /// Makes a lane's S-boxes: they are the array of a small scrypt on its first 128 bytes.
    fn seed<R: Row>(&self, lane: u32, boxes: &mut Boxes<N>, stop: &Stop) -> Result<()> {
        let small = Parameters { flavour: Flavour::Scrypt, log_n: 7, r: 1, p: 1, t: 0 };
        let mut parts = vec![Part::zeroed(); Self::parts(small)];
        let seeds = Memory::<N>::new(&mut parts, small);
        let ends = |hash: usize| {
            (&self.block(hash, self.lane(lane))[..2], seeds.block(hash, seeds.lane(0)))
        };
        (0..N).map(ends).for_each(|(lane, seed)| copy(lane, seed));
        let fill = passes(small).next().expect("a fill");
        seeds.run::<R, _>(&Pass { steps: BOX_BYTES as u64 / 128, ..fill }, &mut Salsa, stop)?;
        (0..N).map(ends).for_each(|(lane, seed)| copy(seed, lane));
        for (hash, parts) in parts.chunks(parts.len() / N).enumerate() {
            for (sbox, cells) in boxes.iter_mut().zip(parts.as_flattened().as_chunks().0) {
                sbox[hash] = *cells;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn mix<R: Row, const N: usize, const TAKES: bool, const REPLACES: bool>(
    mixer: &mut impl Mixer<N>,
    steps: &[Step<'_>; N],
) {
    R::outlined(
        #[inline(always)]
        || mixer.mix::<R, TAKES, REPLACES>(steps),
    );
}

fn copy(from: Block<'_>, to: Block<'_>) {
    from.iter().zip(to).for_each(|(from, to)| to.set(from.get()));
}

fn from_bytes(bytes: Part) -> Part {
    let words: [u32; 16] = cast(bytes);
    cast::<[u32; 16], _>(from_fn(|place| u32::from_le(words[word_at(place)])))
}

fn to_bytes(part: Part) -> Part {
    let mut words = [0; 16];
    for (place, word) in cast::<_, [u32; 16]>(part).into_iter().enumerate() {
        words[word_at(place)] = word.to_le();
    }
    cast(words)
}

struct Body<'a, const BOXES: bool> {
    parameters: Parameters,
    inputs: &'a [Input<'a>],
    stop: &'a Stop,
}

impl<const BOXES: bool> RowJob for Body<'_, BOXES> {
    type Output = Result<Vec<Key>>;
    // The S-boxes of a third hash would not fit the first-level cache.
    const MOST_HASHES: Interleave =
        if BOXES { Interleave::always(2) } else { Interleave { sse2: 3, ..Interleave::always(4) } };

    fn run<R: Row, const N: usize>(self) -> Self::Output {
        let Self { parameters, inputs, stop } = self;
        let (all_parts, block_parts) = (Memory::<N>::parts(parameters), 2 * parameters.r as usize);
        let mut scratch =
            Scratch::new(all_parts.checked_mul(size_of::<Part>()).expect("a checked cost"))?;
        let parts: &mut [Part] = scratch.values();
        let first_lane = parameters.n() as usize * block_parts;
        let lanes = first_lane..first_lane + parameters.p as usize * block_parts;

        let mut passwords: Vec<Vec<u8>> = Vec::new();
        for (own, input) in parts.chunks_mut(all_parts / N).zip(inputs) {
            let lanes = &mut own[lanes.clone()];
            pbkdf2_hmac::<Sha256>(&input.password, input.salt, 1, cast_slice_mut(lanes));
            let is_plain = parameters.flavour == Flavour::Scrypt;
            passwords
                .push(if is_plain { &input.password } else { &cast_slice(lanes)[..32] }.into());
            lanes.iter_mut().for_each(|part| *part = from_bytes(*part));
        }

        let memory = Memory::<N>::new(parts, parameters);
        let mut boxes = vec![Boxes::<N>::zeroed(); if BOXES { parameters.p as usize } else { 0 }];
        for (lane, boxes) in (0..).zip(&mut boxes) {
            memory.seed::<R>(lane, boxes, stop)?;
        }
        for (hash, password) in passwords.iter_mut().enumerate().filter(|_| BOXES) {
            let last = memory.block(hash, memory.lane(0))[block_parts - 1].get();
            *password = hmac(cast_slice(&to_bytes(last)), password).into();
        }
        for pass in passes(parameters) {
            if BOXES {
                let calls = pass.calls_before(0, parameters.r) as usize;
                memory.run::<R, _>(
                    &pass,
                    &mut Pwxform { boxes: &mut boxes[pass.lane as usize], calls },
                    stop,
                )?;
            } else {
                memory.run::<R, _>(&pass, &mut Salsa, stop)?;
            }
        }

        let gather = |(own, password): (&mut [Part], &Vec<u8>)| {
            let (lanes, mut key) = (&mut own[lanes.clone()], Key::default());
            lanes.iter_mut().for_each(|part| *part = to_bytes(*part));
            pbkdf2_hmac::<Sha256>(password, cast_slice(lanes), 1, &mut key);
            key
        };
        Ok(parts.chunks_mut(all_parts / N).zip(&passwords).map(gather).collect())
    }
}

impl<const BOXES: bool> TimedRows for Body<'_, BOXES> {
    fn sample<R: Row, const N: usize>() -> usize {
        let flavour = if BOXES { Flavour::ReadWrite } else { Flavour::Scrypt };
        let parameters = Parameters { flavour, log_n: 8, r: 8, p: 1, t: 0 };
        let inputs: [Input<'_>; N] = from_fn(|hash| Input { password: vec![1; hash], salt: &[] });
        std::hint::black_box(
            &Body::<BOXES> { parameters, inputs: &inputs, stop: &Stop::default() }.run::<R, N>(),
        );
        N
    }
}
