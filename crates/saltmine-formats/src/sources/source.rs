//! The contract of a source, which turns one kind of file into accounts.

use super::{LARGEST_FILE, LONGEST_LINE, ReadOptions, Sink, boxes, mysql};
use saltmine_core::input::{Allowance, Lines, Unpacked, decoded};
use std::io::{self, Cursor, Read};
use std::ops::ControlFlow::Break;
use std::path::Path;

/// How much of a file decides its layout.
pub const HEAD_BYTES: u64 = 64 << 10;
/// The limit on text that must be in memory all at once.
pub const MOST_HELD: u64 = 1 << 30;

#[derive(Clone, Copy)]
pub struct Source {
    /// What it reads, for a message.
    pub name: &'static str,
    pub bid: fn(&Input<'_>) -> io::Result<Bid>,
    pub read: fn(Input<'_>, Sink<'_>) -> io::Result<()>,
}

/// What a source sees in a file, the least telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bid {
    Nothing,
    /// Any text has them.
    Lines,
    /// A row of headings.
    Columns,
    /// Keys with more keys indented below them.
    Indentation,
    /// The words of a configuration.
    Keywords,
    /// A record that opens, and a named value in it.
    Labels,
    /// The way in which its language begins.
    Syntax,
    /// The mark of a kind of file.
    Signature,
    /// The same, for a kind that holds accounts and is no text.
    Database,
    /// An archive behind something else, such as a self-extractor's program.
    Embedded,
    /// A locked file from the first byte on, whatever it holds.
    Container,
    /// An archive whose parts are those of a document.
    Document,
    /// An archive whose parts are those of a workbook.
    Workbook,
}

impl Bid {
    /// This bid if what it stands for `is_seen`.
    pub fn only_if(self, is_seen: bool) -> io::Result<Self> {
        Ok(self.given(is_seen))
    }

    /// The same, where looking cannot fail.
    pub fn given(self, is_seen: bool) -> Self {
        if is_seen { self } else { Self::Nothing }
    }
}

/// A file, of which only the start has been read.
pub struct Input<'a> {
    /// That start, in UTF-8 if it has a byte-order mark.
    pub head: Vec<u8>,
    pub options: &'a ReadOptions,
    /// Where it lies, if it can be read by seeking.
    pub path: Option<&'a Path>,
    /// What the operator calls it.
    pub shown: &'a Path,
    /// Its name, without the ending of any compression.
    name: &'a Path,
    bytes: u64,
    rest: Box<dyn Read + Send>,
}

fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than {} GiB; split it", LARGEST_FILE >> 30))
}

/// `text`, as far as it may be held in memory.
pub fn held(text: impl Read) -> impl Read {
    let too_large =
        || io::Error::other("it is larger than 1 GiB, the most for its layout; split it");
    Allowance::new(MOST_HELD, too_large).limit(text)
}

impl<'a> Input<'a> {
    /// A file `on_disk` has a path and a size.
    pub fn new(
        reader: impl Read + Send + 'static,
        on_disk: Option<(&'a Path, u64)>,
        options: &'a ReadOptions,
    ) -> io::Result<Self> {
        let Unpacked { reader, was_packed, .. } = Unpacked::new(reader)?;
        let mut rest: Box<dyn Read + Send> = Box::new(decoded(reader, None));
        let mut head = Vec::new();
        (&mut rest).take(HEAD_BYTES).read_to_end(&mut head).map_err(|cause| match was_packed {
            true => io::Error::other(format!("it cannot be unpacked: {cause}")),
            false => cause,
        })?;
        if boxes::is_drawn(&head) {
            let whole = held(Cursor::new(head).chain(rest));
            head = boxes::in_ascii(whole)?;
            rest = Box::new(Cursor::new(head.split_off(head.len().min(HEAD_BYTES as usize))));
        }
        let (path, bytes) = on_disk.unzip();
        let name =
            path.and_then(|path| if was_packed { path.file_stem() } else { path.file_name() });
        let (name, path) = (Path::new(name.unwrap_or_default()), path.filter(|_| !was_packed));
        Ok(Self {
            head,
            options,
            path,
            shown: Path::new("-"),
            name,
            bytes: bytes.unwrap_or(0),
            rest,
        })
    }

    pub fn shown_as(self, shown: &'a Path) -> Self {
        Self { shown, ..self }
    }

    /// Whether its start has `text`.
    pub fn mentions(&self, text: &str) -> bool {
        memchr::memmem::find(&self.head, text.as_bytes()).is_some()
    }

    /// Whether its name has `word`, in any case.
    pub fn is_called(&self, word: &str) -> bool {
        self.name.to_string_lossy().to_lowercase().contains(word)
    }

    /// Whether its name ends in a dot and then `ending`, in any case.
    pub fn is_named(&self, ending: &str) -> bool {
        self.name.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
    }

    /// Refuses a file that is too large to be taken as text.
    fn check_size(&self) -> io::Result<()> {
        if self.bytes > LARGEST_FILE { Err(too_large()) } else { Ok(()) }
    }

    /// All of it, at any size, for a source that keeps little.
    pub fn stream(self) -> impl Read + Send + use<> {
        Cursor::new(self.head).chain(self.rest)
    }

    /// All of it, within the limit on a file.
    pub fn text(self) -> io::Result<Box<dyn Read + Send>> {
        self.check_size()?;
        let has_raw_salts = self.mentions("$A$") || self.mentions("sha256_password");
        let text = Allowance::new(LARGEST_FILE, too_large).limit(self.stream());
        if !has_raw_salts {
            return Ok(Box::new(text));
        }
        let mut all = Vec::new();
        held(text).read_to_end(&mut all)?;
        Ok(Box::new(Cursor::new(mysql::with_salts_in_hex(&all))))
    }

    /// All of it in memory, unless it has more than so many `mebibytes`, the most for its `kind`.
    pub fn whole(self, mebibytes: u64, kind: &str) -> io::Result<Vec<u8>> {
        let (most, mut all) = (mebibytes << 20, Vec::new());
        if self.bytes > most || self.stream().take(most + 1).read_to_end(&mut all)? as u64 > most {
            return Err(io::Error::other(format!(
                "it is larger than {mebibytes} MiB, the most for {kind}"
            )));
        }
        Ok(all)
    }

    /// The same, unless its lines end in CR alone, which a CSV reader would take for one row.
    pub fn text_in_lines(self) -> io::Result<impl Read + Send + use<>> {
        self.check_size()?;
        Lines::new(Cursor::new(self.head.clone()), LONGEST_LINE).visit(|_| Break(()))?;
        self.text()
    }

    pub fn lines(self) -> io::Result<Lines> {
        Ok(Lines::new(self.text_in_lines()?, LONGEST_LINE))
    }
}
