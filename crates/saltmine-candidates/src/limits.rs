//! Readers that fail at a limit. A small compressed file, a pipe or a device may never end.

use saltmine_core::input::Allowance;
use std::io::{self, Read};

/// The limit on what is read into memory, and on one line of what is streamed.
pub const MOST_MIB: u64 = 256;
pub const MOST_BYTES: u64 = MOST_MIB << 20;

pub fn too_large() -> io::Error {
    io::Error::other(format!("it must fit in memory, and is larger than {MOST_MIB} MiB"))
}

/// The allowance of readers whose text is kept.
pub fn in_memory() -> Allowance {
    Allowance::new(MOST_BYTES, too_large)
}

/// Fails once a line passes the limit. Neither a deadline nor Ctrl-C is seen within a line.
pub struct LimitedLines<R> {
    reader: R,
    line_bytes: u64,
}

impl<R> LimitedLines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, line_bytes: 0 }
    }
}

impl<R: Read> Read for LimitedLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.line_bytes = match memchr::memrchr(b'\n', &buffer[..count]) {
            Some(end) => (count - end - 1) as u64,
            None => self.line_bytes + count as u64,
        };
        if self.line_bytes > MOST_BYTES {
            let cause = format!("a line is longer than {MOST_MIB} MiB, so it is no list of words");
            return Err(io::Error::other(cause));
        }
        Ok(count)
    }
}
