//! A file with one guess on each line, streamed.

use crate::chunk::Buckets;
use crate::{Candidates, Chunk, Cursor, Error, Lines, Size, escape};
use saltmine_schemes::MAX_PASSWORD;
use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

/// The longest password, as `$HEX[..]`.
const LONGEST_LINE: usize = 2 * MAX_PASSWORD + 6;
/// Bounds memory, whatever a device asks for.
const CHUNK_BYTES: usize = 24 << 20;
/// How much of a file is read to judge its size.
const SAMPLE_BYTES: u64 = 1 << 20;
const COMPRESSED: [&[u8]; 3] = [b"\x1f\x8b\x08", b"\xfd7zXZ\0", b"\x28\xb5\x2f\xfd"];

/// A wordlist. Lines are bytes: spaces and a leading `#` count, a blank line is the empty
/// password, and `$HEX[..]` is decoded.
#[derive(Debug)]
pub struct Wordlist {
    path: PathBuf,
    size: Size,
    was_read: AtomicBool,
}

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    |cause| Error::Wordlist { path: path.to_owned(), cause }
}

impl Wordlist {
    /// Checks that `path` can be read, and judges its size.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self {
            path: path.to_owned(),
            size: size_of(path).map_err(at(path))?,
            was_read: false.into(),
        })
    }
}

fn size_of(path: &Path) -> io::Result<Size> {
    let metadata = path.metadata()?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Ok(Size::Unknown);
    }
    let mut sample = Vec::new();
    let sampled = File::open(path)?.take(SAMPLE_BYTES).read_to_end(&mut sample)? as u64;
    if COMPRESSED.iter().any(|magic| sample.starts_with(magic)) {
        return Err(io::Error::other("it is compressed; unpack it first"));
    }
    let mut lines = 0.0;
    Lines::new(io::Cursor::new(sample), 0).visit(|_| {
        lines += 1.0;
        ControlFlow::Continue(())
    })?;
    Ok(if sampled >= metadata.len() {
        Size::Exact(lines)
    } else {
        Size::About((lines * metadata.len() as f64 / sampled as f64).round())
    })
}

impl Candidates for Wordlist {
    fn size(&self) -> Size {
        self.size
    }

    fn cursor(&self) -> Result<Box<dyn Cursor>, Error> {
        if self.was_read.swap(true, Ordering::Relaxed) && self.size == Size::Unknown {
            let cause = "a pipe is read once, but each scheme and cost needs a pass; save it first";
            return Err(at(&self.path)(io::Error::other(cause)));
        }
        Ok(cursor(File::open(&self.path).map_err(at(&self.path))?, &self.path))
    }
}

/// A cursor over the wordlist in `reader`, which errors call `path`.
pub(crate) fn cursor(reader: impl Read + Send + 'static, path: &Path) -> Box<dyn Cursor> {
    Box::new(WordCursor {
        lines: Lines::new(reader, LONGEST_LINE),
        path: path.to_owned(),
        position: 0,
    })
}

struct WordCursor {
    lines: Lines,
    path: PathBuf,
    position: u64,
}

impl Cursor for WordCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        let mut buckets = Buckets::default();
        let take = |line: Option<&[u8]>| {
            buckets.push(line.map(escape::decode).as_deref());
            let is_full = buckets.positions >= most || buckets.bytes >= CHUNK_BYTES;
            if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.lines.visit(take).map_err(at(&self.path))?;
        let first = self.position;
        self.position += buckets.positions as u64;
        Ok((buckets.positions > 0).then(|| buckets.into_chunk(first)))
    }
}
