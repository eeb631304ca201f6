//! Lines of bytes, from files as users save them.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;

/// Splits at LF or CRLF, in bounded memory. A byte-order mark is dropped, and UTF-16 with one
/// becomes UTF-8; all other bytes pass as they are.
pub struct Lines {
    reader: BufReader<Box<dyn Read + Send>>,
    longest: usize,
    /// The start of a line that the buffer ended in, cut once it is surely too long.
    started: Vec<u8>,
}

impl Lines {
    /// The lines of `reader`, of which those up to `longest` bytes are kept.
    pub fn new(reader: impl Read + Send + 'static, longest: usize) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self {
            reader: BufReader::with_capacity(1 << 18, Box::new(decoded)),
            longest,
            started: Vec::new(),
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
        let mut visit = |line: &[u8]| {
            visit(
                Some(line.strip_suffix(b"\r").unwrap_or(line)).filter(|line| line.len() <= longest),
            )
        };
        let keep = |started: &mut Vec<u8>, more: &[u8]| {
            started.extend_from_slice(&more[..more.len().min(longest + 2 - started.len())]);
        };
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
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
                start = end + 1;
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
}
