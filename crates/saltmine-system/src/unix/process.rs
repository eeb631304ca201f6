//! This process: its signals, its priority and its memory.

use memmap2::MmapMut;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use std::io;
use std::path::Path;
use std::sync::Arc;

/// Forbids core dumps, which would hold hashes and passwords.
pub fn protect() {
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    // The limit is not heeded where dumps go to a program. This also keeps the user's other processes out.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
    // A write past a quota then fails like one to a full disk, and does not kill the run.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

/// Has Ctrl-C and a request to end call `handler`, and no longer end the process.
pub fn on_interrupt(handler: impl Fn() + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || signals.forever().for_each(|_| handler()));
    Ok(())
}

/// Ends it without running any library's destructors.
pub fn exit_at_once(code: i32) -> ! {
    signal_hook::low_level::exit(code)
}

/// Lets other threads go before the calling one. Should that fail, the job is only slower.
pub fn give_way() {
    // Elsewhere this is the whole process's priority.
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(10);
    }
}

/// Asks for huge pages. Where there are none, ordinary ones serve.
pub fn prefer_huge_pages(_map: &MmapMut) {
    #[cfg(target_os = "linux")]
    let _ = _map.advise(memmap2::Advice::HugePage);
}

/// Has large blocks of memory go back to the system once they are freed. glibc would keep those of up
/// to 32 MiB, which is quicker for small jobs.
pub fn return_large_blocks() {
    #[cfg(target_env = "gnu")]
    #[expect(unsafe_code)]
    // SAFETY: these set two numbers under the allocator's lock, and any value of either is sound.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 << 20);
    }
}

/// Returns what is free between the blocks in use, after work that has left much of that.
pub fn return_free_memory() {
    #[cfg(target_env = "gnu")]
    #[expect(unsafe_code)]
    // SAFETY: it takes the allocator's locks, and touches only what is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The bytes that it may still take, if a job's limits say so.
pub fn memory_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    memory_granted("/sys/fs/cgroup".as_ref(), &groups).into_iter().chain(left_under_ulimit()).min()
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
