//! The words of a list's files, a page at a time.

use super::WordlistOptions;
use super::source::{Bytes, Source};
use crate::chunk::Buckets;
use crate::limits::{self, LimitedLines};
use crate::{Error, Lines, decoded, escape, in_file};
use rayon::{ThreadPool, ThreadPoolBuilder};
use saltmine_core::input::Allowance;
use saltmine_core::input::Passage;
use saltmine_core::{MAX_PASSWORD, Words};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, mpsc};

/// They decode pages while the caller reads on. They are few, so that memory does not grow with the
/// cores: the allocator keeps about 7 MB for each.
static DECODERS: LazyLock<ThreadPool> = LazyLock::new(|| {
    let threads = rayon::current_num_threads().min(6);
    ThreadPoolBuilder::new().num_threads(threads).build().expect("a few more threads")
});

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

    /// The next `most` words, or about `most_bytes` of them, with each page decoded on another thread.
    pub fn in_parts<T: Send>(
        &mut self,
        most: usize,
        most_bytes: usize,
        decode: fn(&Page) -> T,
    ) -> Result<Vec<T>, Error> {
        let (mut words, mut bytes, mut parts) = (0, 0, Vec::new());
        DECODERS.in_place_scope(|scope| {
            while words < most
                && bytes < most_bytes
                && let Some(page) = self.next(most - words)?
            {
                words += page.count();
                bytes += page.bytes() + page.count() / 2 + 1;
                let (sender, part) = mpsc::sync_channel(1);
                parts.push(part);
                scope.spawn(move |_| _ = sender.send(decode(&page)));
            }
            Ok::<_, Error>(())
        })?;
        Ok(parts.iter().map(|part| part.recv().expect("the scope has waited")).collect())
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

    /// Its words in order, and whether each can be tried.
    pub fn listed(&self) -> (Words, Vec<bool>) {
        let mut words = Words::with_capacity(self.count(), self.bytes());
        let mut is_sound = Vec::with_capacity(self.count());
        self.visit(|word| {
            words.push(word.unwrap_or_default());
            is_sound.push(word.is_some());
        });
        (words, is_sound)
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
