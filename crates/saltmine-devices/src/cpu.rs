//! The host's processor.

use crate::Options;
use saltmine_lanes::{InstructionSet, Job, RowJob, Simd};
use std::num::NonZero;
use std::time::{Duration, Instant};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// The cores that may be used, and their instruction sets.
#[derive(Clone, Debug)]
pub struct Cpu {
    /// How many threads hash at once.
    pub threads: usize,
    /// The instruction sets to choose among, the widest first.
    pub instruction_sets: Vec<InstructionSet>,
    /// The place among the variants to use, instead of the one that measures fastest.
    pub variant: Option<usize>,
}

impl Cpu {
    /// This machine's processor.
    pub fn new(options: &Options) -> Self {
        let threads = options.threads.or_else(|| std::thread::available_parallelism().ok());
        Self {
            threads: threads.map_or(1, NonZero::get),
            instruction_sets: InstructionSet::detect(),
            variant: None,
        }
    }

    /// The processor's model.
    pub fn name() -> String {
        let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(wanted);
        system.cpus().first().map_or("unknown", |cpu| cpu.brand()).trim().to_owned()
    }

    /// The bytes of memory that can be taken without swapping, within a container's limit.
    pub fn available_memory() -> u64 {
        let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let system = System::new_with_specifics(wanted);
        let contained =
            system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
        system.available_memory().min(contained.unwrap_or(u64::MAX))
    }

    /// The memory that one thread may take to go faster, in bytes.
    pub fn memory_share(&self) -> u64 {
        Self::available_memory() / 2 / self.threads as u64
    }

    /// The SIMD variant under which `sample` is fastest. The job does a fraction of a
    /// millisecond's work and returns how many units that was.
    pub fn fastest<J: Job<Output = usize> + Copy>(&self, sample: J) -> Simd {
        self.race(J::MAX_INTERLEAVE, |simd| simd.run(sample))
    }

    /// Like [`fastest`](Self::fastest), for a job on rows.
    pub fn fastest_rows<J: RowJob<Output = usize> + Copy>(&self, sample: J) -> Simd {
        self.race(J::MAX_INTERLEAVE, |simd| simd.run_rows(sample))
    }

    fn race(&self, max_interleave: usize, sample: impl Fn(Simd) -> usize) -> Simd {
        // The second widest wins on cores that split their widest vectors; narrower ones never do.
        let variants: Vec<Simd> = self
            .instruction_sets
            .iter()
            .take(2)
            .flat_map(|set| set.variants(max_interleave))
            .collect();
        if let Some(place) = self.variant {
            return variants[place % variants.len()];
        }
        let mut best = (Duration::MAX, variants[0]);
        // Taking turns, and keeping only the best time, filters out a busy neighbour.
        for &simd in variants.iter().cycle().take(6 * variants.len()) {
            let start = Instant::now();
            let units = sample(simd);
            let time = start.elapsed() * 1000 / units as u32;
            if time < best.0 {
                best = (time, simd);
            }
        }
        best.1
    }
}
