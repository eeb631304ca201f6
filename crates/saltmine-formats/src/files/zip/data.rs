//! A file's encrypted bytes, which stay in the archive if they are many.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// So many are kept in memory. In hex they still fit on a line of a file of hashes.
const KEPT_BYTES: u64 = 7000;

#[derive(Clone, Debug)]
pub struct Data {
    /// The first, which are all that a wrong password usually gets to see.
    pub start: Vec<u8>,
    /// Where any others are.
    rest: Option<(Arc<Path>, Range<u64>)>,
}

impl From<Vec<u8>> for Data {
    fn from(start: Vec<u8>) -> Self {
        Self { start, rest: None }
    }
}

impl Data {
    /// The bytes at `range` of an `archive`.
    pub fn at(archive: &Arc<Path>, range: Range<u64>) -> io::Result<Self> {
        let middle = range.end.min(range.start.saturating_add(KEPT_BYTES));
        let start = bytes_at(archive, range.start..middle)?;
        Ok(Self { start, rest: (middle < range.end).then(|| (archive.clone(), middle..range.end)) })
    }

    pub fn length(&self) -> u64 {
        self.start.len() as u64 + self.rest.as_ref().map_or(0, |(_, range)| range.end - range.start)
    }

    /// All of them, if they are in memory.
    pub fn whole(&self) -> Option<&[u8]> {
        self.rest.is_none().then_some(&self.start)
    }

    /// What `judge` makes of all of them. It cannot tell a wrong password from an archive that has
    /// gone, so the latter is an error whatever it says.
    pub fn judge(&self, judge: impl FnOnce(&mut dyn Read) -> bool) -> io::Result<bool> {
        let Some((path, range)) = &self.rest else { return Ok(judge(&mut &self.start[..])) };
        let mut rest = Rest { path, range: range.clone(), file: None, error: None };
        let verdict = judge(&mut self.start.as_slice().chain(&mut rest));
        let named =
            |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        rest.error.map(named).map_or(Ok(verdict), Err)
    }
}

fn open_at(path: &Path, position: u64) -> io::Result<File> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(position)).map(|_| file)
}

/// A few bytes of the file at `path`.
pub fn bytes_at(path: &Path, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    open_at(path, range.start)?.read_exact(&mut bytes).map(|()| bytes)
}

/// Opens the archive only when it is first read.
struct Rest<'a> {
    path: &'a Path,
    range: Range<u64>,
    file: Option<File>,
    error: Option<io::Error>,
}

impl Rest<'_> {
    fn fill(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let file = match &mut self.file {
            Some(file) => file,
            unopened => unopened.insert(open_at(self.path, self.range.start)?),
        };
        let count = (self.range.end - self.range.start).min(buffer.len() as u64);
        self.range.start += count;
        file.read_exact(&mut buffer[..count as usize]).map(|()| count as usize)
    }
}

impl Read for Rest<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill(buffer).map_err(|error| self.error.insert(error).kind().into())
    }
}
