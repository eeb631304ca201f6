//! The loop on SIMD lanes. Lanes share their lengths, but each has its own salt and rounds.

use super::{Inputs, PATTERNS, PERIOD, Shape, pattern, pattern_bits, rounds, start};
use saltmine_core::kdf::crypt::Kind;
use saltmine_core::{Batch, Hit, Pair, key_of};
use saltmine_devices::{Cpu, Result, Stop, Timed};
use saltmine_digests::{BlockHash, Text, compress_blocks, place};
use saltmine_lanes::{Interleave, Job, Scalar, Vector};
use saltmine_search::{Searcher, on_cpu};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Range;

/// How often a costly hash looks for a stop.
const ROUNDS_BETWEEN_CHECKS: usize = 5000;

/// Enough for passwords of 7 bytes in every round, and of 15 in some.
const SHORT_WORDS: usize = 10;

pub fn searcher<H: BlockHash>(kind: Kind, cpu: &Cpu) -> Box<dyn Searcher> {
    let (simd, width) = cpu.fastest::<Group<'_, H>>();
    let search = move |batch: &Batch<'_>, stop: &Stop| {
        let mut hits = Vec::new();
        let mut compute = |shape: Shape, pairs: &[Pair<'_>]| {
            hits.extend(simd.run(Group::<H> { kind, shape, pairs, stop, hash: PhantomData })?);
            Ok(())
        };
        let mut waiting: BTreeMap<Shape, Vec<Pair<'_>>> = BTreeMap::new();
        batch.for_each_pair(|pair| {
            let shape = Shape { password: pair.length(), salt: pair.salt.setting.salt.len() };
            let pairs = waiting.entry(shape).or_default();
            pairs.push(pair);
            if pairs.len() == width {
                compute(shape, pairs)?;
                pairs.clear();
            }
            Ok(())
        })?;
        for (shape, pairs) in waiting.iter().filter(|(_, pairs)| !pairs.is_empty()) {
            compute(*shape, pairs)?;
        }
        Ok(hits)
    };
    on_cpu(simd, move |_| width, search)
}

/// Up to one vector of hashes.
struct Group<'a, H> {
    kind: Kind,
    hash: PhantomData<H>,
    shape: Shape,
    pairs: &'a [Pair<'a>],
    stop: &'a Stop,
}

impl<H: BlockHash> Job for Group<'_, H> {
    type Scalar = H::Scalar;
    type Output = Result<Vec<Hit>>;
    // Each round also moves its digest about, which a second vector hides. MD5 is one long chain,
    // and needs six where an instruction takes two cycles. With AVX2, so many overflow the decoded code's cache.
    const INTERLEAVE: Interleave = match H::DIGEST_BYTES {
        ..=16 => Interleave { avx512: (6, 6), ..H::INTERLEAVE },
        _ => Interleave { avx2: 2, ..H::INTERLEAVE },
    };
    const IS_SHA256: bool = H::IS_SHA256;

    fn run<V: Vector<Scalar = Self::Scalar>>(self) -> Self::Output {
        let mut password = Text::<H, V>::zeros(self.shape.password);
        let mut salt = Text::zeros(self.shape.salt);
        for (lane, pair) in self.pairs.iter().enumerate() {
            password.set_lane(lane, pair.password());
            salt.set_lane(lane, pair.salt.setting.salt.iter().copied());
        }
        let mut state =
            Loop::new(start::inputs(self.kind, password, salt), pattern_bits(self.kind));

        let ends = || self.pairs.iter().map(|pair| rounds(&pair.salt.setting));
        let (mut done, mut hits) = (0, Vec::new());
        while let Some(next_end) = ends().filter(|&end| end > done).min() {
            self.stop.check()?;
            let until = next_end.min(done + ROUNDS_BETWEEN_CHECKS);
            state.run(done..until);
            done = until;
            for (lane, _) in ends().enumerate().filter(|&(_, end)| end == done) {
                let start: [u8; 8] = std::array::from_fn(|i| state.digest.byte(lane, i));
                hits.extend(self.pairs[lane].hit(key_of(&start)));
            }
        }
        Ok(hits)
    }
}

/// A pattern's message, built once. A round only writes the digest into it.
struct Template<V> {
    words: Vec<V>,
    /// The blocks after the digest never change, so SHA-2 has their schedules here in their place.
    schedules: Vec<Vec<V>>,
    digest_at: usize,
    /// The words at the digest's two ends, without it.
    edges: [V; 2],
    /// Whether it ends within `SHORT_WORDS`, so that MD5 need not add the zeros that follow.
    is_short: bool,
}

struct Loop<H, V> {
    digest: Text<H, V>,
    templates: Vec<Template<V>>,
}

impl<H: BlockHash, V: Vector<Scalar = H::Scalar>> Loop<H, V> {
    fn new(mut inputs: Inputs<H, V>, pattern_bits: usize) -> Self {
        V::outlined(
            #[inline(always)]
            || {
                let digest = std::mem::replace(&mut inputs.digest, Text::zeros(H::DIGEST_BYTES));
                let mut templates = Vec::with_capacity(PATTERNS);
                for pattern in 0..PATTERNS {
                    let (mut words, digest_at) = inputs.message(pattern & pattern_bits);
                    let first = digest_at / H::Scalar::BYTES;
                    let edges = [words[first], words[first + H::IV.len()]];
                    let is_short =
                        words.len() == 16 && words[14].lane(0).into() < 32 * SHORT_WORDS as u64;
                    let changing = (digest_at + H::DIGEST_BYTES).div_ceil(H::BLOCK_BYTES);
                    let mut schedules = Vec::new();
                    for block in &words.as_chunks().0[changing..] {
                        schedules.extend(H::schedule(block));
                    }
                    words.truncate(words.len() - 16 * schedules.len());
                    templates.push(Template { words, schedules, digest_at, edges, is_short });
                }
                Self { digest, templates }
            },
        )
    }

    fn run(&mut self, rounds: Range<usize>) {
        V::outlined(
            #[inline(always)]
            || {
                let mut digest = [V::zero(); 8];
                let digest = &mut digest[..H::IV.len()];
                digest.copy_from_slice(&self.digest.words);
                for round in rounds {
                    let template = &mut self.templates[pattern(round)];
                    place::<H, V>(&mut template.words, template.digest_at, digest, &template.edges);
                    #[expect(clippy::needless_range_loop, reason = "a constant bound unrolls")]
                    for i in 0..H::IV.len() {
                        digest[i] = V::splat(H::IV[i]);
                    }
                    // A call is a tenth of MD5's time.
                    if const { H::DIGEST_BYTES <= 16 } && template.is_short {
                        let mut block = *template.words.first_chunk().expect("a block");
                        block[SHORT_WORDS..14].fill(V::zero());
                        block[15] = V::zero();
                        H::compress_chained(digest, &block);
                    } else if const { H::DIGEST_BYTES <= 16 } {
                        for block in template.words.as_chunks().0 {
                            H::compress_chained(digest, block);
                        }
                    } else if const { H::IS_SHA256 && V::HAS_LUT3 } {
                        for block in template.words.as_chunks().0 {
                            // Inlined, it would share its registers with this loop.
                            V::outlined(
                                #[inline(always)]
                                || H::compress_chained(&mut digest[..8], block),
                            );
                        }
                    } else {
                        // A second copy would only slow the build.
                        compress_blocks::<H, V>(digest, &template.words);
                    }
                    for schedule in &template.schedules {
                        H::compress_scheduled(digest, schedule);
                    }
                }
                self.digest.words.copy_from_slice(digest);
            },
        );
    }
}

impl<H: BlockHash> Timed for Group<'_, H> {
    fn sample<V: Vector<Scalar = H::Scalar>>() -> usize {
        let [digest, password, salt] = [H::DIGEST_BYTES, 7, 8].map(Text::<H, V>::zeros);
        let mut state = Loop::new(Inputs { digest, password, salt }, PATTERNS - 1);
        state.run(0..8 * PERIOD);
        std::hint::black_box(&state.digest);
        V::LANES
    }
}
