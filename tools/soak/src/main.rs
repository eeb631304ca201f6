//! The soak's command line.

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let tally = soak::Soak::parse().run();
    println!("{tally}");
    if tally.faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
