//! Bytes that are read by seeking: a file, the volumes of a split one, or what a pipe gave.

use super::Fault;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Debug)]
enum Origin {
    File(Arc<Path>),
    Memory(Arc<Vec<u8>>),
}

/// Stretches of some origins, end to end. It keeps no file open, and never writes one.
#[derive(Clone, Debug, Default)]
pub struct Medium(Vec<(Origin, Range<u64>)>);

impl From<Vec<u8>> for Medium {
    fn from(bytes: Vec<u8>) -> Self {
        let whole = 0..bytes.len() as u64;
        Self(vec![(Origin::Memory(bytes.into()), whole)])
    }
}

impl FromIterator<Medium> for Medium {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}

impl Medium {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        Ok(Self(vec![(Origin::File(path.into()), 0..path.metadata()?.len())]))
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(|(_, range)| range.end - range.start).sum()
    }

    /// So many bytes from `start` on.
    pub fn part(&self, mut start: u64, mut count: u64) -> Result<Self, Fault> {
        if start.checked_add(count).is_none_or(|end| end > self.len()) {
            return Err(Fault::CutShort);
        }
        let piece = |(origin, range): &(Origin, Range<u64>)| {
            let skipped = start.min(range.end - range.start);
            let taken = count.min(range.end - range.start - skipped);
            (start, count) = (start - skipped, count - taken);
            (taken > 0)
                .then(|| (origin.clone(), range.start + skipped..range.start + skipped + taken))
        };
        Ok(Self(self.0.iter().filter_map(piece).collect()))
    }

    /// All from `start` on.
    pub fn after(&self, start: u64) -> Result<Self, Fault> {
        self.part(start, self.len().saturating_sub(start))
    }

    /// The same as [`part`](Self::part), in memory. The caller bounds `count`.
    pub fn bytes(&self, start: u64, count: u64) -> Result<Vec<u8>, Fault> {
        let mut reader = self.part(start, count)?.reader();
        let mut bytes = vec![0; count as usize];
        reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// The same, but fewer where it ends.
    pub fn up_to(&self, start: u64, count: u64) -> Result<Vec<u8>, Fault> {
        self.bytes(start, count.min(self.len().saturating_sub(start)))
    }

    pub fn reader(&self) -> Reader {
        Reader { medium: self.clone(), position: 0, open: None }
    }
}

pub struct Reader {
    medium: Medium,
    position: u64,
    /// The file of the piece that has this place.
    open: Option<(usize, File)>,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut offset = self.position;
        for (place, (origin, range)) in self.medium.0.iter().enumerate() {
            if let Some(later) = offset.checked_sub(range.end - range.start) {
                offset = later;
                continue;
            }
            let at = range.start + offset;
            let count = (range.end - at).min(buffer.len() as u64) as usize;
            match origin {
                Origin::Memory(bytes) => {
                    buffer[..count].copy_from_slice(&bytes[at as usize..][..count])
                }
                Origin::File(path) => {
                    let mut read = || {
                        let open = self
                            .open
                            .take()
                            .filter(|(own, _)| *own == place)
                            .map(|(_, file)| Ok(file));
                        let (_, file) =
                            self.open.insert((place, open.unwrap_or_else(|| File::open(path))?));
                        file.seek(SeekFrom::Start(at))?;
                        file.read_exact(&mut buffer[..count])
                    };
                    read().map_err(|error| {
                        io::Error::new(error.kind(), format!("{}: {error}", path.display()))
                    })?;
                }
            }
            self.position += count as u64;
            return Ok(count);
        }
        Ok(0)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.medium.len().checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
