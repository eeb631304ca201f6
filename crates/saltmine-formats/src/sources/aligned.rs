//! Tables whose columns are only aligned, under a rule with a gap between each two: as `sqlcmd`,
//! SQL*Plus and `sqlite3 -column` print them.

use super::columns::{Columns, plain};
use super::entry::{Entry, Sink};
use super::source::{Bid, Input, Source};
use csv::ByteRecord;
use std::io;
use std::ops::ControlFlow::Continue;

/// How many lines of a shell's greeting may stand above the headings.
const MOST_TITLE_LINES: usize = 30;

pub static SOURCE: Source = Source {
    name: "an aligned table",
    bid: |input| Bid::Labels.only_if(Header::find(input).is_some()),
    read,
};

struct Header {
    /// The character at which each column begins.
    starts: Vec<usize>,
    /// The lines up to the rule.
    lines: usize,
    columns: Columns,
}

fn is_rule(line: &[u8]) -> bool {
    line.starts_with(b"-") && line.iter().all(|byte| b"- \r".contains(byte))
}

/// A shell counts characters, and SQL*Plus may pad with tabs.
fn cells(line: &[u8], starts: &[usize]) -> ByteRecord {
    let (mut cells, mut place) = (vec![Vec::new(); starts.len()], 0usize);
    for &byte in line {
        place += usize::from(byte & 0xc0 != 0x80);
        cells[starts.partition_point(|&start| start < place).max(1) - 1].push(byte);
        place = if byte == b'\t' { place.next_multiple_of(8) } else { place };
    }
    cells.iter().map(|cell| cell.trim_ascii()).collect()
}

impl Header {
    fn find(input: &Input<'_>) -> Option<Self> {
        let lines = Vec::from_iter(input.head.split(|&byte| byte == b'\n'));
        let at = lines
            .iter()
            .take(MOST_TITLE_LINES)
            .position(|line| is_rule(line) && line.trim_ascii().contains(&b' '))?;
        let starts = Vec::from_iter(
            (0..lines[at].len())
                .filter(|&i| lines[at][i] == b'-' && (i == 0 || lines[at][i - 1] == b' ')),
        );
        let headings = cells(lines[at.checked_sub(1)?], &starts).iter().map(plain).collect();
        let rows = || lines[at + 1..].iter().take(100).map(|line| cells(line, &starts)).collect();
        let columns = Columns::new(headings, rows, input.options);
        columns.main.map(|_| Self { starts, lines: at + 1, columns })
    }
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let (Header { starts, lines, columns }, mut number) =
        (Header::find(&input).expect("it was bid for"), 0);
    columns
        .check(input.options)
        .map_err(|cause| io::Error::other(format!("line {}: {cause}", lines - 1)))?;
    input.lines()?.visit(|line| {
        number += 1;
        let Some(line) = line else { return sink(number, Entry::too_long(None)) };
        let (row, text) = (cells(line, &starts), line.trim_ascii());
        let is_count = [&b" affected)"[..], b" selected."].iter().any(|end| text.ends_with(end));
        let is_prompt = text.starts_with(b"SQL>") || text.starts_with(b"1>");
        let is_heading = row.iter().map(plain).eq(columns.headings.iter().map(String::as_str));
        if number <= lines
            || text.is_empty()
            || is_rule(text)
            || is_count
            || is_prompt
            || is_heading
        {
            return Continue(());
        }
        columns.entries(&row).into_iter().try_for_each(|entry| sink(number, entry))
    })
}
