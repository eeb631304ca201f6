//! Lines of bytes, from files as users save them.

use super::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;

/// `reader` as UTF-8, if it has a byte-order mark or an `encoding`. Otherwise its bytes.
pub fn decoded(reader: impl Read + Send, encoding: Option<Encoding>) -> impl Read + Send {
    let encoding = encoding.filter(|given| *given != Encoding::default()).map(|given| given.0);
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true).build(reader)
}

/// Splits at LF or CRLF, in bounded memory.
pub struct Lines {
    reader: BufReader<Box<dyn Read + Send>>,
    longest: usize,
    /// The start of a line that the buffer ended in, cut once it is surely too long.
    started: Vec<u8>,
    has_met_lf: bool,
}

impl Lines {
    /// The lines of `reader`, of which those up to `longest` bytes are kept.
    pub fn new(reader: impl Read + Send + 'static, longest: usize) -> Self {
        Self {
            reader: BufReader::with_capacity(1 << 18, Box::new(reader)),
            longest,
            started: Vec::new(),
            has_met_lf: false,
        }
    }

    /// Passes lines to `visit`, `None` for one that is too long, until it breaks or they end.
    /// The next call goes on from there.
    #[inline]
    pub fn visit(
        &mut self,
        mut visit: impl FnMut(Option<&[u8]>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let longest = self.longest;
        let mut visit = |line: &[u8]| visit(kept(line, longest));
        let keep = |started: &mut Vec<u8>, more: &[u8]| {
            started.extend_from_slice(&more[..more.len().min(longest + 2 - started.len())]);
        };
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                if !self.has_met_lf && self.started.trim_ascii().contains(&b'\r') {
                    return Err(io::Error::other(
                        "its lines end in CR alone; save it with LF or CRLF",
                    ));
                }
                if !self.started.is_empty() {
                    let _ = visit(&std::mem::take(&mut self.started));
                }
                return Ok(());
            }
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', buffer) {
                let flow = if self.started.is_empty() {
                    visit(&buffer[start..end])
                } else {
                    keep(&mut self.started, &buffer[..end]);
                    visit(&std::mem::take(&mut self.started))
                };
                (start, self.has_met_lf) = (end + 1, true);
                if flow.is_break() {
                    self.reader.consume(start);
                    return Ok(());
                }
            }
            keep(&mut self.started, &buffer[start..]);
            let used = buffer.len();
            self.reader.consume(used);
        }
    }

    /// The next lines, at most `most` and at least one, or `None` after the last. They are only
    /// counted, which takes a fraction of the time of splitting them.
    pub fn passage(&mut self, most: usize) -> io::Result<Option<Passage>> {
        let mut first = None;
        self.visit(|line| {
            first = Some(line.map(Vec::from));
            ControlFlow::Break(())
        })?;
        let Some(first) = first else { return Ok(None) };
        let buffer = self.reader.buffer();
        let ends = || memchr::memchr_iter(b'\n', buffer);
        let (more, last_end) = match ends().count() {
            all if all < most => (all, ends().next_back()),
            _ => (most - 1, ends().take(most - 1).last()),
        };
        let rest = buffer[..last_end.map_or(0, |end| end + 1)].to_vec();
        self.reader.consume(rest.len());
        Ok(Some(Passage { count: 1 + more, first, rest, longest: self.longest }))
    }
}

/// `line` without its CR, unless it is too long.
#[inline]
fn kept(line: &[u8], longest: usize) -> Option<&[u8]> {
    Some(line.strip_suffix(b"\r").unwrap_or(line)).filter(|line| line.len() <= longest)
}

/// Some whole lines, for any thread to split.
pub struct Passage {
    /// How many there are.
    pub count: usize,
    /// It may have begun in an earlier buffer.
    first: Option<Vec<u8>>,
    /// The others, each with its LF.
    rest: Vec<u8>,
    longest: usize,
}

impl Passage {
    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        self.first.as_ref().map_or(0, Vec::len) + self.rest.len()
    }

    /// Passes each line to `visit`, `None` for one that is too long.
    #[inline]
    pub fn visit(&self, mut visit: impl FnMut(Option<&[u8]>)) {
        visit(self.first.as_deref());
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &self.rest) {
            visit(kept(&self.rest[start..end], self.longest));
            start = end + 1;
        }
    }
}
