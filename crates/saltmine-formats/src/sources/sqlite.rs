//! SQLite databases. An account's line is its row in its table.

use super::ReadOptions;
use super::entry::Sink;
use super::rows::{LONGEST_CELL, Rows, cell_of_bytes};
use super::source::{Bid, Input, Source};
use csv::ByteRecord;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use saltmine_core::input::Allowance;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// The limit on a database that must be unpacked or taken from a pipe first.
const MOST_COPIED: u64 = 16 << 30;
/// What SQLite keeps beside a database that is in use, with its latest changes.
const COMPANIONS: [&str; 2] = ["-wal", "-journal"];

pub static SOURCE: Source = Source {
    name: "an SQLite database",
    bid: |input| Bid::Database.only_if(input.head.starts_with(b"SQLite format 3\0")),
    read,
};

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    PathBuf::from_iter([[path.as_os_str(), ending.as_ref()].join("".as_ref())])
}

/// Taking a companion's changes in would write beside the database, so that is done to a private copy.
fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let (options, path) = (input.options, input.path.map(fs::canonicalize).transpose()?);
    let has_changes = |ending: &&str| {
        path.as_ref().is_some_and(|path| {
            with_ending(path, ending).metadata().is_ok_and(|facts| facts.len() > 0)
        })
    };
    let (companions, folder) =
        (Vec::from_iter(COMPANIONS.into_iter().filter(has_changes)), tempfile::tempdir);
    let (database, _folder) = match &path {
        Some(path) if companions.is_empty() => {
            let escaped = String::from_iter(
                path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")),
            );
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            (Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags), None)
        }
        _ => {
            let folder = folder()?;
            saltmine_system::files::make_private(folder.path())?;
            let (copy, refusal) = (folder.path().join("copy"), || {
                io::Error::other("it is larger than 16 GiB, and cannot be read in place")
            });
            io::copy(
                &mut Allowance::new(MOST_COPIED, refusal).limit(input.stream()),
                &mut File::create(&copy)?,
            )?;
            for (path, ending) in
                path.iter().flat_map(|path| companions.iter().map(move |ending| (path, ending)))
            {
                io::copy(
                    &mut File::open(with_ending(path, ending))?,
                    &mut File::create(with_ending(&copy, ending))?,
                )?;
            }
            (Connection::open(copy), Some(folder))
        }
    };
    database.and_then(|database| read_tables(&database, options, sink)).map_err(io::Error::other)
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Only stored values are read. Views, virtual tables and generated columns would run the file's own code.
fn read_tables(
    database: &Connection,
    options: &ReadOptions,
    sink: Sink<'_>,
) -> rusqlite::Result<()> {
    let names = |query: &str, table: Option<&str>| -> rusqlite::Result<Vec<String>> {
        database
            .prepare(query)?
            .query_map(rusqlite::params_from_iter(table), |row| row.get(0))?
            .collect()
    };
    database.pragma_update(None, "trusted_schema", false)?;
    for table in
        names("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0", None)?
    {
        let headings = names("SELECT name FROM pragma_table_info(?1)", Some(&table))?;
        let list = Vec::from_iter(headings.iter().map(|heading| quoted(heading))).join(", ");
        let mut query = database.prepare(&format!("SELECT {list} FROM {}", quoted(&table)))?;
        let mut rows = Rows::new(
            table.as_bytes(),
            &Vec::from_iter(headings.iter().cloned().map(Vec::from)),
            options,
        );
        let (mut results, mut row, mut number) = (query.query([])?, ByteRecord::new(), 0);
        while let Some(result) = results.next()? {
            row.clear();
            for column in 0..headings.len() {
                match result.get_ref(column)? {
                    ValueRef::Null => row.push_field(b""),
                    ValueRef::Integer(number) => row.push_field(number.to_string().as_bytes()),
                    ValueRef::Real(number) => row.push_field(number.to_string().as_bytes()),
                    ValueRef::Text(text) => row.push_field(&text[..text.len().min(LONGEST_CELL)]),
                    ValueRef::Blob(bytes) => row.push_field(&cell_of_bytes(bytes)),
                }
            }
            number += 1;
            if rows.push(number, &row, sink).is_break() {
                return Ok(());
            }
        }
        if rows.settle(sink).is_break() {
            break;
        }
    }
    Ok(())
}
