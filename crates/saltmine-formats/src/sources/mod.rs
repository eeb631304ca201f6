//! The files that operators have, as accounts.
//!
//! Each source bids on a file's first bytes, and the surest reads it. A source passes its password
//! fields to `field.rs`, saying only what its layout promises: a string of `crypt`, a password, or nothing.

mod aligned;
mod boxes;
mod columns;
mod console;
mod directory;
mod doubt;
mod entry;
mod facts;
pub(crate) mod field;
mod groups;
mod headings;
mod json;
pub(crate) mod known;
mod ldif;
mod line;
mod macos;
mod mysql;
mod options;
mod products;
mod readings;
mod rows;
mod services;
mod settings;
pub(crate) mod source;
mod spellings;
mod spreadsheet;
mod sql;
mod sqlite;
mod standing;
mod stanza;
mod table;
mod windows;
mod xml;
mod yaml;

pub use doubt::Doubt;
pub use entry::{Entry, Sink, Unmarked};
pub use facts::{Details, Kind, System};
pub use field::{Field, Likeness};
pub use groups::Administrators;
pub use options::{ReadOptions, Unwanted, Wanted};
pub use readings::may_be_salt;
pub use standing::{Day, Standing};

use crate::files;
use source::{Bid, Input, Source};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The limit on a line of a file of accounts, in bytes.
pub const LONGEST_LINE: usize = 16 << 10;
/// The limit on such a file, in bytes. A locked file, SQL and SQLite may have any size.
pub const LARGEST_FILE: u64 = 8 << 30;
/// The limit on the accounts of one job.
pub const MOST_ACCOUNTS: usize = 50_000_000;

static SOURCES: &[&Source] = &[
    &files::source::SOURCE,
    &files::lines::SOURCE,
    &known::SOURCE,
    &sqlite::SOURCE,
    &spreadsheet::SOURCE,
    &macos::SOURCE,
    &sql::SOURCE,
    &json::SOURCE,
    &xml::SOURCE,
    &yaml::SOURCE,
    &aligned::SOURCE,
    &ldif::SOURCE,
    &stanza::SOURCE,
    &groups::SOURCE,
    &line::CONFIGURATION,
    &table::SOURCE,
    &line::SOURCE,
];

/// Passes each account in the file at `path` to `sink`, with its line.
pub fn read_file(path: &Path, options: &ReadOptions, sink: Sink<'_>) -> io::Result<()> {
    let file = File::open(path)?;
    let facts = file.metadata()?;
    let on_disk = facts.is_file().then_some((path, facts.len()));
    read_by_surest(SOURCES, Input::new(file, on_disk, options)?.shown_as(path), sink)
}

/// The same for text that cannot be read again, such as a pipe's.
pub fn read(
    reader: impl Read + Send + 'static,
    options: &ReadOptions,
    sink: Sink<'_>,
) -> io::Result<()> {
    read_by_surest(SOURCES, Input::new(reader, None, options)?, sink)
}

fn read_by_surest(sources: &[&Source], input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let bids: Vec<Bid> =
        sources.iter().map(|source| (source.bid)(&input)).collect::<io::Result<_>>()?;
    let highest = bids.iter().max();
    let surest = sources.iter().zip(&bids).filter(|(_, bid)| Some(*bid) == highest);
    match Vec::from_iter(surest.map(|(source, _)| source))[..] {
        [source] => (source.read)(input, sink),
        ref tied => {
            let names = Vec::from_iter(tied.iter().map(|source| source.name)).join(" or ");
            Err(io::Error::other(format!("it may be {names}, and nothing says which")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ops::ControlFlow::Continue;

    #[test]
    fn the_surest_source_reads_and_a_tie_is_a_message() {
        let ask = |sources: &[&Source]| {
            let options = ReadOptions::default();
            let input = Input::new(io::empty(), None, &options).unwrap();
            read_by_surest(sources, input, &mut |_, _| Continue(())).unwrap_err().to_string()
        };
        let vague = Source { name: "vague", bid: |_| Ok(Bid::Lines), read: |_, _| Ok(()) };
        let sure = Source {
            name: "this",
            bid: |_| Ok(Bid::Syntax),
            read: |_, _| Err(io::Error::other("read")),
        };
        let rival = Source { name: "that", ..sure };
        assert_eq!(ask(&[&vague, &sure]), "read");
        assert_eq!(ask(&[&sure, &vague, &rival]), "it may be this or that, and nothing says which");
    }
}
