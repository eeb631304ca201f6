//! The digests of many short messages, of any lengths, on SIMD lanes.

use crate::{BlockHash, compress_blocks, plain};
use saltmine_devices::{Cpu, Timed};
use saltmine_lanes::{Interleave, Job, Simd, Vector};
use std::marker::PhantomData;

/// A hash function, in the variant that is fastest on a CPU.
#[derive(Clone, Copy)]
pub struct Many {
    /// That variant.
    pub simd: Simd,
    /// How many messages it takes at once.
    pub width: usize,
    run: fn(Simd, usize, Spell<'_>) -> Vec<u8>,
}

/// Appends the message that has some number.
type Spell<'a> = &'a dyn Fn(usize, &mut Vec<u8>);

impl Many {
    /// `H` on `cpu`.
    pub fn new<H: BlockHash>(cpu: &Cpu) -> Self {
        let (simd, width) = cpu.fastest::<Messages<'_, H>>();
        Self {
            simd,
            width,
            run: |simd, count, spell| simd.run(Messages::<H> { count, spell, hash: PhantomData }),
        }
    }

    /// The digests of so many messages, end to end.
    pub fn digests(self, count: usize, spell: Spell<'_>) -> Vec<u8> {
        (self.run)(self.simd, count, spell)
    }
}

struct Messages<'a, H> {
    count: usize,
    spell: Spell<'a>,
    hash: PhantomData<H>,
}

impl<H: BlockHash> Job for Messages<'_, H> {
    type Scalar = H::Scalar;
    type Output = Vec<u8>;
    const INTERLEAVE: Interleave = H::INTERLEAVE;
    const IS_SHA256: bool = H::IS_SHA256;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> Vec<u8> {
        let (mut message, mut words, mut digests) = (Vec::new(), Vec::<V>::new(), Vec::new());
        let (mut lengths, mut states) = (Vec::new(), Vec::new());
        for first in (0..self.count).step_by(V::LANES) {
            lengths.clear();
            for (lane, number) in (first..self.count).take(V::LANES).enumerate() {
                message.clear();
                (self.spell)(number, &mut message);
                plain::pad::<H>(&mut message, 0);
                lengths.push(message.len() / H::BLOCK_BYTES);
                words.resize(words.len().max(16 * lengths[lane]), V::zero());
                words
                    .iter_mut()
                    .zip(plain::words::<H>(&message))
                    .for_each(|(all, word)| all.set_lane(lane, word));
            }
            let mut state = plain::first_state::<H>(H::DIGEST_BYTES).map(V::splat);
            states.clear();
            for block in words.chunks(16).take(lengths.iter().copied().max().unwrap_or(0)) {
                compress_blocks::<H, V>(&mut state, block);
                states.push(state);
            }
            for (lane, blocks) in lengths.iter().enumerate() {
                plain::write::<H>(
                    &states[blocks - 1].each_ref().map(|word| word.lane(lane))[..H::IV.len()],
                    &mut digests,
                );
            }
        }
        digests
    }
}

impl<H: BlockHash> Timed for Messages<'_, H> {
    fn sample<V: Vector<Scalar = H::Scalar>>() -> usize {
        let mut state = [V::zero(); 8];
        (0..200).for_each(|_| {
            compress_blocks::<H, V>(std::hint::black_box(&mut state), &[V::zero(); 16])
        });
        V::LANES
    }
}
