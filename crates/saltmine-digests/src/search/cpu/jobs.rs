//! The SIMD loops of a fast hash.

use super::messages::{MOST_LANES, Row};
use crate::functions::{BlockHash, Shortcut, compress_blocks, is_worth_unrolling, plain};
use saltmine_core::kdf::digest::{Digest, Form, Function};
use saltmine_core::{Salt, Setting};
use saltmine_devices::Timed;
use saltmine_lanes::{Interleave, Job, Vector};
use std::hint::black_box;

use std::slice::ChunksExact;

/// A block in each lane. As a job, it gives the first two words of their digests.
pub struct Blocks<H: BlockHash>(pub [Row<H>; 16]);

impl<H: BlockHash> Blocks<H> {
    pub fn new() -> Self {
        Self([[H::Scalar::default(); MOST_LANES]; 16])
    }

    #[inline]
    pub fn set(&mut self, lane: usize, block: [H::Scalar; 16]) {
        self.0.iter_mut().zip(block).for_each(|(row, word)| row[lane] = word);
    }

    #[inline(always)]
    fn load<V: Vector<Scalar = H::Scalar>>(&self, first_lane: usize) -> [V; 16] {
        let mut block = [V::zero(); 16];
        for (word, row) in block.iter_mut().zip(&self.0) {
            *word = V::load(&row[first_lane..]);
        }
        block
    }
}

#[inline(always)]
fn first_state<H: BlockHash, V: Vector<Scalar = H::Scalar>>() -> [V; 8] {
    let mut state = [V::zero(); 8];
    for (word, &first) in state.iter_mut().zip(H::IV) {
        *word = V::splat(first);
    }
    state
}

#[inline(always)]
fn digest_starts<H: BlockHash, V: Vector<Scalar = H::Scalar>>(
    block: &[V; 16],
    starts: &mut [Row<H>; 2],
) {
    let mut state = first_state::<H, V>();
    compress_blocks::<H, V>(&mut state, block);
    state[0].store(&mut starts[0]);
    state[1].store(&mut starts[1]);
}

impl<H: BlockHash> Job for &Blocks<H> {
    type Scalar = H::Scalar;
    type Output = [Row<H>; 2];
    const INTERLEAVE: Interleave = H::INTERLEAVE;
    const IS_SHA256: bool = H::IS_SHA256;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> Self::Output {
        let mut starts = [[H::Scalar::default(); MOST_LANES]; 2];
        V::outlined(
            #[inline(always)]
            || digest_starts::<H, V>(&self.load(0), &mut starts),
        );
        starts
    }
}

/// Each block with each value. Gives the lanes and values that may be hits.
pub struct Looping<'a, H: BlockHash> {
    pub blocks: &'a Blocks<H>,
    /// Where the vector begins among the blocks. Lanes are counted from there.
    pub first_lane: usize,
    pub varying: usize,
    /// Each begins with its value.
    pub rows: ChunksExact<'a, H::Scalar>,
    pub salt: &'a Salt,
    /// Whether the message is short enough for the shortcut.
    pub is_probed: bool,
}

impl<H: Shortcut> Looping<'_, H> {
    /// Compares one word with the only target's.
    #[inline(always)]
    fn by_one_word<V: Vector<Scalar = H::Scalar>>(&self, digest: &[u8]) -> Vec<(usize, usize)> {
        let (fixed, mut words, mut found) =
            (self.blocks.load::<V>(self.first_lane), [V::zero(); 8], Vec::new());
        for (word, value) in words.iter_mut().zip(plain::words::<H>(digest)) {
            *word = V::splat(value);
        }
        let (aim, mut probe) =
            (H::aim(&words, &fixed, self.varying), H::prober(&fixed, self.varying));
        let zero = H::Scalar::default();
        let mut differences = [zero; MOST_LANES];
        for (place, row) in self.rows.clone().enumerate() {
            (probe(row) ^ aim).store(&mut differences);
            if differences[..V::LANES].iter().fold(false, |any, &lane| any | (lane == zero)) {
                found.extend((0..V::LANES).filter(|&i| differences[i] == zero).map(|i| (i, place)));
            }
        }
        found
    }

    #[inline(always)]
    fn by_filter<V: Vector<Scalar = H::Scalar>>(&self) -> Vec<(usize, usize)> {
        let (mut block, mut found) = (self.blocks.load::<V>(self.first_lane), Vec::new());
        let (fixed, bitmap) = (block[self.varying], self.salt.filter.bitmap());
        let mut starts = [[H::Scalar::default(); MOST_LANES]; 2];
        for (place, row) in self.rows.clone().enumerate() {
            block[self.varying] = fixed ^ V::splat(row[0]);
            digest_starts::<H, V>(&block, &mut starts);
            let key = |lane: usize| plain::key::<H>(starts[0][lane], starts[1][lane]);
            // Without a branch, the reads overlap.
            let passed = (0..V::LANES)
                .fold(0u64, |all, i| all | u64::from(bitmap.passes(key(i) as u32)) << i);
            if passed != 0 {
                let is_hit = |&i: &usize| passed >> i & 1 != 0 && self.salt.filter.passes(key(i));
                found.extend((0..V::LANES).filter(is_hit).map(|i| (i, place)));
            }
        }
        found
    }
}

impl<H: Shortcut> Job for Looping<'_, H> {
    type Scalar = H::Scalar;
    type Output = Vec<(usize, usize)>;
    const INTERLEAVE: Interleave = H::INTERLEAVE;
    const IS_SHA256: bool = H::IS_SHA256;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> Self::Output {
        match self.salt.filter.only_digest() {
            Some(digest)
                if const { H::DIGEST_BYTES <= 16 || is_worth_unrolling::<V>() }
                    && self.is_probed =>
            {
                V::outlined(
                    #[inline(always)]
                    || self.by_one_word::<V>(digest),
                )
            }
            _ => V::outlined(
                #[inline(always)]
                || self.by_filter::<V>(),
            ),
        }
    }
}

impl<H: Shortcut> Timed for Looping<'_, H> {
    fn sample<V: Vector<Scalar = H::Scalar>>() -> usize {
        let any = Setting::new(Digest { function: Function::Sha512, form: Form::Plain }, b"");
        let salt = &Salt::new(any, &[[1; 64]]);
        let row_words = H::row(0, Default::default()).len();
        let (blocks, rows) = (&Blocks::<H>::new(), vec![Default::default(); 500 * row_words]);
        let rows = rows.chunks_exact(row_words);
        black_box(
            black_box(Looping { blocks, first_lane: 0, varying: 0, rows, salt, is_probed: true })
                .run::<V>(),
        );
        V::LANES
    }
}
