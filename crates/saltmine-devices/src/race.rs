//! Picks a SIMD variant by timing each, since the best differs between cores.

use crate::Cpu;
use saltmine_lanes::{InstructionSet, Interleave, Job, Row, RowJob, Simd, Vector};
use std::marker::PhantomData;
use std::time::{Duration, Instant};

/// A job that can be timed without any input.
pub trait Timed: Job {
    /// Does a fraction of a millisecond's work, and returns on how many hashes at once.
    fn sample<V: Vector<Scalar = Self::Scalar>>() -> usize;
}

/// The same, for a job on rows.
pub trait TimedRows: RowJob {
    /// Does a fraction of a millisecond's work, and returns on how many hashes at once.
    fn sample<R: Row, const N: usize>() -> usize;
}

/// A job's sample, as a job.
struct Sample<J>(PhantomData<J>);

impl<J: Timed> Job for Sample<J> {
    type Scalar = J::Scalar;
    type Output = usize;
    const INTERLEAVE: Interleave = J::INTERLEAVE;
    const IS_SHA256: bool = J::IS_SHA256;

    fn run<V: Vector<Scalar = J::Scalar>>(self) -> usize {
        J::sample::<V>()
    }
}

impl<J: TimedRows> RowJob for Sample<J> {
    type Output = usize;
    const MOST_HASHES: Interleave = J::MOST_HASHES;

    fn run<R: Row, const N: usize>(self) -> usize {
        J::sample::<R, N>()
    }
}

impl Cpu {
    /// The variant under which `J` is fastest, and how many hashes that takes at once.
    pub fn fastest<J: Timed>(&self) -> (Simd, usize) {
        self.race(InstructionSet::variants::<J>, |simd| simd.run(Sample::<J>(PhantomData)))
    }

    /// Like [`fastest`](Self::fastest), for a job on rows.
    pub fn fastest_rows<J: TimedRows>(&self) -> (Simd, usize) {
        self.race(InstructionSet::row_variants::<J>, |simd| simd.run_rows(Sample::<J>(PhantomData)))
    }

    fn race(
        &self,
        variants_of: fn(InstructionSet) -> Vec<Simd>,
        sample: fn(Simd) -> usize,
    ) -> (Simd, usize) {
        // The second widest wins where a core splits its vectors or it is SHA; narrower ones never do.
        let sets = self.instruction_sets.iter().take(2);
        let variants = Vec::from_iter(sets.flat_map(|&set| variants_of(set)));
        if let Some(place) = self.variant {
            let simd = variants[place % variants.len()];
            return (simd, sample(simd));
        }
        let mut best = (Duration::MAX, variants[0], 0);
        // Taking turns, and keeping only the best time, filters out a busy neighbour.
        for &simd in variants.iter().cycle().take(6 * variants.len()) {
            let start = Instant::now();
            let hashes = sample(simd);
            let time = start.elapsed() * 1000 / hashes as u32;
            if time < best.0 {
                best = (time, simd, hashes);
            }
        }
        (best.1, best.2)
    }
}
