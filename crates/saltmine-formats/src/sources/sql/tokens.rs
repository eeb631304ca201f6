//! The words, names and strings of SQL, in bounded memory.

use crate::hashes::mysql::escaped;
use crate::sources::rows::{LONGEST_CELL, cell_of_bytes};
use std::io::{self, BufRead, BufReader, Read};

/// Enough of a token to tell that it is too long for a cell, even in hex.
const LONGEST_TOKEN: usize = 2 * LONGEST_CELL + 4;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub is_mysql: bool,
    /// Whether a backslash escapes in every string, and not only after `E`.
    pub has_backslashes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token {
    /// A keyword, a plain name or a number.
    Word,
    /// A name in quotation marks or brackets.
    Name,
    Text,
    Sign(u8),
    End,
}

pub struct Tokens {
    reader: BufReader<Box<dyn Read + Send>>,
    pub dialect: Dialect,
    pub token: Token,
    /// What the token spells.
    pub text: Vec<u8>,
    /// The token's line, and whether it is the first there.
    pub line: usize,
    pub starts_line: bool,
    /// The reader's line.
    reached: usize,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || byte >= 0x80
}

/// Text that was pasted from a page has no-break spaces, and files that were joined have byte-order marks.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || ['\u{200b}', '\u{feff}'].contains(&character)
}

impl Tokens {
    pub fn new(reader: impl Read + Send + 'static, dialect: Dialect) -> Self {
        let reader = BufReader::with_capacity(1 << 18, Box::new(reader) as Box<dyn Read + Send>);
        Self {
            reader,
            dialect,
            token: Token::End,
            text: Vec::new(),
            line: 0,
            starts_line: true,
            reached: 1,
        }
    }

    /// Whether the token is `keyword`.
    pub fn is(&self, keyword: &str) -> bool {
        self.token == Token::Word && self.text.eq_ignore_ascii_case(keyword.as_bytes())
    }

    /// Moves past the token if it `is_wanted`, and says whether it did.
    fn takes_if(&mut self, is_wanted: bool) -> io::Result<bool> {
        if is_wanted { self.advance().map(|()| true) } else { Ok(false) }
    }

    pub fn takes(&mut self, keyword: &str) -> io::Result<bool> {
        self.takes_if(self.is(keyword))
    }

    pub fn takes_any(&mut self, keywords: &[&str]) -> io::Result<bool> {
        self.takes_if(keywords.iter().any(|keyword| self.is(keyword)))
    }

    pub fn takes_sign(&mut self, sign: u8) -> io::Result<bool> {
        self.takes_if(self.token == Token::Sign(sign))
    }

    /// Takes a word, a name or a string.
    pub fn take_text(&mut self) -> io::Result<Option<Vec<u8>>> {
        let text = matches!(self.token, Token::Word | Token::Name | Token::Text)
            .then(|| self.text.clone());
        self.takes_if(text.is_some()).map(|_| text)
    }

    pub fn fault(line: usize, cause: &str) -> io::Error {
        io::Error::other(format!("line {line}: {cause}"))
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.reader.fill_buf()?.first().copied())
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        let byte = self.peek()?;
        self.reader.consume(usize::from(byte.is_some()));
        self.reached += usize::from(byte == Some(b'\n'));
        Ok(byte)
    }

    fn skips(&mut self, wanted: u8) -> io::Result<bool> {
        Ok(self.peek()? == Some(wanted) && self.next_byte()?.is_some())
    }

    /// Adds to `text` what comes before the byte that `find` finds, as far as it fits in `most`.
    #[inline]
    fn read_until(&mut self, most: usize, find: impl Fn(&[u8]) -> Option<usize>) -> io::Result<()> {
        loop {
            let buffer = self.reader.fill_buf()?;
            let (found, is_over) = (find(buffer), buffer.is_empty());
            let passed = &buffer[..found.unwrap_or(buffer.len())];
            self.text.extend(&passed[..passed.len().min(most.saturating_sub(self.text.len()))]);
            self.reached += passed.iter().filter(|&&byte| byte == b'\n').count();
            let count = passed.len();
            self.reader.consume(count);
            if found.is_some() || is_over {
                return Ok(());
            }
        }
    }

    /// Puts into `text` the bytes up to a tab or the line's end, and returns which of those it was.
    pub fn read_cell(&mut self) -> io::Result<Option<u8>> {
        self.text.clear();
        self.line = self.reached;
        self.read_until(LONGEST_TOKEN, |bytes| memchr::memchr2(b'\t', b'\n', bytes))?;
        self.next_byte()
    }

    fn skip_line(&mut self) -> io::Result<()> {
        self.read_until(0, |bytes| memchr::memchr(b'\n', bytes))
    }

    /// Reads up to `end`, which stands for itself where it comes twice.
    fn read_quoted(&mut self, end: u8, has_backslashes: bool) -> io::Result<()> {
        let other = if has_backslashes { b'\\' } else { end };
        self.text.clear();
        loop {
            self.read_until(LONGEST_TOKEN, |bytes| memchr::memchr2(end, other, bytes))?;
            let byte = match self.next_byte()? {
                None => {
                    return Err(Self::fault(
                        self.line,
                        "a quotation mark is not closed; the file may be cut short",
                    ));
                }
                Some(byte) if byte != end => self.next_byte()?.map_or(byte, escaped),
                // `mysql` doubles the backslash before a quotation mark in a salt.
                Some(_) if self.dialect.is_mysql && self.is_within_salt() => end,
                Some(_) if self.skips(end)? => end,
                Some(_) => return Ok(()),
            };
            self.text.extend((self.text.len() < LONGEST_TOKEN).then_some(byte));
        }
    }

    fn is_within_salt(&self) -> bool {
        matches!(self.text[..], [b'$', b'A' | b'5', b'$', .., b'\\']) && self.text.len() < 48
    }

    /// Reads up to the next `mark`, which has two bytes or more.
    fn read_past(&mut self, mark: &[u8]) -> io::Result<()> {
        let mut matched = 0;
        while matched < mark.len() {
            if matched == 0 {
                self.read_until(0, |bytes| memchr::memchr(mark[0], bytes))?;
            }
            let byte = self.next_byte()?.ok_or_else(|| {
                Self::fault(self.line, "a comment or a function's body is not closed")
            })?;
            matched =
                if byte == mark[matched] { matched + 1 } else { usize::from(byte == mark[0]) };
        }
        Ok(())
    }

    /// Reads the rest of a word. Returns whether a space beyond ASCII ended it, and was passed.
    fn read_letters(&mut self) -> io::Result<bool> {
        loop {
            let last = self.text.iter().rev().take(3).position(|&byte| byte >= 0xc0);
            let start = self.text.len() - last.map_or(0, |place| place + 1);
            if str::from_utf8(&self.text[start..]).is_ok_and(|end| end.starts_with(is_space)) {
                self.text.truncate(start);
                return Ok(true);
            }
            let is_plain = |byte: &u8| byte.is_ascii() && is_in_word(*byte);
            self.read_until(LONGEST_TOKEN, |bytes| bytes.iter().position(|byte| !is_plain(byte)))?;
            let Some(byte) = self.peek()?.filter(|byte| !byte.is_ascii()) else { return Ok(false) };
            self.next_byte()?;
            self.text.extend((self.text.len() < LONGEST_TOKEN).then_some(byte));
        }
    }

    /// The token that is a word, or the string that the word is a prefix of. It may be only a space.
    fn read_word(&mut self) -> io::Result<Token> {
        let is_apart = self.read_letters()?;
        let prefix = match self.text[..] {
            [letter] if !is_apart => letter.to_ascii_uppercase(),
            _ => 0,
        };
        let in_hex = match self.text.starts_with(b"0x") {
            true => &self.text[2..],
            _ if b"ENX".contains(&prefix) && self.skips(b'\'')? => {
                self.read_quoted(b'\'', prefix == b'E' || self.dialect.has_backslashes)?;
                if prefix != b'X' {
                    return Ok(Token::Text);
                }
                &self.text[..]
            }
            _ => return Ok(Token::Word),
        };
        self.text = cell_of_bytes(&hex::decode(in_hex).unwrap_or_default());
        Ok(Token::Text)
    }

    /// Moves to the next token.
    pub fn advance(&mut self) -> io::Result<()> {
        let before = if self.token == Token::End { 0 } else { self.reached };
        self.token = loop {
            self.text.clear();
            let Some(byte) = self.next_byte()? else { break Token::End };
            self.line = self.reached;
            match byte {
                b'-' if self.skips(b'-')? => self.skip_line()?,
                b'#' if self.dialect.is_mysql => self.skip_line()?,
                // The commands of `psql`.
                b'\\' => self.skip_line()?,
                b'/' if self.skips(b'*')? => self.read_past(b"*/")?,
                b'\'' => {
                    break self
                        .read_quoted(byte, self.dialect.has_backslashes)
                        .map(|()| Token::Text)?;
                }
                b'"' if self.dialect.is_mysql => {
                    break self.read_quoted(byte, true).map(|()| Token::Text)?;
                }
                b'"' | b'`' => break self.read_quoted(byte, false).map(|()| Token::Name)?,
                b'[' if self
                    .peek()?
                    .is_some_and(|next| next.is_ascii_alphabetic() || b"_#".contains(&next)) =>
                {
                    break self.read_quoted(b']', false).map(|()| Token::Name)?;
                }
                b'$' if !self.dialect.is_mysql && self.skips(b'$')? => {
                    break self.read_past(b"$$").map(|()| Token::Text)?;
                }
                b'$' if !self.dialect.is_mysql => {
                    self.text.push(byte);
                    self.read_until(64, |bytes| {
                        bytes.iter().position(|&byte| byte == b'$' || !is_in_word(byte))
                    })?;
                    if !self.skips(b'$')? {
                        break Token::Word;
                    }
                    // PostgreSQL quotes a function's body between two of `$tag$`.
                    break self
                        .read_past(&[&self.text[..], b"$"].concat())
                        .map(|()| Token::Text)?;
                }
                _ if is_in_word(byte) => {
                    self.text.push(byte);
                    match self.read_word()? {
                        Token::Word if self.text.is_empty() => {}
                        token => break token,
                    }
                }
                _ if byte.is_ascii_whitespace() => {}
                _ => break Token::Sign(byte),
            }
        };
        self.starts_line = self.line > before;
        Ok(())
    }
}
