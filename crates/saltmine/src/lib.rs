//! The `saltmine` command. It is a library only for its tests, and so that the soak can run it with
//! broken searches.

mod arguments;
mod attacker;
mod calculator;
mod commands;
mod destination;
mod exit;
mod flags;
mod invocation;
mod known;
mod measure;
mod output;
mod peers;
mod progress;
mod recovered;
mod report;
mod setting;

pub use calculator::paste::{Paste, lines_to_paste};

use clap::Parser;
use commands::Saltmine;
use exit::Exit;
use saltmine_engine::Wrapper;
use saltmine_system::process;
use std::io::{self, Write};
use std::sync::Arc;

/// Runs the command that this process was given, with any `wrapper` round its searches, and exits.
pub fn main(wrapper: Option<Arc<dyn Wrapper>>) -> ! {
    flags::WRAPPER.get_or_init(|| wrapper);
    process::protect();
    let result = Saltmine::try_parse()
        .map_err(peers::explain)
        .and_then(|line| line.command.run())
        .and_then(|exit| {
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
    process::exit_at_once(exit as i32);
}
