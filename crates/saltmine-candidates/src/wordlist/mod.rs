//! Files with one guess on each line, streamed.

mod pipe;
mod source;

use crate::chunk::Buckets;
use crate::{Candidates, Chunk, Cursor, Encoding, Error, Fingerprint, Lines, Size};
use crate::{decoded, escape, in_file};
use saltmine_schemes::MAX_PASSWORD;
use saltmine_schemes::search::Words;
use source::{Bytes, Source};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The longest password as `$HEX[..]`, or in UTF-8 before it is encoded.
const LONGEST_LINE: usize = 3 * MAX_PASSWORD;
/// Bounds memory, whatever a device asks for.
const CHUNK_BYTES: usize = 16 << 20;
/// The limit on a list that must fit in memory.
const LARGEST_LOADED: usize = 256 << 20;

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
        let pending = |source: &Source| Ok((source.path.clone(), source.reserve()?));
        Ok(Reader {
            pending: self.sources.iter().map(pending).collect::<Result<_, Error>>()?,
            current: None,
            options: self.options,
            to_pass: first,
        })
    }

    /// All its words, and how many lines were skipped.
    pub(crate) fn load(&self) -> Result<(Words, u64), Error> {
        let (mut words, mut skipped) = (Words::default(), 0);
        self.reader(0)?.visit(|word| {
            match word.filter(|word| word.len() <= MAX_PASSWORD) {
                Some(word) => words.push(word),
                None => skipped += 1,
            }
            until(words.bytes() > LARGEST_LOADED)
        })?;
        let cause = match words.bytes() {
            0 => "it holds no words".into(),
            1..=LARGEST_LOADED => return Ok((words, skipped)),
            _ => format!("it must fit in memory, and is larger than {} MiB", LARGEST_LOADED >> 20),
        };
        Err(in_file(self.sources.first().map_or(Path::new(""), |source| &source.path))(cause))
    }
}

pub(crate) fn until(is_done: bool) -> ControlFlow<()> {
    if is_done { Break(()) } else { Continue(()) }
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

pub(crate) struct Reader {
    pending: VecDeque<(PathBuf, Bytes)>,
    current: Option<(PathBuf, Lines)>,
    options: WordlistOptions,
    /// The lines before the next word.
    pub to_pass: u64,
}

impl Reader {
    /// Passes words to `visit`, `None` for a line that cannot be tried, until it breaks or they
    /// end. The next call goes on from there.
    #[inline]
    pub fn visit(
        &mut self,
        mut visit: impl FnMut(Option<&[u8]>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        loop {
            if let Some((path, lines)) = &mut self.current {
                let mut flow = Continue(());
                let each = |line: Option<&[u8]>| {
                    if self.to_pass > 0 {
                        self.to_pass -= 1;
                    } else {
                        flow = visit(line.and_then(|line| word(line, self.options)).as_deref());
                    }
                    flow
                };
                lines.visit(each).map_err(in_file(path))?;
                if flow.is_break() {
                    return Ok(());
                }
            }
            let Some((path, bytes)) = self.pending.pop_front() else { return Ok(()) };
            let text = decoded(bytes.open().map_err(in_file(&path))?, self.options.list_encoding);
            self.current = Some((path, Lines::new(text, LONGEST_LINE)));
        }
    }
}

#[inline]
fn word(line: &[u8], options: WordlistOptions) -> Option<Cow<'_, [u8]>> {
    let is_garbled = || memchr::memmem::find(line, "\u{fffd}".as_bytes()).is_some();
    match escape::decode(line) {
        Cow::Owned(bytes) => Some(bytes.into()),
        _ if options.list_encoding.is_some() && !line.is_ascii() && is_garbled() => None,
        _ => options.password_encoding.encode(line),
    }
}

struct WordCursor {
    reader: Reader,
    position: u64,
}

impl Cursor for WordCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        let mut buckets = Buckets::default();
        self.reader.visit(|word| {
            match word {
                Some(word) => buckets.push(word),
                None => buckets.skip(),
            }
            until(buckets.positions >= most || buckets.bytes >= CHUNK_BYTES)
        })?;
        let chunk = (buckets.positions > 0).then(|| buckets.into_chunk(self.position));
        Ok(chunk.inspect(|chunk| self.position = chunk.positions.end))
    }

    fn skip(&mut self, count: u64) -> bool {
        self.reader.to_pass += count;
        self.position += count;
        true
    }
}
