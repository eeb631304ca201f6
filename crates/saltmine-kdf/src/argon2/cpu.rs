//! Argon2 on the CPU. Two hashes take turns by blocks, so that one's reference arrives from memory
//! while the other computes.

use super::block::{Block, compress};
use super::indexing::{Matrix, Segment};
use super::outer;
use saltmine_core::kdf::argon2::Argon2;
use saltmine_core::{Pair, Setting};
use saltmine_devices::{Cpu, Result, Scratch, Stop, Timed};
use saltmine_lanes::{Interleave, Job, Vector, prefetch};
use saltmine_search::{Searcher, interleave_within, on_cpu_by_digests};
use std::hint::black_box;

const INTERLEAVE: usize = 2;
/// The references that one block of addresses gives.
const ADDRESSES: u32 = 128;

pub fn searcher(cpu: &Cpu) -> Box<dyn Searcher> {
    let ((simd, _), share) = (cpu.fastest::<Wave<'_>>(), cpu.memory_share());
    let width = move |setting: &Setting| interleave_within(share, setting.kdf.cost(), INTERLEAVE);
    on_cpu_by_digests(simd, width, move |pairs, stop| {
        simd.run(Wave { matrix: Matrix::of(pairs[0].setting()), pairs, stop })
    })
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
    matrix: Matrix,
    pairs: &'a [Pair<'a>],
    stop: &'a Stop,
}

impl Wave<'_> {
    fn addresses<V: Vector<Scalar = u64>>(&self, segment: Segment, index: u32) -> Block {
        let (Argon2 { kind, t, .. }, mut words) = (*self.matrix, [0; 128]);
        let counter = [
            segment.pass,
            segment.lane,
            segment.slice,
            self.matrix.blocks(),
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
        let matrix = self.matrix;
        let (length, lane_blocks) = (matrix.segment_blocks(), matrix.lane_blocks() as usize);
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
                    matrix.is_independent(segment).then(|| self.addresses::<V>(segment, index));
            }
            let place = lane_start + offset + index as usize;
            for Filler { blocks, previous, reference } in &mut *fillers {
                if index > first {
                    let old = matrix.keeps_old(segment).then_some(&blocks[place - 1]);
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
                    *reference = matrix.reference(segment, index, random);
                    blocks[*reference].0.iter().for_each(prefetch);
                }
            }
        }
        Ok(())
    }
}

impl Job for Wave<'_> {
    type Scalar = u64;
    type Output = Result<Vec<u8>>;
    const INTERLEAVE: Interleave = Interleave::always(1);

    fn run<V: Vector<Scalar = u64>>(self) -> Self::Output {
        let matrix = self.matrix;
        let (count, lane_blocks) = (matrix.blocks() as usize, matrix.lane_blocks() as usize);
        let mut scratch = Scratch::new(self.pairs.len() * count * size_of::<Block>())?;
        let mut fillers = Vec::new();
        for (blocks, pair) in scratch.values::<Block>().chunks_mut(count).zip(self.pairs) {
            for (i, words) in outer::first_blocks(matrix, pair).enumerate() {
                blocks[i / 2 * lane_blocks + i % 2] = Block::of(&words);
            }
            fillers.push(Filler { blocks, previous: Block::ZERO, reference: 0 });
        }
        for slice in matrix.slices() {
            (0..matrix.p)
                .try_for_each(|lane| self.fill::<V>(&mut fillers, Segment { lane, ..slice }))?;
        }
        let digest = |filler: &Filler<'_>| {
            let last = |lane: &[Block]| std::array::from_fn(|i| lane[lane_blocks - 1].word(i));
            outer::digest_from(matrix, filler.blocks.chunks(lane_blocks).map(last))
        };
        Ok(fillers.iter().flat_map(digest).collect())
    }
}

impl Timed for Wave<'_> {
    fn sample<V: Vector<Scalar = u64>>() -> usize {
        let mut block = Block::ZERO;
        (0..500).for_each(|_| compress_with::<V>(black_box(&mut block), &Block::ZERO, None));
        1
    }
}
