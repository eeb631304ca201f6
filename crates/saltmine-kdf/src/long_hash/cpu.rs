//! The steps on SIMD lanes, for units of one length at a time.

use super::{Lane, UNITS, digests, numbers};
use saltmine_core::kdf::long_hash::LongHash;
use saltmine_devices::{Cpu, Result, Stop};
use saltmine_digests::plain::{self, State};
use saltmine_digests::{BlockHash, Many, compress_blocks};
use saltmine_lanes::{Interleave, Job, Vector};
use saltmine_search::{Cores, Searcher, on_cpu_by_digests};

const STEPS_BETWEEN_CHECKS: usize = 256;

pub fn searcher<H: BlockHash>(cpu: &Cpu) -> Box<dyn Searcher> {
    let Many { simd, width, .. } = Many::new::<H>(cpu);
    on_cpu_by_digests(
        simd,
        move |_| width,
        move |wave, stop| {
            let work = LongHash::of(wave[0].setting().kdf);
            digests::<H>(wave, Cores::One, stop, &|lanes, ends| {
                simd.run(Steps { work, lanes, ends, stop })
            })
        },
    )
}

struct Steps<'a, H: BlockHash> {
    work: LongHash,
    lanes: &'a [Lane<H>],
    ends: &'a [usize],
    stop: &'a Stop,
}

impl<H: BlockHash> Job for Steps<'_, H> {
    type Scalar = H::Scalar;
    type Output = Result<Vec<Vec<State<H>>>>;
    const INTERLEAVE: Interleave = H::INTERLEAVE;
    const IS_SHA256: bool = H::IS_SHA256;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> Self::Output {
        let mut states = vec![Vec::new(); self.ends.len()];
        for lanes in self
            .lanes
            .chunk_by(|a, b| a.unit.len() == b.unit.len())
            .flat_map(|alike| alike.chunks(V::LANES))
        {
            let (period, numbers) =
                (lanes[0].period(), Vec::from_iter(numbers(self.work, lanes[0].unit.len())));
            let (mut pattern, mut state) = (vec![V::zero(); period + 15], [V::zero(); 8]);
            for (number, lane) in lanes.iter().enumerate() {
                pattern
                    .iter_mut()
                    .zip(lane.pattern())
                    .for_each(|(all, word)| all.set_lane(number, word));
                state.iter_mut().zip(lane.state).for_each(|(all, word)| all.set_lane(number, word));
            }
            // All lanes have the same numbers.
            let mut overlay =
                vec![
                    0;
                    if numbers.is_empty() { H::BLOCK_BYTES } else { UNITS * lanes[0].unit.len() }
                ];
            let (mut step, mut place) = (0, 0);
            for (&end, states) in self.ends.iter().zip(&mut states) {
                while step < end {
                    self.stop.check()?;
                    let steps = step..end.min(step + STEPS_BETWEEN_CHECKS);
                    step = steps.end;
                    V::outlined(
                        #[inline(always)]
                        || {
                            for step in steps {
                                for &(at, unit, byte) in &numbers {
                                    overlay[at] = ((step * UNITS + unit) >> (8 * byte)) as u8;
                                }
                                for numbered in overlay.chunks_exact(H::BLOCK_BYTES) {
                                    let mut block: [V; 16] =
                                        *pattern[place..].first_chunk().expect("a block");
                                    for (word, number) in
                                        block.iter_mut().zip(plain::words::<H>(numbered))
                                    {
                                        *word = *word | V::splat(number);
                                    }
                                    compress_blocks::<H, V>(&mut state, &block);
                                    place = (place + 16) % period;
                                }
                            }
                        },
                    );
                }
                states.extend(
                    (0..lanes.len()).map(|lane| state.each_ref().map(|word| word.lane(lane))),
                );
            }
        }
        Ok(states)
    }
}
