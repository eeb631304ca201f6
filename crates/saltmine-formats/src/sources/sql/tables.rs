//! The statements that define tables and hold their rows.

use super::tokens::{Token, Tokens};
use crate::hashes::mysql::escaped;
use crate::sources::rows::{LONGEST_CELL, Rows, cell_of_bytes};
use crate::sources::{ReadOptions, Sink};
use csv::ByteRecord;
use foldhash::HashMap;
use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

/// No database has more in a table.
const MOST_COLUMNS: usize = 4096;
/// The bytes of headings that are remembered.
const MOST_REMEMBERED: usize = 64 << 20;
/// What begins a line of `CREATE TABLE` that is no column.
const CONSTRAINTS: [&str; 8] =
    ["CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK", "FULLTEXT", "SPATIAL", "EXCLUDE"];
/// What a value may be without quotation marks, besides a number.
const CONSTANTS: [&str; 2] = ["TRUE", "FALSE"];

type Headings = Vec<Vec<u8>>;

pub struct Tables<'a> {
    options: &'a ReadOptions,
    headings: HashMap<Vec<u8>, Headings>,
    remembered: usize,
    /// The one that is being filled, after its name and the columns that were listed.
    open: Option<((Vec<u8>, Headings), Rows<'a>)>,
    row: ByteRecord,
}

/// Takes a table's name, and gives it without its schema.
fn name(tokens: &mut Tokens) -> io::Result<Vec<u8>> {
    let mut name = tokens.take_text()?;
    while tokens.takes_sign(b'.')? {
        name = tokens.take_text()?;
    }
    Ok(name.unwrap_or_default().to_ascii_lowercase())
}

/// Takes a list in brackets, if one comes. `visit` gets each token but those that end an item, for which
/// it gets `true`.
#[inline]
fn list(tokens: &mut Tokens, mut visit: impl FnMut(&Tokens, bool)) -> io::Result<bool> {
    let (line, mut depth, mut items) = (tokens.line, 0usize, 0);
    if !tokens.takes_sign(b'(')? {
        return Ok(false);
    }
    loop {
        let token = tokens.token;
        let is_end = depth == 0 && matches!(token, Token::Sign(b',' | b')'));
        visit(tokens, is_end);
        items += usize::from(is_end);
        match token {
            Token::End => {
                return Err(Tokens::fault(
                    line,
                    "a bracket is not closed; the file may be cut short",
                ));
            }
            _ if items > MOST_COLUMNS => {
                return Err(Tokens::fault(
                    line,
                    &format!("a row has more than {MOST_COLUMNS} columns"),
                ));
            }
            Token::Sign(b')') if is_end => return tokens.advance().map(|()| true),
            Token::Sign(b'(' | b'[') => depth += 1,
            Token::Sign(b')' | b']') => depth = depth.saturating_sub(1),
            _ => {}
        }
        tokens.advance()?;
    }
}

/// Takes a list of columns, of which each begins with its name.
fn columns(tokens: &mut Tokens) -> io::Result<Headings> {
    let (mut headings, mut is_first) = (Vec::new(), true);
    list(tokens, |tokens, is_end| {
        let is_index = tokens.dialect.is_mysql && (tokens.is("KEY") || tokens.is("INDEX"));
        if std::mem::replace(&mut is_first, is_end)
            && !is_end
            && !is_index
            && !CONSTRAINTS.iter().any(|word| tokens.is(word))
        {
            headings.push(tokens.text[..tokens.text.len().min(128)].to_vec());
        }
    })?;
    Ok(headings)
}

/// A cell of `COPY`, which has its own escapes.
fn copied(text: &[u8], cell: &mut Vec<u8>) {
    cell.clear();
    match text {
        br"\N" => {}
        [b'\\', b'\\', b'x', digits @ ..] => {
            cell.extend(cell_of_bytes(&hex::decode(digits).unwrap_or_default()))
        }
        _ if !text.contains(&b'\\') => cell.extend(text),
        _ => {
            let mut bytes = text.iter().copied();
            while let Some(byte) = bytes.next() {
                cell.extend(if byte == b'\\' { bytes.next().map(escaped) } else { Some(byte) });
            }
        }
    }
    cell.truncate(LONGEST_CELL);
}

impl<'a> Tables<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            headings: HashMap::default(),
            remembered: 0,
            open: None,
            row: ByteRecord::new(),
        }
    }

    /// What follows `CREATE TABLE`.
    pub fn create(&mut self, tokens: &mut Tokens) -> io::Result<()> {
        while tokens.takes_any(&["IF", "NOT", "EXISTS"])? {}
        let (name, headings) = (name(tokens)?, columns(tokens)?);
        self.remembered +=
            name.len() + headings.iter().map(|heading| heading.len() + 40).sum::<usize>();
        if self.remembered > MOST_REMEMBERED {
            // A dump with so many tables has each one's rows right after it, or lists their columns.
            (self.headings, self.remembered) = Default::default();
        }
        self.headings.insert(name, headings);
        Ok(())
    }

    /// Ends the table that is being filled.
    pub fn close(&mut self, sink: Sink<'_>) -> ControlFlow<()> {
        self.open.take().map_or(Continue(()), |(_, mut rows)| rows.settle(sink))
    }

    /// Passes on the row, as one of the `table` of that name and those listed columns.
    fn give(
        &mut self,
        table: &(Vec<u8>, Headings),
        line: usize,
        sink: Sink<'_>,
    ) -> ControlFlow<()> {
        if self.open.as_ref().is_none_or(|(open, _)| open != table) {
            self.close(sink)?;
        }
        let (name, listed) = table;
        let new = || {
            let headings = self.headings.get(name).filter(|_| listed.is_empty()).unwrap_or(listed);
            (table.clone(), Rows::new(name, headings, self.options))
        };
        self.open.get_or_insert_with(new).1.push(line, &self.row, sink)
    }

    /// What follows `INSERT`. Of a value that is cast or computed, the first string counts.
    pub fn insert(&mut self, tokens: &mut Tokens, sink: Sink<'_>) -> io::Result<ControlFlow<()>> {
        while tokens.takes_any(&["OR", "REPLACE", "IGNORE", "DELAYED", "LOW_PRIORITY", "INTO"])? {}
        let table = (name(tokens)?, columns(tokens)?);
        while tokens.takes_any(&["OVERRIDING", "SYSTEM"])? {}
        let mut has_more = false;
        while tokens.takes_any(&["VALUE", "VALUES"])? {
            has_more = true;
        }
        let mut cell = Vec::new();
        while has_more {
            let (line, row) = (tokens.line, &mut self.row);
            let (mut is_known, mut is_binary, mut has_values) = (false, false, false);
            row.clear();
            let is_row = list(tokens, |tokens, is_end| match tokens.token {
                _ if is_end => {
                    row.push_field(&cell[..cell.len().min(LONGEST_CELL)]);
                    cell.clear();
                    (has_values, is_known, is_binary) = (has_values || is_known, false, false);
                }
                _ if is_known => {}
                Token::Text if is_binary => (cell, is_known) = (cell_of_bytes(&tokens.text), true),
                Token::Word
                    if !tokens.text[0].is_ascii_digit()
                        && !CONSTANTS.iter().any(|word| tokens.is(word)) =>
                {
                    is_binary = tokens.is("_binary")
                }
                Token::Text | Token::Word => {
                    cell.extend(&tokens.text);
                    is_known = true;
                }
                _ => {}
            })?;
            // A trigger's row has only names.
            if is_row && has_values && self.give(&table, line, sink).is_break() {
                return Ok(Break(()));
            }
            has_more = is_row && tokens.takes_sign(b',')?;
        }
        Ok(Continue(()))
    }

    /// What follows `COPY`: a line for each row, with tabs between its cells.
    pub fn copy(&mut self, tokens: &mut Tokens, sink: Sink<'_>) -> io::Result<ControlFlow<()>> {
        let (start, table) = (tokens.line, (name(tokens)?, columns(tokens)?));
        if !(tokens.takes("FROM")? && tokens.takes("stdin")? && tokens.token == Token::Sign(b';')) {
            return Ok(Continue(()));
        }
        let mut cell = Vec::new();
        while tokens.read_cell()? == Some(b'\t') {}
        self.row.clear();
        loop {
            let end = tokens.read_cell()?;
            let text = if end == Some(b'\t') {
                &tokens.text[..]
            } else {
                tokens.text.strip_suffix(b"\r").unwrap_or(&tokens.text)
            };
            if self.row.is_empty() && text.trim_ascii_end() == br"\." {
                return tokens.advance().map(Continue);
            } else if end.is_none() || self.row.len() == MOST_COLUMNS {
                return Err(Tokens::fault(
                    start,
                    "the rows of COPY do not end; the file may be cut short",
                ));
            }
            copied(text, &mut cell);
            self.row.push_field(&cell);
            if end == Some(b'\n') {
                if self.give(&table, tokens.line, sink).is_break() {
                    return Ok(Break(()));
                }
                self.row.clear();
            }
        }
    }
}
