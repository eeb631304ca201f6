//! One file or pipe of a wordlist: finding it, sizing it up and unpacking it.

use super::pipe::{Pipe, Tap};
use crate::{Error, Fingerprint, Lines, Size, decoded, in_file};
use saltmine_core::input::Unpacked;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

/// How much of a file is read to judge its size.
const SAMPLE_BYTES: u64 = 4 << 20;
/// A file up to this size is known by its content. A larger one is known by its times too.
const FINGERPRINTED_BYTES: u64 = 32 << 20;

pub struct Source {
    pub path: PathBuf,
    pub size: Size,
    pub fingerprint: Option<Fingerprint>,
    pipe: Option<Pipe>,
}

/// The right to read a source once.
pub enum Bytes {
    File(PathBuf),
    Pipe(Tap),
}

impl Source {
    /// What `path` names. A folder's files come in the order of their names.
    pub fn all_at(path: &Path) -> Result<Vec<Self>, Error> {
        let piped = |path: &Path, pipe: Pipe| {
            vec![Self {
                path: path.into(),
                size: Size::Unknown,
                fingerprint: None,
                pipe: Some(pipe),
            }]
        };
        if path == "-" {
            return Ok(piped("standard input".as_ref(), Pipe::new(io::stdin())));
        }
        let metadata = path.metadata().map_err(in_file(path))?;
        if !metadata.is_file() && !metadata.is_dir() {
            return Ok(piped(path, Pipe::new(File::open(path).map_err(in_file(path))?)));
        }
        let mut sources = Vec::new();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(in_file(path))?;
            if entry.file_type().is_file() {
                sources.push(Self::file(entry.path()).map_err(in_file(entry.path()))?);
            }
        }
        if sources.is_empty() {
            Err(in_file(path)("the folder holds no files"))
        } else {
            Ok(sources)
        }
    }

    fn file(path: &Path) -> io::Result<Self> {
        Ok(Self {
            path: path.into(),
            size: size(path)?,
            fingerprint: Some(fingerprint(path)?),
            pipe: None,
        })
    }

    pub fn reserve(&self) -> Result<Bytes, Error> {
        match &self.pipe {
            Some(pipe) => pipe.tap().map(Bytes::Pipe).map_err(in_file(&self.path)),
            None => Ok(Bytes::File(self.path.clone())),
        }
    }
}

impl Bytes {
    pub fn open(self) -> io::Result<Box<dyn Read + Send>> {
        match self {
            Self::File(path) => unpacked(File::open(path)?),
            Self::Pipe(tap) => unpacked(tap),
        }
    }
}

fn unpacked(reader: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    let Unpacked { reader, start, .. } = Unpacked::new(reader)?;
    match start[..] {
        [b'P', b'K', 3, 4, ..]
        | [b'7', b'z', 0xbc, 0xaf, ..]
        | [b'R', b'a', b'r', b'!', 0x1a, 7]
        | [b'B', b'Z', b'h', _, b'1', b'A'] => {
            Err(io::Error::other("it is packed, but not with gzip, xz or zstd; unpack it first"))
        }
        _ => Ok(reader),
    }
}

fn size(path: &Path) -> io::Result<Size> {
    let mut file = File::open(path)?;
    let mut sample = Vec::new();
    let sampled = unpacked(file.try_clone()?)?.take(SAMPLE_BYTES).read_to_end(&mut sample)? as u64;
    let mut lines = 0.0;
    Lines::new(decoded(io::Cursor::new(sample), None), 0).visit(|_| {
        lines += 1.0;
        ControlFlow::Continue(())
    })?;
    let share = file.stream_position()? as f64 / file.metadata()?.len() as f64;
    Ok(if sampled < SAMPLE_BYTES {
        Size::Exact(lines)
    } else {
        Size::About((lines / share).round())
    })
}

fn fingerprint(path: &Path) -> io::Result<Fingerprint> {
    let (file, mut start) = (File::open(path)?, Xxh3::new());
    let facts = file.metadata()?;
    io::copy(
        &mut io::BufReader::with_capacity(1 << 18, file.take(FINGERPRINTED_BYTES)),
        &mut start,
    )?;
    let content = Fingerprint(start.digest()).and_number(facts.len());
    if facts.len() <= FINGERPRINTED_BYTES {
        return Ok(content);
    }
    Ok(saltmine_system::files::change_times(&facts)
        .into_iter()
        .fold(content, Fingerprint::and_number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lists_fingerprint_is_that_of_its_bytes_and_their_number() {
        for length in [0, 5, 240, 241, 600_000] {
            let (file, bytes) =
                (tempfile::NamedTempFile::new().unwrap(), b"word\n".repeat(120_000));
            std::fs::write(&file, &bytes[..length]).unwrap();
            let expected = Fingerprint::of(&bytes[..length]).and_number(length as u64);
            assert_eq!(fingerprint(file.path()).unwrap(), expected);
        }
    }
}
