//! Costs come from untrusted files, so they are checked before anything is computed.

use saltmine_devices::Cpu;
use saltmine_formats::{Cost, sources};
use std::time::Duration;

/// The most that one guess may take.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Seconds.
    pub seconds: f64,
    /// Bytes, which is also what all threads may take together.
    pub memory: u64,
}

impl Limits {
    /// The limit on a line of a password file, in bytes.
    pub const LONGEST_LINE: usize = sources::LONGEST_LINE;
    /// The limit on a password file, in bytes.
    pub const LARGEST_FILE: u64 = sources::LARGEST_FILE;
    /// The limit on the accounts of one job.
    pub const MOST_ACCOUNTS: usize = sources::MOST_ACCOUNTS;
    /// The limit on one guess in a job that has no time budget.
    pub const LONGEST_GUESS: Duration = Duration::from_secs(300);

    /// The limits on this machine, for a job with this time budget.
    pub fn new(budget: Option<Duration>) -> Self {
        let seconds = budget.unwrap_or(Self::LONGEST_GUESS).as_secs_f64();
        Self { seconds, memory: Cpu::available_memory() / 4 * 3 }
    }

    /// Refuses a `cost` that is too much.
    pub fn check(&self, cost: Cost) -> Result<(), TooCostly> {
        if cost.memory > self.memory {
            Err(TooCostly::Memory(cost.memory, self.memory))
        } else if cost.seconds > self.seconds {
            Err(TooCostly::Time(cost.seconds, self.seconds))
        } else {
            Ok(())
        }
    }
}

/// What one guess would take, and then the limit on that.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum TooCostly {
    /// In bytes.
    #[error("one guess needs {} MiB of memory, and {} MiB can be spared", .0 >> 20, .1 >> 20)]
    Memory(u64, u64),
    /// In seconds.
    #[error("one guess would take about {0:.1} s, more than the {1} s allowed")]
    Time(f64, f64),
}
