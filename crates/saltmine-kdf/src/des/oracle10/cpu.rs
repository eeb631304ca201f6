//! Oracle's hash in every bit of a vector. Messages of as many blocks go together.

use super::SCHEDULE;
use crate::des::cpu::sliced;
use crate::des::{DIGEST_BITS, rounds};
use saltmine_core::kdf::oracle10::FIRST_KEY;
use saltmine_core::{Batch, Pair, key_of};
use saltmine_devices::{Cpu, Stop, Timed};
use saltmine_lanes::{Interleave, Job, Vector};
use saltmine_search::{Searcher, on_cpu};
use std::collections::BTreeMap;

pub fn searcher(cpu: &Cpu) -> Box<dyn Searcher> {
    let (simd, width) = cpu.fastest::<Chains<'_>>();
    let search = move |batch: &Batch<'_>, stop: &Stop| {
        let (mut waiting, mut hits) = (BTreeMap::<usize, Vec<Pair<'_>>>::new(), Vec::new());
        let mut compute = |count: usize, pairs: &[Pair<'_>]| {
            let keys = simd.run(Chains(&blocks(pairs, count, width)));
            hits.extend(pairs.iter().zip(keys).filter_map(|(pair, key)| pair.hit(key)));
            stop.check()
        };
        batch.for_each_pair(|pair| {
            let count = (pair.setting().salt.len() + 2 * pair.length()).div_ceil(8);
            let pairs = waiting.entry(count).or_default();
            pairs.push(pair);
            if pairs.len() == width {
                compute(count, pairs)?;
                pairs.clear();
            }
            Ok(())
        })?;
        let mut left = waiting.iter().filter(|(_, pairs)| !pairs.is_empty());
        left.try_for_each(|(&count, pairs)| compute(count, pairs)).map(|()| hits)
    };
    on_cpu(simd, move |_| width, search)
}

/// The first block of each of `width` messages, then the second, and so on up to `count`.
fn blocks(pairs: &[Pair<'_>], count: usize, width: usize) -> Vec<u64> {
    let (mut blocks, mut message) = (vec![0; count * width], vec![0; 8 * count]);
    for (slice, pair) in pairs.iter().enumerate() {
        let salt = &pair.setting().salt;
        message.fill(0);
        message[..salt.len()].copy_from_slice(salt);
        for (unit, byte) in message[salt.len()..].chunks_mut(2).zip(pair.password()) {
            unit[1] = byte.to_ascii_uppercase();
        }
        for (number, &block) in message.as_chunks().0.iter().enumerate() {
            blocks[number * width + slice] = u64::from_le_bytes(block);
        }
    }
    blocks
}

/// Gives the digest of each message among those [`blocks`].
struct Chains<'a>(&'a [u64]);

impl Job for Chains<'_> {
    type Scalar = u32;
    type Output = Vec<u64>;
    const INTERLEAVE: Interleave = Interleave::always(1);

    fn run<V: Vector<Scalar = u32>>(self) -> Vec<u64> {
        let bits =
            |block: &[u64]| [0, 32].map(|shift| sliced::<V>(block, |all| (all >> shift) as u32));
        let message = Vec::from_iter(self.0.chunks(32 * V::LANES).map(bits));
        let first_key = bits(&vec![key_of(&FIRST_KEY); 32 * V::LANES]);
        let mut digest = last_block(&message, &last_block(&message, &first_key));
        V::outlined(
            #[inline(always)]
            || {
                for half in &mut digest {
                    rounds::transpose(half);
                }
            },
        );
        let key = |i: usize| {
            let half = |half: usize| u64::from(digest[half][i / V::LANES].lane(i % V::LANES));
            half(0) | half(1) << 32
        };
        (0..32 * V::LANES).map(key).collect()
    }
}

/// The bits of a block, read as a little-endian number.
type Bits<V> = [[V; 32]; 2];

fn last_block<V: Vector<Scalar = u32>>(message: &[Bits<V>], key: &Bits<V>) -> Bits<V> {
    V::outlined(
        #[inline(always)]
        || {
            let (mut last, key) = ([[V::zero(); 32]; 2], key.as_flattened());
            let mut halves = last;
            for block in message {
                for (i, &place) in DIGEST_BITS.iter().enumerate() {
                    halves.as_flattened_mut()[usize::from(place)] =
                        last.as_flattened()[i] ^ block.as_flattened()[i];
                }
                for (round, places) in SCHEDULE.iter().enumerate() {
                    let [first, second] = &mut halves;
                    let (left, right) =
                        if round % 2 == 0 { (first, &*second) } else { (second, &*first) };
                    rounds::substitute(
                        left,
                        #[inline(always)]
                        |bit| {
                            rounds::expanded(right, &[], bit) ^ key[usize::from(places[bit] % 64)]
                        },
                        V::HAS_LUT3,
                    );
                }
                for (i, &place) in DIGEST_BITS.iter().enumerate() {
                    last.as_flattened_mut()[i] = halves.as_flattened()[usize::from(place ^ 32)];
                }
            }
            last
        },
    )
}

impl Timed for Chains<'_> {
    fn sample<V: Vector<Scalar = u32>>() -> usize {
        std::hint::black_box(Chains(&vec![0; 8 * 32 * V::LANES]).run::<V>()).len()
    }
}
