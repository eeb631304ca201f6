//! Files with one guess on each line, streamed.

mod pipe;
mod reader;
mod source;

pub(crate) use reader::{Page, Reader};

use crate::chunk::MOST_BYTES;
use crate::{Candidates, Chunk, Cursor, Encoding, Error, Fingerprint, Size, in_file, limits};
use saltmine_core::MAX_PASSWORD;
use saltmine_core::Words;
use source::Source;
use std::path::Path;
use std::sync::Arc;

/// How to read a wordlist.
#[derive(Clone, Copy, Debug, Default)]
pub struct WordlistOptions {
    /// The list's encoding. Without one its lines are bytes, unless it has a byte-order mark.
    pub list_encoding: Option<Encoding>,
    /// The encoding in which passwords were hashed.
    pub password_encoding: Encoding,
}

/// Wordlists, one after another. Spaces and a leading `#` count, a blank line is the empty
/// password, and `$HEX[..]` is decoded.
#[derive(Clone)]
pub struct Wordlist {
    sources: Arc<[Source]>,
    options: WordlistOptions,
}

impl Wordlist {
    /// Checks that `paths` can be read, and judges their size. Each is a file, which may be
    /// compressed with gzip, xz or zstd, a folder of them, or `-` for standard input.
    pub fn open(paths: &[impl AsRef<Path>], options: WordlistOptions) -> Result<Self, Error> {
        let mut sources = Vec::new();
        for path in paths {
            sources.extend(Source::all_at(path.as_ref())?);
        }
        Ok(Self { sources: sources.into(), options })
    }

    /// A reader that starts at line `first`, counted from 0.
    pub(crate) fn reader(&self, first: u64) -> Result<Reader, Error> {
        Reader::new(&self.sources, self.options, first)
    }

    /// All its words, and how many lines were skipped.
    pub(crate) fn load(&self) -> Result<(Words, u64), Error> {
        let (mut words, mut skipped) = (Words::default(), 0);
        let mut reader = self.reader(0)?.limited();
        while let Some(page) = reader.next(usize::MAX)? {
            page.visit(|word| match word.filter(|word| word.len() <= MAX_PASSWORD) {
                Some(word) => words.push(word),
                None => skipped += 1,
            });
            // Short words take more room in memory than in their file.
            if words.bytes() as u64 > limits::MOST_BYTES {
                return Err(in_file(reader.path())(limits::too_large()));
            }
        }
        if words.is_empty() {
            return Err(in_file(reader.path())("it holds no words"));
        }
        Ok((words, skipped))
    }
}

impl Candidates for Wordlist {
    fn size(&self) -> Size {
        self.sources
            .iter()
            .fold(Size::Exact(0.0), |sum, source| sum.combine(source.size, |a, b| a + b))
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        Ok(Box::new(WordCursor { reader: self.reader(position)?, position }))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        let WordlistOptions { list_encoding, password_encoding } = self.options;
        let encodings =
            Fingerprint::of(list_encoding.unwrap_or_default().name()).and(password_encoding.name());
        self.sources
            .iter()
            .try_fold(encodings, |all, source| Some(all.and_number(source.fingerprint?.0)))
    }
}

struct WordCursor {
    reader: Reader,
    position: u64,
}

impl Cursor for WordCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        // A page and its sorted copy may be held together.
        let parts = self.reader.in_parts(most, MOST_BYTES / 2, Page::sorted)?;
        let chunk = (!parts.is_empty()).then(|| Chunk::of_parts(self.position, parts));
        Ok(chunk.inspect(|chunk| self.position = chunk.positions.end))
    }

    fn skip(&mut self, count: u64) -> bool {
        self.reader.to_pass += count;
        self.position += count;
        true
    }
}
