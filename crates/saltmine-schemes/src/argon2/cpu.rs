//! Argon2 on the CPU. Two hashes take turns by blocks, so that one's reference arrives from memory
//! while the other computes.

use super::block::{Block, compress};
use super::parameters::{Parameters, Segment};
use super::{Argon2, outer};
use crate::search::{Batch, Hit, Pair, Searcher, in_waves, interleave_within};
use crate::{Scheme, Setting};
use saltmine_devices::{Cpu, Result, Scratch, Stop};
use saltmine_lanes::{Job, Simd, Vector, prefetch};
use std::hint::black_box;

const INTERLEAVE: usize = 2;
/// The references that one block of addresses gives.
const ADDRESSES: u32 = 128;

pub struct CpuSearcher {
    scheme: &'static Argon2,
    simd: Simd,
    share: u64,
}

impl CpuSearcher {
    pub fn new(scheme: &'static Argon2, cpu: &Cpu) -> Self {
        Self { scheme, simd: cpu.fastest(Sample), share: cpu.memory_share() }
    }
}

impl Searcher for CpuSearcher {
    fn width(&self, setting: &Setting) -> usize {
        interleave_within(self.share, self.scheme.cost(setting), INTERLEAVE)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        in_waves(
            batch,
            |setting| self.width(setting),
            |pairs| {
                self.simd.run(Wave {
                    parameters: self.scheme.parameters(pairs[0].setting()),
                    pairs,
                    stop,
                })
            },
        )
    }

    fn variant(&self) -> String {
        self.simd.to_string()
    }
}

fn compress_with<V: Vector<Scalar = u64>>(
    previous: &mut Block,
    other: &Block,
    old: Option<&Block>,
) {
    V::outlined(
        #[inline(always)]
        || compress::<V>(previous, other, old),
    );
}

/// One hash on its way through a segment.
struct Filler<'a> {
    blocks: &'a mut [Block],
    previous: Block,
    /// The block that the next one refers to.
    reference: usize,
}

struct Wave<'a> {
    parameters: Parameters,
    pairs: &'a [Pair<'a>],
    stop: &'a Stop,
}

impl Wave<'_> {
    fn addresses<V: Vector<Scalar = u64>>(&self, segment: Segment, index: u32) -> Block {
        let (Parameters { kind, t, .. }, mut words) = (self.parameters, [0; 128]);
        let counter = [
            segment.pass,
            segment.lane,
            segment.slice,
            self.parameters.blocks(),
            t,
            kind as u32,
            index / ADDRESSES + 1,
        ];
        words[..counter.len()].copy_from_slice(&counter.map(u64::from));
        let mut block = Block::of(&words);
        (0..2).for_each(|_| compress_with::<V>(&mut block, &Block::ZERO, None));
        block
    }

    fn fill<V: Vector<Scalar = u64>>(
        &self,
        fillers: &mut [Filler<'_>],
        segment: Segment,
    ) -> Result<()> {
        let parameters = self.parameters;
        let (length, lane_blocks) =
            (parameters.segment_blocks(), parameters.lane_blocks() as usize);
        let (lane_start, offset) =
            (segment.lane as usize * lane_blocks, (segment.slice * length) as usize);
        let (first, mut addresses) = (segment.first_index(), None);
        let before = lane_start + (offset + first as usize + lane_blocks - 1) % lane_blocks;
        fillers.iter_mut().for_each(|filler| filler.previous = filler.blocks[before]);

        // Each turn computes the block before `index`, and looks up the reference of that at `index`.
        for index in first..=length {
            if index == first || index % ADDRESSES == 0 {
                self.stop.check()?;
                addresses =
                    parameters.is_independent(segment).then(|| self.addresses::<V>(segment, index));
            }
            let place = lane_start + offset + index as usize;
            for Filler { blocks, previous, reference } in &mut *fillers {
                if index > first {
                    let old = parameters.keeps_old(segment).then_some(&blocks[place - 1]);
                    compress_with::<V>(previous, &blocks[*reference], old);
                    V::outlined(
                        #[inline(always)]
                        || blocks[place - 1] = *previous,
                    );
                }
                if index < length {
                    let random = addresses
                        .as_ref()
                        .map_or(previous.word(0), |block| block.word((index % ADDRESSES) as usize));
                    *reference = parameters.reference(segment, index, random);
                    blocks[*reference].0.iter().for_each(prefetch);
                }
            }
        }
        Ok(())
    }
}

impl Job for Wave<'_> {
    type Scalar = u64;
    type Output = Result<Vec<u64>>;
    const MAX_INTERLEAVE: usize = 1;

    fn run<V: Vector<Scalar = u64>>(self) -> Self::Output {
        let parameters = self.parameters;
        let (count, lane_blocks) =
            (parameters.blocks() as usize, parameters.lane_blocks() as usize);
        let mut scratch = Scratch::new(self.pairs.len() * count * size_of::<Block>())?;
        let mut fillers = Vec::new();
        for (blocks, pair) in scratch.values::<Block>().chunks_mut(count).zip(self.pairs) {
            for (i, words) in outer::first_blocks(parameters, pair).enumerate() {
                blocks[i / 2 * lane_blocks + i % 2] = Block::of(&words);
            }
            fillers.push(Filler { blocks, previous: Block::ZERO, reference: 0 });
        }
        for slice in parameters.slices() {
            (0..parameters.p)
                .try_for_each(|lane| self.fill::<V>(&mut fillers, Segment { lane, ..slice }))?;
        }
        let key = |filler: &Filler<'_>| {
            let last = |lane: &[Block]| std::array::from_fn(|i| lane[lane_blocks - 1].word(i));
            outer::key_from(parameters, filler.blocks.chunks(lane_blocks).map(last))
        };
        Ok(fillers.iter().map(key).collect())
    }
}

/// Some compressions of nothing, to time a variant by.
#[derive(Clone, Copy)]
struct Sample;

impl Job for Sample {
    type Scalar = u64;
    type Output = usize;
    const MAX_INTERLEAVE: usize = 1;

    fn run<V: Vector<Scalar = u64>>(self) -> usize {
        let mut block = Block::ZERO;
        (0..500).for_each(|_| compress_with::<V>(black_box(&mut block), &Block::ZERO, None));
        1
    }
}
