//! PBKDF2 on SIMD lanes. Each lane has its own lengths, salt and iterations.

use super::{Recipe, iterations};
use crate::Setting;
use crate::primitives::{BlockHash, Text, compress_blocks, plain};
use crate::search::{Batch, Hit, Pair, Searcher};
use saltmine_devices::{Cpu, Result, Stop};
use saltmine_lanes::{Job, Simd, Vector};
use std::marker::PhantomData;

/// How often a costly hash looks for a stop.
const ITERATIONS_BETWEEN_CHECKS: u32 = 4096;

pub fn on_cpu<R: Recipe>(cpu: &Cpu) -> Box<dyn Searcher> {
    let sample = Sample::<R::Hash>(PhantomData);
    let simd = cpu.fastest(sample);
    Box::new(CpuSearcher { simd, width: simd.run(sample), key: R::key, sample })
}

struct CpuSearcher<H> {
    simd: Simd,
    width: usize,
    key: fn(&[u8]) -> u64,
    sample: Sample<H>,
}

impl<H: BlockHash> Searcher for CpuSearcher<H> {
    fn width(&self, _: &Setting) -> usize {
        self.width
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (mut pairs, mut hits) = (Vec::new(), Vec::new());
        batch.for_each_pair(|pair| {
            pairs.push(pair);
            Ok(())
        })?;
        // Lanes wait for the costliest among them.
        pairs.sort_by_key(|pair| iterations(pair.setting()));
        for pairs in pairs.chunks(self.width) {
            let derived = self.simd.run(Group { pairs, stop, hash: self.sample.0 })?;
            hits.extend(pairs.iter().zip(derived).filter_map(|(pair, d)| pair.hit((self.key)(&d))));
        }
        Ok(hits)
    }

    fn variant(&self) -> String {
        self.simd.to_string()
    }
}

/// Up to one vector of hashes, the cheapest first. Returns each one's derived block.
struct Group<'a, H> {
    pairs: &'a [Pair<'a>],
    stop: &'a Stop,
    hash: PhantomData<H>,
}

/// HMAC's inner and outer key blocks, and the result of the first iteration.
fn start<H: BlockHash>(pair: &Pair<'_>) -> [Vec<u8>; 3] {
    let mut key: Vec<u8> = pair.password().collect();
    if key.len() > H::BLOCK_BYTES {
        key = plain::digest::<H>(&[&key]);
    }
    key.resize(H::BLOCK_BYTES, 0);
    let [inner, outer] = [0x36, 0x5c].map(|pad| Vec::from_iter(key.iter().map(|byte| byte ^ pad)));
    let first = plain::digest::<H>(&[&inner, &pair.setting().salt, &1u32.to_be_bytes()]);
    let first = plain::digest::<H>(&[&outer, &first]);
    [inner, outer, first]
}

impl<H: BlockHash> Job for Group<'_, H> {
    type Scalar = H::Scalar;
    type Output = Result<Vec<Vec<u8>>>;
    const MAX_INTERLEAVE: usize = H::MAX_INTERLEAVE;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> Self::Output {
        let mut texts = Loop::<H, V>::blank();
        for (lane, pair) in self.pairs.iter().enumerate() {
            for (text, bytes) in texts.iter_mut().zip(start::<H>(pair)) {
                text.set_lane(lane, bytes.into_iter());
            }
        }
        let (mut state, mut done, mut derived) = (Loop::new(texts), 1, Vec::new());
        for (lane, pair) in self.pairs.iter().enumerate() {
            while let left @ 1.. = iterations(pair.setting()) - done {
                self.stop.check()?;
                state.run(left.min(ITERATIONS_BETWEEN_CHECKS));
                done += left.min(ITERATIONS_BETWEEN_CHECKS);
            }
            derived.push((0..H::DIGEST_BYTES).map(|i| state.sum.byte(lane, i)).collect());
        }
        Ok(derived)
    }
}

struct Loop<H, V> {
    /// The states after the inner and the outer key block.
    keyed: [[V; 8]; 2],
    /// The last result, padded as the message that follows a key block.
    block: Vec<V>,
    sum: Text<H, V>,
}

impl<H: BlockHash, V: Vector<Scalar = H::Scalar>> Loop<H, V> {
    fn blank() -> [Text<H, V>; 3] {
        [H::BLOCK_BYTES, H::BLOCK_BYTES, H::DIGEST_BYTES].map(Text::zeros)
    }

    fn new([inner, outer, first]: [Text<H, V>; 3]) -> Self {
        let keyed = [inner, outer].map(|key| {
            let mut state = std::array::from_fn(|i| V::splat(H::IV[i % H::IV.len()]));
            compress_blocks::<H, V>(&mut state, &key.words);
            state
        });
        Self { keyed, block: first.clone().padded(H::BLOCK_BYTES), sum: first }
    }

    fn run(&mut self, iterations: u32) {
        V::outlined(
            #[inline(always)]
            || {
                let words = H::IV.len();
                for _ in 0..iterations {
                    for mut state in self.keyed {
                        compress_blocks::<H, V>(&mut state, &self.block[..16]);
                        self.block[..words].copy_from_slice(&state[..words]);
                    }
                    for i in 0..words {
                        self.sum.words[i] = self.sum.words[i] ^ self.block[i];
                    }
                }
            },
        );
    }
}

/// A few iterations of nothing, to time a variant by. Returns its lanes.
#[derive(Clone, Copy)]
struct Sample<H>(PhantomData<H>);

impl<H: BlockHash> Job for Sample<H> {
    type Scalar = H::Scalar;
    type Output = usize;
    const MAX_INTERLEAVE: usize = H::MAX_INTERLEAVE;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> usize {
        std::hint::black_box(&mut Loop::<H, V>::new(Loop::blank())).run(200);
        V::LANES
    }
}
