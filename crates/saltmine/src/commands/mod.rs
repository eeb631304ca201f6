//! One module for each command.

mod audit;
mod bench;
mod crack;
mod devices;
mod hash;
mod identify;
mod kernel;
mod schemes;
mod selftest;
mod show;

/// The exit codes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// Weak passwords were found, hashes were left, or a check failed.
    Findings = 1,
    Error = 2,
    /// Nothing was weak, but some accounts could not be tested.
    Untested = 3,
    Interrupted = 130,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find the weak passwords in some files, within a time budget
    Audit(audit::Audit),
    /// Try a wordlist or a mask, and print the passwords recovered
    Crack(crack::Crack),
    /// Print the passwords that earlier runs recovered
    Show(show::Show),
    /// Name the scheme of each hash
    Identify(identify::Identify),
    /// Hash passwords
    Hash(hash::MakeHash),
    /// List the schemes
    Schemes(schemes::List),
    /// List the devices, and why one cannot be used
    Devices(devices::List),
    /// Check that each device finds planted passwords
    Selftest(selftest::Selftest),
    /// Tune the devices and measure their speed
    Bench(bench::Bench),
    /// Show a scheme's GPU kernels: registers, spills and source
    Kernel(kernel::Kernel),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Audit(command) => command.run(),
            Self::Crack(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Identify(command) => command.run(),
            Self::Hash(command) => command.run(),
            Self::Schemes(command) => command.run(),
            Self::Devices(command) => command.run(),
            Self::Selftest(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Kernel(command) => command.run(),
        }
    }
}
