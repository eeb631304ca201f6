//! CSV exports of a user table, and the tables that databases' shells print.

use super::ReadOptions;
use super::columns::{Columns, NoColumn, plain};
use super::entry::Sink;
use super::field::{self, Likeness};
use super::rows::guessed_headings;
use super::source::{Bid, HEAD_BYTES, Source};
use csv::{ByteRecord, ReaderBuilder, Terminator, Trim};
use std::io::{self, Read};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many lines of title may stand above the headings.
const MOST_TITLE_LINES: usize = 20;
const PASSWD_FIELDS: usize = 7;
/// The CSV reader holds a whole row, and 8 bytes more for each cell.
const LONGEST_ROW: u64 = 4 << 20;

/// Whether a row is blank, or a rule or a count such as a database's shell prints.
fn is_decoration(row: &ByteRecord) -> bool {
    let text = row.as_slice();
    let is_count = text.starts_with(b"(")
        && [&b" rows)"[..], b" row)", b" affected)"].iter().any(|end| text.ends_with(end))
        || text.ends_with(b" sec)");
    let is_comment = text.starts_with(b"#");
    (is_count || is_comment) && row.len() == 1 || text.iter().all(|byte| b"-+=".contains(byte))
}

fn reader<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .terminator(Terminator::Any(b'\n'))
        .trim(Trim::All)
        .from_reader(text)
}

fn is_hash(text: &[u8]) -> bool {
    // A heading of 13 letters reads as descrypt.
    text.len() > 13 && field::likeness(text) > Likeness::None
}

pub static SOURCE: Source = Source {
    name: "a table",
    // One that cannot be read is still a table, and reading it says why.
    bid: |input| {
        Bid::Columns.only_if(!matches!(Header::find(&input.head, input.options), Ok(None)))
    },
    read: |input, sink| {
        let header = Header::find(&input.head, input.options);
        let text = input.text_in_lines()?;
        header.map_err(io::Error::other)?.expect("it was bid for").read(text, sink)
    },
};

/// Reads `text` if it is a table of accounts, as one of a spreadsheet's may be.
pub fn read_if_any(text: &[u8], options: &ReadOptions, sink: Sink<'_>) -> io::Result<()> {
    let header = Header::find(&text[..text.len().min(HEAD_BYTES as usize)], options)
        .map_err(io::Error::other)?;
    header.map_or(Ok(()), |header| header.read(text, sink))
}

struct Header {
    delimiter: u8,
    /// The lines and the bytes up to the end of the headings.
    lines: usize,
    bytes: usize,
    columns: Columns,
}

/// Why a table cannot be read. Each has the number of the line.
#[derive(Debug, thiserror::Error)]
enum BadHeader {
    #[error("line {0}: {1}")]
    NoColumn(usize, NoColumn),
    #[error(
        "line {0} looks like a table's row, but no heading above it names the hashes; \
         add a line such as user{1}hash, or give --hash-column"
    )]
    NoHeadings(usize, char),
}

impl Header {
    /// The header at the start of a file, if it is a table.
    fn find(head: &[u8], options: &ReadOptions) -> Result<Option<Self>, BadHeader> {
        let (mut bytes, mut titles) = (0, 0);
        for (line, lines) in head.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            bytes += line.len();
            // Whatever stands above the headings is passed over, so no account may.
            let fields = line.split(|&byte| byte == b':');
            let is_parted = fields.clone().next().is_some_and(|first| first.contains(&b'|'));
            if !is_parted && fields.clone().count() >= PASSWD_FIELDS
                || fields.take(4).any(|text| is_hash(text.trim_ascii()))
            {
                break;
            }
            let split = |delimiter: u8| {
                Some((delimiter, reader(line, delimiter).byte_records().next()?.ok()?))
            };
            // Making a reader takes far longer than reading a line.
            let delimiters = DELIMITERS.into_iter().filter(|delimiter| line.contains(delimiter));
            let rows: Vec<_> =
                delimiters.filter_map(split).filter(|(_, row)| row.len() > 1).collect();
            let mut cells =
                line.split(|byte| DELIMITERS.contains(byte) || b"\"\r\n".contains(byte));
            let has_hash = !rows.is_empty() && cells.any(is_hash);
            let example = rows.first().map_or(',', |(delimiter, _)| char::from(*delimiter));
            for (delimiter, row) in rows.into_iter().filter(|_| !has_hash) {
                let rows = || reader(&head[bytes..], delimiter).byte_records().flatten().collect();
                let columns = Columns::new(row.iter().map(plain).collect(), rows, options);
                columns.check(options).map_err(|cause| BadHeader::NoColumn(lines, cause))?;
                if columns.main.is_some() {
                    return Ok(Some(Self { delimiter, lines, bytes, columns }));
                }
            }
            if let Some(header) = has_hash.then(|| Self::guess(head, line, options)).flatten() {
                return Ok(Some(header));
            } else if has_hash && !line.contains(&b':') {
                return Err(BadHeader::NoHeadings(lines, example));
            }
            titles += usize::from(!line.trim_ascii().is_empty());
            if has_hash || titles > MOST_TITLE_LINES {
                break;
            }
        }
        Ok(None)
    }

    /// That of a table without headings, as `psql -At` prints it, if its hashes are marked. A salt in
    /// another column could not be told.
    fn guess(head: &[u8], line: &[u8], options: &ReadOptions) -> Option<Self> {
        let before_colon = line.split(|&byte| byte == b':').next()?;
        DELIMITERS.into_iter().filter(|delimiter| before_colon.contains(delimiter)).find_map(
            |delimiter| {
                let rows = reader(head, delimiter).into_byte_records().flatten();
                let rows = Vec::from_iter(
                    rows.filter(|row| row.len() > 1 && !is_decoration(row)).take(100),
                );
                let columns = Columns::new(guessed_headings(&rows)?, Vec::new, options);
                columns.main.and(columns.name).map(|_| Self {
                    delimiter,
                    lines: 0,
                    bytes: 0,
                    columns,
                })
            },
        )
    }

    /// Reads the rows of `file`, from its start.
    fn read(&self, mut file: impl Read, sink: Sink<'_>) -> io::Result<()> {
        io::copy(&mut (&mut file).take(self.bytes as u64), &mut io::sink())?;
        // Every row then ends in LF, so its line follows from where it ends. Its start would be too
        // early by any blank lines.
        let text = file.chain(&b"\n"[..]).take(LONGEST_ROW);
        let (mut rows, mut row) = (reader(text, self.delimiter), ByteRecord::new());
        while rows.read_byte_record(&mut row)? {
            let start = self.lines + row.position().map_or(0, |start| start.line() as usize);
            let refuse = |cause: &str| Err(io::Error::other(format!("line {start}: {cause}")));
            if rows.get_ref().limit() == 0 {
                let most = LONGEST_ROW >> 20;
                return refuse(&format!(
                    "a row is longer than {most} MiB, or a quotation mark is not closed"
                ));
            }
            rows.get_mut().set_limit(LONGEST_ROW);
            let mut lines = row.as_slice().split(|&byte| byte == b'\n').skip(1);
            let breaks = lines.clone().count();
            if lines.any(|rest| self.holds_a_row(rest)) {
                return refuse("a quotation mark is not closed");
            }
            if is_decoration(&row)
                || row.iter().map(plain).eq(self.columns.headings.iter().map(String::as_str))
            {
                continue;
            }
            let line = self.lines + (rows.position().line() as usize).saturating_sub(1 + breaks);
            if self.columns.entries(&row).into_iter().any(|entry| sink(line, entry).is_break()) {
                break;
            }
        }
        Ok(())
    }

    fn holds_a_row(&self, text: &[u8]) -> bool {
        let cell =
            self.columns.main.and_then(|main| text.split(|&byte| byte == self.delimiter).nth(main));
        cell.is_some_and(|cell| field::likeness(cell) > Likeness::None)
            && text.contains(&self.delimiter)
    }
}
