//! Costs come from untrusted files, so they are checked before anything is computed.

use saltmine_devices::Cpu;
use saltmine_schemes::Cost;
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
    pub const LONGEST_LINE: usize = 16 << 10;
    /// The limit on a password file, in bytes.
    pub const LARGEST_FILE: u64 = 1 << 30;
    /// The limit on the accounts of one job.
    pub const MOST_ACCOUNTS: usize = 5_000_000;
    /// The limit on one guess in a job that has no time budget.
    pub const LONGEST_GUESS: Duration = Duration::from_secs(300);

    /// The limits on this machine, for a job with this time budget.
    pub fn new(budget: Option<Duration>) -> Self {
        let seconds = budget.unwrap_or(Self::LONGEST_GUESS).as_secs_f64();
        Self { seconds, memory: Cpu::available_memory() / 4 * 3 }
    }

    /// Says why `cost` is too much.
    pub fn check(&self, cost: Cost) -> Result<(), String> {
        if cost.memory > self.memory {
            let [needed, spare] = [cost.memory, self.memory].map(|bytes| bytes >> 20);
            Err(format!("one guess needs {needed} MiB of memory, and {spare} MiB can be spared"))
        } else if cost.seconds > self.seconds {
            Err(format!(
                "one guess would take about {:.1} s, more than the {} s allowed",
                cost.seconds, self.seconds
            ))
        } else {
            Ok(())
        }
    }
}
