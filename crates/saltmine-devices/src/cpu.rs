//! The host's processor.

use crate::Options;
use saltmine_lanes::InstructionSet;
use saltmine_system::process;
use std::num::NonZero;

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
    /// Whether a card shares the job, whose own threads must never wait for a core.
    pub gives_way: bool,
}

impl Cpu {
    /// This machine's processor.
    pub fn new(options: &Options) -> Self {
        let threads = options.threads.or_else(|| std::thread::available_parallelism().ok());
        Self {
            threads: threads.map_or(1, NonZero::get),
            instruction_sets: InstructionSet::detect(),
            variant: None,
            gives_way: false,
        }
    }

    /// Makes the calling thread one of those that hash.
    pub fn adopt_thread(&self) {
        if self.gives_way {
            process::give_way();
        }
    }

    /// The processor's model.
    pub fn name() -> String {
        let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(wanted);
        system.cpus().first().map_or("unknown", |cpu| cpu.brand()).trim().to_owned()
    }

    /// The bytes of memory that can be taken without swapping, within a container's or a job's limit.
    pub fn available_memory() -> u64 {
        let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let system = System::new_with_specifics(wanted);
        let contained =
            system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
        contained
            .into_iter()
            .chain(process::memory_limit())
            .fold(system.available_memory(), u64::min)
    }

    /// The memory that one thread may take to go faster, in bytes.
    pub fn memory_share(&self) -> u64 {
        Self::available_memory() / 2 / self.threads as u64
    }
}
