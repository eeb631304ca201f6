//! PBKDF2 on SIMD lanes. Each lane has its own lengths, salt and iterations.

use super::{iterations, whole_keys};
use saltmine_core::kdf::pbkdf2::{Output, Pbkdf2};
use saltmine_core::{Batch, Hit, Pair, Setting, key_of};
use saltmine_devices::{Cpu, Result, Stop, Timed};
use saltmine_digests::{BlockHash, Text, compress_blocks, is_worth_unrolling, plain};
use saltmine_lanes::{Interleave, Job, Scalar, Simd, Vector};
use saltmine_search::Searcher;
use std::marker::PhantomData;

/// How often a costly hash looks for a stop.
const ITERATIONS_BETWEEN_CHECKS: u32 = 4096;

pub fn searcher<H: BlockHash>(cpu: &Cpu) -> Box<dyn Searcher> {
    let (simd, width) = cpu.fastest::<Group<'_, H>>();
    Box::new(Iterating::<H> { simd, width, hash: PhantomData })
}

struct Iterating<H> {
    simd: Simd,
    width: usize,
    hash: PhantomData<H>,
}

impl<H: BlockHash> Searcher for Iterating<H> {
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
            let blocks =
                self.simd.run(Group::<H> { pairs, work: None, stop, hash: PhantomData })?;
            let hit = |(pair, block): (&Pair<'_>, Vec<u8>)| {
                pair.hit(key_of(
                    &Pbkdf2::of(pair.setting().kdf).finish(&block, &pair.setting().salt),
                ))
            };
            hits.extend(pairs.iter().zip(blocks).filter_map(hit));
        }
        Ok(hits)
    }

    fn digests(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        whole_keys(wave, |work| {
            let blocks = |pairs| {
                self.simd.run(Group::<H> { pairs, work: Some(work), stop, hash: PhantomData })
            };
            Ok(wave.chunks(self.width).map(blocks).collect::<Result<Vec<_>>>()?.concat().concat())
        })
    }

    fn variant(&self) -> String {
        self.simd.to_string()
    }
}

/// Up to one vector of hashes, the cheapest first. Returns each one's derived block.
struct Group<'a, H> {
    pairs: &'a [Pair<'a>],
    /// What stands in for their own work, to get another block.
    work: Option<Pbkdf2>,
    stop: &'a Stop,
    hash: PhantomData<H>,
}

fn is_chain(pair: &Pair<'_>) -> bool {
    Pbkdf2::of(pair.setting().kdf).output == Output::LastHmac
}

/// HMAC's inner and outer key blocks, and the result of the first iteration.
fn start<H: BlockHash>(pair: &Pair<'_>, work: Option<Pbkdf2>) -> [Vec<u8>; 3] {
    let mut key: Vec<u8> = pair.password().collect();
    if key.len() > H::BLOCK_BYTES {
        key = plain::digest::<H>(&[&key]);
    }
    key.resize(H::BLOCK_BYTES, 0);
    let [inner, outer] = [0x36, 0x5c].map(|pad| Vec::from_iter(key.iter().map(|byte| byte ^ pad)));
    let block_number = work.unwrap_or(Pbkdf2::of(pair.setting().kdf)).place().0.to_be_bytes();
    let block_number = if is_chain(pair) { &[][..] } else { &block_number };
    let first = plain::digest::<H>(&[&inner, &pair.setting().salt, block_number]);
    let first = plain::digest::<H>(&[&outer, &first]);
    [inner, outer, first]
}

impl<H: BlockHash> Job for Group<'_, H> {
    type Scalar = H::Scalar;
    type Output = Result<Vec<Vec<u8>>>;
    const INTERLEAVE: Interleave = H::INTERLEAVE;
    const IS_SHA256: bool = H::IS_SHA256;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> Self::Output {
        let mut texts = Loop::<H, V>::blank();
        for (lane, pair) in self.pairs.iter().enumerate() {
            for (text, bytes) in texts.iter_mut().zip(start::<H>(pair, self.work)) {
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
            let last = is_chain(pair).then(|| Text::new(state.last.into(), H::DIGEST_BYTES));
            let block = last.as_ref().unwrap_or(&state.sum);
            derived.push((0..H::DIGEST_BYTES).map(|i| block.byte(lane, i)).collect());
        }
        Ok(derived)
    }
}

struct Loop<H, V> {
    /// The states after the inner and the outer key block.
    keyed: [[V; 8]; 2],
    last: [V; 8],
    sum: Text<H, V>,
}

impl<H: BlockHash, V: Vector<Scalar = H::Scalar>> Loop<H, V> {
    const WORDS: usize = H::IV.len();

    fn blank() -> [Text<H, V>; 3] {
        [H::BLOCK_BYTES, H::BLOCK_BYTES, H::DIGEST_BYTES].map(Text::zeros)
    }

    fn new([inner, outer, first]: [Text<H, V>; 3]) -> Self {
        let keyed = [inner, outer].map(|key| {
            let mut state = std::array::from_fn(|i| V::splat(H::IV[i % Self::WORDS]));
            compress_blocks::<H, V>(&mut state, &key.words);
            state
        });
        Self { keyed, last: std::array::from_fn(|i| first.words[i % Self::WORDS]), sum: first }
    }

    fn run(&mut self, iterations: u32) {
        V::outlined(
            #[inline(always)]
            || {
                let (mut last, sum) = (self.last, &mut self.sum.words[..Self::WORDS]);
                // One body serves the inner hash and the outer.
                for half in 0..2 * iterations as usize {
                    let block = Self::after_key(last);
                    last = self.keyed[half % 2];
                    if const { is_worth_unrolling::<V>() } {
                        H::compress_unrolled(&mut last[..Self::WORDS], &block);
                    } else {
                        H::compress(&mut last[..Self::WORDS], &block);
                    }
                    if half % 2 == 1 {
                        for i in 0..Self::WORDS {
                            sum[i] = sum[i] ^ last[i];
                        }
                    }
                }
                self.last = last;
            },
        );
    }

    /// `digest`, padded as the message that follows a key block.
    #[inline(always)]
    fn after_key(digest: [V; 8]) -> [V; 16] {
        let mut block = [V::zero(); 16];
        block[..Self::WORDS].copy_from_slice(&digest[..Self::WORDS]);
        block[Self::WORDS] = V::splat(Scalar::truncate(if H::BIG_ENDIAN {
            1 << (H::Scalar::BITS - 1)
        } else {
            0x80
        }));
        block[plain::length_word::<H>()] =
            V::splat(Scalar::truncate(8 * (H::BLOCK_BYTES + H::DIGEST_BYTES) as u64));
        block
    }
}

impl<H: BlockHash> Timed for Group<'_, H> {
    fn sample<V: Vector<Scalar = H::Scalar>>() -> usize {
        std::hint::black_box(&mut Loop::<H, V>::new(Loop::blank())).run(200);
        V::LANES
    }
}
