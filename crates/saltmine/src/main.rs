//! The `saltmine` command.

mod calculator;
mod commands;
mod destination;
mod flags;
mod invocation;
mod measure;
mod output;
mod progress;
mod recovered;
mod report;

use clap::Parser;
use commands::{Command, Exit};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A million accounts are many small allocations, which this packs tighter and hands back sooner.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Finds the weak passwords among the hashes that you answer for. It works offline.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Saltmine {
    #[command(subcommand)]
    command: Command,
}

fn main() {
    // A write past a quota then fails like one to a full disk, and does not kill the run.
    let _ =
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false)));
    let result = Saltmine::parse().command.run().and_then(|exit| {
        io::stdout().flush()?;
        Ok(exit)
    });
    let exit = result.unwrap_or_else(|error| {
        let is_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
        if !error.downcast_ref().is_some_and(is_closed) {
            output::note(format_args!("error: {error:#}"));
        }
        Exit::Error
    });
    // A compiler may still be at work in the background. An ordinary exit would run its
    // library's destructors under it.
    signal_hook::low_level::exit(exit as i32);
}
