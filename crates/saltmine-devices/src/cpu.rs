//! The host's processor.

use crate::Options;
use rustix::process::{Resource, getrlimit};
use saltmine_lanes::InstructionSet;
use std::num::NonZero;
use std::path::Path;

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
            // On Linux this lowers one thread's priority. Should it fail, the job is only slower.
            let _ = rustix::process::nice(10);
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
        let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let granted = memory_granted("/sys/fs/cgroup".as_ref(), &groups);
        contained
            .into_iter()
            .chain(granted)
            .chain(left_under_ulimit())
            .fold(system.available_memory(), u64::min)
    }

    /// The memory that one thread may take to go faster, in bytes.
    pub fn memory_share(&self) -> u64 {
        Self::available_memory() / 2 / self.threads as u64
    }
}

/// What `ulimit -v` and `-d` leave. Batch systems without control groups set those.
fn left_under_ulimit() -> Option<u64> {
    let left = |(resource, heading): (Resource, &str)| {
        let limit = getrlimit(resource).current?;
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let kibibytes = status.split_once(heading)?.1.split_whitespace().next()?;
        Some(limit.saturating_sub(kibibytes.parse::<u64>().ok()? << 10))
    };
    [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].into_iter().filter_map(left).min()
}

/// The least limit of the control `groups` and of those above them. Slurm and systemd put theirs
/// below the root, which is all that `sysinfo` reads.
fn memory_granted(root: &Path, groups: &str) -> Option<u64> {
    let least = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let name = if controllers.is_empty() { "memory.max" } else { "memory.limit_in_bytes" };
        let limit = |group: &Path| {
            std::fs::read_to_string(root.join(controllers).join(group).join(name))
                .ok()?
                .trim()
                .parse()
                .ok()
        };
        Path::new(path).ancestors().filter_map(limit).min()
    };
    groups.lines().filter_map(least).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jobs_limit_holds_for_its_steps_in_both_versions_of_control_groups() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("job/memory.max", "4096\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/job/memory.limit_in_bytes", "8192\n"),
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, limit).unwrap();
        }
        let limits = ["0::/job/step\n", "5:cpu:/job\n4:memory:/job/step\n", "0::/\n"];
        assert_eq!(
            limits.map(|groups| memory_granted(root.path(), groups)),
            [Some(4096), Some(8192), None]
        );
    }
}
