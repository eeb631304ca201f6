//! One module for each command.

mod attacking;
mod audit;
mod bench;
mod candidates;
mod cost;
mod crack;
mod devices;
mod forget;
mod hash;
mod identify;
mod kernel;
mod manual;
mod merge;
mod pot;
mod report;
mod resume;
mod schemes;
mod selftest;
mod show;
mod slurm;
mod strength;
mod trip;

use crate::exit::Exit;
use crate::invocation::Invocation;
pub use attacking::Attacking;

/// Finds the weak passwords among the hashes that you answer for. It works offline.
#[derive(clap::Parser)]
#[command(version, max_term_width = 100)]
pub struct Saltmine {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Attacking(Attacking),
    /// Go on with a run that was interrupted or killed
    Resume(resume::Resume),
    /// Run an audit or a crack on a Slurm cluster, in shards
    Slurm(slurm::Slurm),
    /// Put the results of a job's shards together, and report
    Merge(merge::Merge),
    /// Report on what earlier audits found, without guessing
    Report(report::MakeReport),
    /// Print the passwords that earlier runs recovered
    Show(show::Show),
    /// Erase what is stored about some files, or everything
    Forget(forget::Forget),
    /// Check and store the passwords in John's or hashcat's pot files
    Import(pot::Import),
    /// Print recovered passwords as John's or hashcat's pot file
    Export(pot::Export),
    /// Print an attack's guesses, or else the audit's own
    Candidates(candidates::List),
    /// Rank plain passwords in the audit's order, without hashing or storing them
    Strength(strength::Strength),
    /// Name the scheme of each hash
    Identify(identify::Identify),
    /// Hash passwords
    Hash(hash::MakeHash),
    /// Find keys whose tripcodes match a pattern
    Trip(trip::Trip),
    /// Find the hash that costs an attacker most for a login's delay, or rate one
    Cost(cost::Cost),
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
    /// Print a shell's completions
    Completions(manual::Completions),
    /// Write the man pages into a folder
    Manual(manual::Pages),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Attacking(command) => command.run(Invocation::of_this_process()),
            Self::Slurm(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Resume(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Forget(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Candidates(command) => command.run(),
            Self::Strength(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Identify(command) => command.run(),
            Self::Hash(command) => command.run(),
            Self::Trip(command) => command.run(),
            Self::Cost(command) => command.run(),
            Self::Schemes(command) => command.run(),
            Self::Devices(command) => command.run(),
            Self::Selftest(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Kernel(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Manual(command) => command.run(),
        }
    }
}
