//! The rounds on SIMD lanes.

use super::{Round, start};
use saltmine_core::kdf::rehash::Rehash;
use saltmine_devices::{Cpu, Result, Stop};
use saltmine_digests::{BlockHash, Many, compress_blocks, plain};
use saltmine_lanes::{Interleave, Job, Scalar, Vector};
use saltmine_search::{Searcher, on_cpu_by_digests};
use std::marker::PhantomData;

const ROUNDS_BETWEEN_CHECKS: u32 = 1 << 13;

pub fn searcher<H: BlockHash>(cpu: &Cpu) -> Box<dyn Searcher> {
    let Many { simd, width, .. } = Many::new::<H>(cpu);
    on_cpu_by_digests(
        simd,
        move |_| width,
        move |wave, stop| {
            let (kdf, firsts) =
                (wave[0].setting().kdf, &Vec::from_iter(wave.iter().flat_map(start)));
            simd.run(Rounds::<H> {
                firsts,
                round: Round::of(kdf),
                count: Rehash::of(kdf).rounds,
                stop,
                hash: PhantomData,
            })
        },
    )
}

/// Takes some digests through so many rounds.
pub struct Rounds<'a, H> {
    pub firsts: &'a [u8],
    pub round: Round,
    pub count: u32,
    pub stop: &'a Stop,
    pub hash: PhantomData<H>,
}

impl<H: BlockHash> Job for Rounds<'_, H> {
    type Scalar = H::Scalar;
    type Output = Result<Vec<u8>>;
    const INTERLEAVE: Interleave = H::INTERLEAVE;
    const IS_SHA256: bool = H::IS_SHA256;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> Self::Output {
        let (round, (kept, blank), mut digests) =
            (self.round, self.round.template::<H>(), Vec::new());
        let template = [kept, blank].map(|words| words.map(V::splat));
        let first_state = plain::first_state::<H>(round.digest_bytes).map(V::splat);
        for firsts in self.firsts.chunks(V::LANES * round.digest_bytes) {
            let mut last = [V::zero(); 8];
            for (lane, first) in firsts.chunks(round.digest_bytes).enumerate() {
                last.iter_mut()
                    .zip(plain::words::<H>(first))
                    .for_each(|(all, word)| all.set_lane(lane, word));
            }
            for done in (0..self.count).step_by(ROUNDS_BETWEEN_CHECKS as usize) {
                self.stop.check()?;
                V::outlined(
                    #[inline(always)]
                    || {
                        for number in (done..self.count).take(ROUNDS_BETWEEN_CHECKS as usize) {
                            let number = plain::word::<H>(
                                &u64::from(number).to_le_bytes()[..H::Scalar::BYTES],
                            );
                            let block = round.block::<H, V>(&last, V::splat(number), &template);
                            last[..H::IV.len()].copy_from_slice(&first_state[..H::IV.len()]);
                            compress_blocks::<H, V>(&mut last, &block);
                        }
                    },
                );
            }
            for lane in 0..firsts.len() / round.digest_bytes {
                let words = last.each_ref().map(|word| word.lane(lane));
                plain::write::<H>(&words[..round.digest_bytes / H::Scalar::BYTES], &mut digests);
            }
        }
        Ok(digests)
    }
}
