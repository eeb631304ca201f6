//! One table among the many of a database. Its first rows tell whether it holds accounts.

use super::columns::{Columns, is_null, plain};
use super::entry::{Entry, Sink};
use super::field::{self, Likeness};
use super::headings::{VAGUE, is_about_passwords, is_salt, is_token};
use super::{LONGEST_LINE, ReadOptions};
use csv::ByteRecord;
use saltmine_core::Fingerprint;
use std::ops::ControlFlow::{self, Continue};

const SAMPLED_ROWS: usize = 64;
/// A longer cell is no hash. Most of a database's bytes are in such cells, and are not kept.
pub const LONGEST_CELL: usize = LONGEST_LINE / 4;

/// A value of bytes as a cell: its text, or else its hex.
pub fn cell_of_bytes(bytes: &[u8]) -> Vec<u8> {
    let is_text = bytes.iter().all(|byte| byte.is_ascii_graphic() || *byte == b' ')
        || bytes.starts_with(b"$") && bytes.is_ascii();
    match bytes {
        _ if is_text || bytes.len() > LONGEST_CELL => bytes[..bytes.len().min(LONGEST_CELL)].into(),
        // SQL Server's.
        [1..=3, 0, ..] if [26, 46, 70].contains(&bytes.len()) => {
            format!("0x{}", hex::encode(bytes)).into()
        }
        _ => hex::encode(bytes).into(),
    }
}

/// The column, if just one has marked hashes in most of `rows` that have anything there.
fn column_of_hashes(rows: &[ByteRecord], is_allowed: impl Fn(usize) -> bool) -> Option<usize> {
    let has_hashes = |&column: &usize| {
        let cells =
            || rows.iter().filter_map(move |row| row.get(column)).filter(|cell| !is_null(cell));
        let is_hash = |cell: &&[u8]| {
            field::is_marked(cell) && (!cell.starts_with(b"{") || field::is_sound_hash(cell))
        };
        is_allowed(column) && 2 * cells().filter(is_hash).count() > cells().count()
    };
    let width = rows.iter().map(ByteRecord::len).max()?;
    let mut columns = (0..width).filter(has_hashes);
    columns.next().filter(|_| columns.next().is_none())
}

/// Headings for `rows` that have none, if their content shows which cells are hashes. The names are
/// the first cells that are words.
pub fn guessed_headings(rows: &[ByteRecord]) -> Option<Vec<String>> {
    let hashes = column_of_hashes(rows, |_| true)?;
    let is_name = |cell: &[u8]| {
        !cell.is_empty()
            && !cell.contains(&b' ')
            && !cell.iter().all(|byte| byte.is_ascii_digit() || b".:%".contains(byte))
            && cell != b"localhost"
    };
    let has_names = |&column: &usize| {
        column != hashes
            && 2 * rows.iter().filter(|row| row.get(column).is_some_and(is_name)).count()
                > rows.len()
    };
    let width = rows.iter().map(ByteRecord::len).max()?;
    let names = (0..width).find(has_names);
    let heading = |column: usize| {
        if column == hashes {
            "password"
        } else if Some(column) == names {
            "username"
        } else {
            ""
        }
    };
    Some((0..width).map(heading).map(String::from).collect())
}

enum State {
    /// The rows so far, each with its line.
    Sampling(Vec<usize>, Vec<ByteRecord>),
    /// Each row is an account.
    Accounts(Columns),
    /// Only what is certainly a hash counts, since a hash may lie among any settings.
    Others(Columns),
}

pub struct Rows<'a> {
    name: Fingerprint,
    headings: Vec<String>,
    options: &'a ReadOptions,
    state: State,
}

impl<'a> Rows<'a> {
    /// The table `name`, whose `headings` may be unknown.
    pub fn new(name: &[u8], headings: &[Vec<u8>], options: &'a ReadOptions) -> Self {
        let headings = headings.iter().map(|heading| plain(heading)).collect();
        Self {
            name: Fingerprint::of(name),
            headings,
            options,
            state: State::Sampling(Vec::new(), Vec::new()),
        }
    }

    pub fn push(&mut self, line: usize, row: &ByteRecord, sink: Sink<'_>) -> ControlFlow<()> {
        let entries = match &mut self.state {
            State::Sampling(lines, rows) => {
                lines.push(line);
                rows.push(row.clone());
                return if rows.len() < SAMPLED_ROWS { Continue(()) } else { self.settle(sink) };
            }
            State::Accounts(columns) => {
                let owner = columns.owner(row);
                columns
                    .passwords(row, owner.name)
                    .into_iter()
                    .map(|entry| owner.claim(entry))
                    .collect()
            }
            State::Others(columns) => stray_hashes(columns, row),
        };
        let own =
            |entry: Entry<'_>| sink(line, Entry { column: entry.column ^ self.name.0, ..entry });
        entries.into_iter().try_for_each(own)
    }

    /// Decides by the rows so far, and reads those. It must follow the last row.
    pub fn settle(&mut self, sink: Sink<'_>) -> ControlFlow<()> {
        let State::Sampling(lines, rows) = &mut self.state else { return Continue(()) };
        let (lines, rows) = (std::mem::take(lines), std::mem::take(rows));
        if self.headings.is_empty() {
            self.headings = guessed_headings(&rows).unwrap_or_default();
        }
        let mut columns = Columns::new(self.headings.clone(), || rows.clone(), self.options);
        let cells = |column: usize| rows.iter().filter_map(move |row| row.get(column));
        let holds_passwords = |&main: &usize| {
            let has = |least: Likeness| cells(main).any(|cell| field::likeness(cell) >= least);
            match VAGUE.contains(&&*self.headings[main]) && self.options.hash_column.is_none() {
                true => {
                    has(Likeness::Marked)
                        || has(Likeness::Unmarked)
                            && (columns.names_logins()
                                || self.headings[main].starts_with('p') && columns.name.is_some())
                }
                false => {
                    has(Likeness::Unmarked)
                        || columns.name.is_some_and(|name| self.headings[name] != "id")
                }
            }
        };
        let is_allowed = |column: usize| {
            self.options.hash_column.is_none()
                && self.headings.get(column).is_some_and(|heading| !is_token(heading))
        };
        let has_digests = |&column: &usize| {
            is_allowed(column)
                && is_about_passwords(&self.headings[column])
                && !is_salt(&self.headings[column])
                && !VAGUE.contains(&&*self.headings[column])
                && cells(column)
                    .any(|cell| cell.len() >= 32 && field::likeness(cell) > Likeness::None)
        };
        let main = columns
            .main
            .filter(holds_passwords)
            .or_else(|| column_of_hashes(&rows, is_allowed))
            .or_else(|| (0..self.headings.len()).find(has_digests));
        columns.take_as_main(main);
        self.state = if main.is_some() { State::Accounts(columns) } else { State::Others(columns) };
        lines.into_iter().zip(&rows).try_for_each(|(line, row)| self.push(line, row, sink))
    }
}

fn stray_hashes<'a>(columns: &Columns, row: &'a ByteRecord) -> Vec<Entry<'a>> {
    // Most cells are ruled out at a glance.
    let may_be_hash = |cell: &[u8]| {
        (20..1000).contains(&cell.len())
            && cell[..15].iter().any(|byte| b"${*".contains(byte))
            && !cell.iter().any(|byte| b" \"".contains(byte))
    };
    let is_hash = |(column, cell): &(usize, &[u8])| {
        may_be_hash(cell)
            && !columns.headings.get(*column).is_some_and(|heading| is_token(heading))
            && field::is_sound_hash(cell)
    };
    let entry = |(_, cell): (usize, &'a [u8])| {
        columns.owner(row).claim(field::read(None, cell, field::Holds::Anything))
    };
    row.iter().enumerate().filter(is_hash).map(entry).collect()
}
