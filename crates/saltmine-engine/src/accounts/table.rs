//! CSV exports of a user table. The headings say which column is which.

use super::entry::{self, Entry};
use super::{Credential, Details, ReadOptions, Sink};
use crate::Limits;
use csv::{ByteRecord, ReaderBuilder, Terminator, Trim};
use std::io::{self, Read};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many lines of title may stand above the headings.
const MOST_TITLE_LINES: usize = 20;

// Headings are compared by their letters alone. Each list has the best first.
const HASHES: &[&str] = &[
    "passwordhash",
    "hashedpassword",
    "encryptedpassword",
    "cryptedpassword",
    "passworddigest",
    "pwhash",
    "pwdhash",
    "passhash",
    "userpassword",
    "userpass",
    "password",
    "passwd",
    "pass",
    "pwd",
    "hash",
];
const NAMES: &[&str] = &[
    "username",
    "userlogin",
    "login",
    "loginname",
    "user",
    "account",
    "accountname",
    "uid",
    "email",
    "emailaddress",
    "useremail",
    "mail",
    "name",
    "userid",
    "id",
];
const FULL_NAMES: &[&str] = &["fullname", "displayname", "realname", "gecos", "name"];
const NAME_PARTS: &[&str] = &["firstname", "givenname", "lastname", "surname", "familyname"];
const OTHER_FACTS: &[&str] = &["email", "emailaddress", "useremail", "phone"];
const LOCKED: &[&str] = &["locked", "islocked", "disabled", "isdisabled"];
const ACTIVE: &[&str] = &["active", "isactive", "enabled", "isenabled"];

fn plain(heading: &[u8]) -> String {
    String::from_utf8_lossy(heading).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether these fields are headings such as `user:hash`, and not an account.
pub fn is_heading(fields: &[&[u8]]) -> bool {
    match fields {
        [hash] => HASHES.contains(&&*plain(hash)),
        [name, hash, ..] => NAMES.contains(&&*plain(name)) && HASHES.contains(&&*plain(hash)),
        [] => false,
    }
}

/// Whether a row is blank, or a rule or a count such as a database's shell prints.
fn is_decoration(row: &ByteRecord) -> bool {
    let text = row.as_slice();
    let is_count =
        text.starts_with(b"(") && (text.ends_with(b" rows)") || text.ends_with(b" row)"));
    is_count && row.len() == 1 || text.iter().all(|byte| b"-+=".contains(byte))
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

#[derive(Default)]
pub struct Header {
    delimiter: u8,
    /// The lines and the bytes up to the end of the headings.
    lines: usize,
    bytes: usize,
    headings: Vec<String>,
    pub hash: usize,
    name: Option<usize>,
    /// The columns of `FULL_NAMES`, `NAME_PARTS`, `OTHER_FACTS`, `LOCKED` and `ACTIVE`.
    facts: [Vec<usize>; 5],
}

impl Header {
    /// The header at the start of a file, if it is a table.
    pub fn find(head: &[u8], options: &ReadOptions) -> Result<Option<Self>, String> {
        let (mut bytes, mut titles) = (0, Vec::new());
        for (line, lines) in head.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            bytes += line.len();
            let by_colons = line.split(|&byte| byte == b':').take(2).any(entry::is_hash);
            let split = |delimiter: u8| {
                Some((delimiter, reader(line, delimiter).byte_records().next()?.ok()?))
            };
            let rows: Vec<_> =
                DELIMITERS.into_iter().filter_map(split).filter(|(_, row)| row.len() > 1).collect();
            for (delimiter, row) in &rows {
                let headings = row.iter().map(plain).collect();
                let header =
                    Self { delimiter: *delimiter, lines, bytes, headings, ..Self::default() };
                let rows = || reader(&head[bytes..], *delimiter).byte_records().flatten().collect();
                if let Some(header) = header
                    .with_columns(rows, options)
                    .map_err(|cause| format!("line {lines}: {cause}"))?
                {
                    return Ok(Some(header));
                }
            }
            // A heading of 13 letters reads as descrypt, so only a marked hash tells of a table.
            let is_marked = |cell: &[u8]| cell.len() > 13 && entry::is_hash(cell);
            let cells = line.split(|byte| DELIMITERS.contains(byte) || b"\"\r\n".contains(byte));
            if !by_colons
                && !line.contains(&b':')
                && !rows.is_empty()
                && cells.into_iter().any(is_marked)
            {
                return Err(format!(
                    "line {lines} looks like a table's row, but no heading above it names the hashes; \
                     add a line such as user,hash, or give --hash-column"
                ));
            }
            titles.extend((!line.trim_ascii().is_empty()).then_some(lines));
            if by_colons && line.contains(&b'$') || titles.len() > MOST_TITLE_LINES {
                break;
            }
        }
        Ok(None)
    }

    /// The header of a table that has one `row`, if it has a column for hashes.
    pub fn of<'a>(
        headings: impl Iterator<Item = &'a String>,
        row: &ByteRecord,
        options: &ReadOptions,
    ) -> Result<Option<Self>, String> {
        let headings = headings.map(|heading| plain(heading.as_bytes())).collect();
        Self { headings, ..Self::default() }.with_columns(|| vec![row.clone()], options)
    }

    fn columns(&self, headings: &[&str]) -> Vec<usize> {
        let named = |heading: &&str| {
            (0..self.headings.len()).filter(|&i| self.headings[i] == *heading).collect::<Vec<_>>()
        };
        headings.iter().flat_map(named).collect()
    }

    /// Itself with its columns chosen, if it has one for hashes. `rows` settle a doubt.
    fn with_columns(
        self,
        rows: impl FnOnce() -> Vec<ByteRecord>,
        options: &ReadOptions,
    ) -> Result<Option<Self>, String> {
        let given = |heading: &String| self.columns(&[&plain(heading.as_bytes())]);
        let mut hashes = options.hash_column.as_ref().map_or_else(|| self.columns(HASHES), given);
        if hashes.len() > 1 {
            let rows = rows();
            let has_hashes = |column: &usize| {
                rows.iter().any(|row| row.get(*column).is_some_and(entry::is_hash))
            };
            hashes = match hashes.iter().copied().filter(has_hashes).collect::<Vec<_>>()[..] {
                [first, second, ..] => {
                    let [first, second] = [first, second].map(|column| &self.headings[column]);
                    return Err(format!(
                        "the columns {first} and {second} both hold hashes; choose one with --hash-column"
                    ));
                }
                [only] => vec![only],
                [] => hashes,
            };
        }
        let Some(&hash) = hashes.first() else { return Ok(None) };
        let name = match &options.name_column {
            Some(heading) => Some(
                *given(heading).first().ok_or_else(|| format!("there is no column {heading}"))?,
            ),
            None => self.columns(NAMES).first().copied(),
        };
        let facts = [FULL_NAMES, NAME_PARTS, OTHER_FACTS, LOCKED, ACTIVE]
            .map(|headings| self.columns(headings));
        Ok(Some(Self { hash, name, facts, ..self }))
    }

    /// Reads the rows of `file`, from its start.
    pub fn read(&self, mut file: impl Read, sink: Sink<'_>) -> io::Result<()> {
        io::copy(&mut (&mut file).take(self.bytes as u64), &mut io::sink())?;
        // Every row then ends in LF, so its line follows from where it ends. Its start would be too
        // early by any blank lines.
        let (mut rows, mut row) =
            (reader(file.chain(&b"\n"[..]), self.delimiter), ByteRecord::new());
        while rows.read_byte_record(&mut row)? {
            let breaks = row.as_slice().iter().filter(|&&byte| byte == b'\n').count();
            let line = self.lines + (rows.position().line() as usize).saturating_sub(1 + breaks);
            if breaks > 0
                && row
                    .as_slice()
                    .split(|&byte| byte == b'\n')
                    .skip(1)
                    .any(|rest| self.holds_a_row(rest))
            {
                // Such a row has no end to count back from.
                let line = self.lines + row.position().map_or(0, |start| start.line() as usize);
                return Err(io::Error::other(format!(
                    "line {line}: a quotation mark is not closed"
                )));
            }
            if is_decoration(&row)
                || row.iter().map(plain).eq(self.headings.iter().map(String::as_str))
            {
                continue;
            }
            if sink(line, self.entry(&row)).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn holds_a_row(&self, text: &[u8]) -> bool {
        let cell = text.split(|&byte| byte == self.delimiter).nth(self.hash);
        cell.is_some_and(entry::is_hash) && text.contains(&self.delimiter)
    }

    pub fn entry<'a>(&self, row: &'a ByteRecord) -> Entry<'a> {
        let [full_names, parts, others, locked, active] = &self.facts;
        let cells = |columns: &[usize]| -> Vec<&[u8]> {
            columns.iter().filter_map(|&column| row.get(column)).collect()
        };
        let says = |columns: &[usize], words: &[&str]| {
            cells(columns).into_iter().any(|cell| words.contains(&&*plain(cell)))
        };
        let is_locked = says(locked, &["1", "t", "true", "y", "yes"])
            || says(active, &["0", "f", "false", "n", "no"]);
        let full_name = if parts.is_empty() {
            cells(full_names).first().map(|name| name.to_vec())
        } else {
            Some(cells(parts).join(&b' '))
        };
        let about = [full_name.unwrap_or_default(), cells(others).join(&b',')].join(&b',');
        let details =
            (about.len() > 1).then(|| Details { about: about.into(), ..Details::default() });
        let entry = self.credential(row);
        Entry { locked: entry.locked || is_locked, details, ..entry }
    }

    fn credential<'a>(&self, row: &'a ByteRecord) -> Entry<'a> {
        let name = self.name.and_then(|column| row.get(column)).filter(|name| !name.is_empty());
        let is_ragged = row.iter().skip(self.headings.len()).any(|cell| !cell.is_empty());
        match row.get(self.hash).filter(|_| !is_ragged) {
            _ if row.as_slice().len() > Limits::LONGEST_LINE => Entry::too_long(None),
            // Its cells may have slipped, and the name be a hash.
            None => Entry::untestable(
                name.filter(|_| self.name < Some(self.hash)),
                format!(
                    "the row has {} cells, and the headings {}",
                    row.len(),
                    self.headings.len()
                ),
            ),
            Some(b"NULL" | b"null" | br"\N") => Entry::without_hash(name, Credential::NoHash),
            Some(field) => Entry::new(name, field),
        }
    }
}
