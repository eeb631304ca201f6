//! The words of a list's files, a page at a time.

use super::WordlistOptions;
use super::source::{Bytes, Source};
use crate::chunk::Buckets;
use crate::limits::{self, LimitedLines};
use crate::{Error, Lines, decoded, escape, in_file};
use saltmine_core::MAX_PASSWORD;
use saltmine_core::input::Allowance;
use saltmine_core::input::Passage;
use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The longest password as `$HEX[..]`, or in UTF-8 before it is encoded.
const LONGEST_LINE: usize = 3 * MAX_PASSWORD;

pub struct Reader {
    pending: VecDeque<(PathBuf, Bytes)>,
    current: Option<(PathBuf, Lines)>,
    options: WordlistOptions,
    /// What was read so far, of a list that must fit in memory.
    total: Option<Allowance>,
    /// The lines before the next word.
    pub to_pass: u64,
}

impl Reader {
    pub(super) fn new(
        sources: &[Source],
        options: WordlistOptions,
        to_pass: u64,
    ) -> Result<Self, Error> {
        let pending = |source: &Source| Ok((source.path.clone(), source.reserve()?));
        let pending = sources.iter().map(pending).collect::<Result<_, Error>>()?;
        Ok(Self { pending, current: None, options, total: None, to_pass })
    }

    /// Makes it fail once its files, unpacked, pass the limit on what is loaded.
    pub(super) fn limited(self) -> Self {
        Self { total: Some(limits::in_memory()), ..self }
    }

    /// The file that was last read from.
    pub(super) fn path(&self) -> &Path {
        self.current.as_ref().map_or(Path::new(""), |(path, _)| path)
    }

    /// The next words, at most `most` and at least one, or `None` after the last.
    pub fn next(&mut self, most: usize) -> Result<Option<Page>, Error> {
        while self.to_pass > 0 {
            let Some(passed) = self.passage(self.to_pass as usize)? else { return Ok(None) };
            self.to_pass -= passed.count as u64;
        }
        Ok(self.passage(most)?.map(|lines| Page { lines, options: self.options }))
    }

    fn passage(&mut self, most: usize) -> Result<Option<Passage>, Error> {
        loop {
            if let Some((path, lines)) = &mut self.current
                && let Some(passage) = lines.passage(most).map_err(in_file(path))?
            {
                return Ok(Some(passage));
            }
            let Some((path, bytes)) = self.pending.pop_front() else { return Ok(None) };
            let bytes = bytes.open().map_err(in_file(&path))?;
            let bytes: Box<dyn Read + Send> = match &self.total {
                Some(total) => Box::new(total.limit(bytes)),
                None => Box::new(LimitedLines::new(bytes)),
            };
            let text = decoded(bytes, self.options.list_encoding);
            self.current = Some((path, Lines::new(text, LONGEST_LINE)));
        }
    }
}

/// Consecutive words that are not yet decoded.
pub struct Page {
    lines: Passage,
    options: WordlistOptions,
}

impl Page {
    pub fn count(&self) -> usize {
        self.lines.count
    }

    pub fn bytes(&self) -> usize {
        self.lines.bytes()
    }

    /// Passes each word to `visit`, `None` for a line that cannot be tried.
    #[inline]
    pub fn visit(&self, mut visit: impl FnMut(Option<&[u8]>)) {
        self.lines.visit(|line| visit(line.and_then(|line| word(line, self.options)).as_deref()));
    }

    pub fn sorted(&self) -> Buckets {
        let mut buckets = Buckets::default();
        self.visit(|word| match word {
            Some(word) => buckets.push(word),
            None => buckets.skip(),
        });
        buckets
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
