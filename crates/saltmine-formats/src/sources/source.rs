//! The contract of a source, which turns one kind of file into accounts.

use super::{LARGEST_FILE, LONGEST_LINE, ReadOptions, Sink};
use saltmine_core::input::{Allowance, Lines, decoded};
use std::io::{self, Cursor, Read};
use std::ops::ControlFlow::Break;
use std::path::Path;

/// How much of a file decides its layout.
const HEAD_BYTES: u64 = 64 << 10;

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
    /// The words of a configuration.
    Keywords,
    /// A record that opens, and a named value in it.
    Labels,
    /// The way in which its language begins.
    Syntax,
    /// The mark of a kind of file.
    Signature,
    /// An archive behind something else, such as a self-extractor's program.
    Embedded,
    /// An archive from the first byte on, whatever it holds.
    Container,
}

impl Bid {
    /// This bid if what it stands for `is_seen`.
    pub fn only_if(self, is_seen: bool) -> io::Result<Self> {
        Ok(if is_seen { self } else { Self::Nothing })
    }
}

/// A file, of which only the start has been read.
pub struct Input<'a> {
    /// That start, in UTF-8 if it has a byte-order mark.
    pub head: Vec<u8>,
    pub options: &'a ReadOptions,
    /// Where it lies, if it can be read by seeking.
    pub path: Option<&'a Path>,
    bytes: u64,
    rest: Box<dyn Read + Send>,
}

fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than {} GiB; split it", LARGEST_FILE >> 30))
}

impl<'a> Input<'a> {
    /// A file `on_disk` has a path and a size.
    pub fn new(
        reader: impl Read + Send + 'static,
        on_disk: Option<(&'a Path, u64)>,
        options: &'a ReadOptions,
    ) -> io::Result<Self> {
        let limited = Allowance::new(LARGEST_FILE, too_large).limit(reader);
        let (mut rest, mut head) = (Box::new(decoded(limited, None)), Vec::new());
        (&mut rest).take(HEAD_BYTES).read_to_end(&mut head)?;
        let (path, bytes) = on_disk.unzip();
        Ok(Self { head, options, path, bytes: bytes.unwrap_or(0), rest })
    }

    /// Whether its name ends in a dot and then `ending`, in any case.
    pub fn is_named(&self, ending: &str) -> bool {
        self.path.and_then(Path::extension).is_some_and(|own| own.eq_ignore_ascii_case(ending))
    }

    /// Refuses a file that is too large to be taken as text.
    fn check_size(&self) -> io::Result<()> {
        if self.bytes > LARGEST_FILE { Err(too_large()) } else { Ok(()) }
    }

    /// All of it.
    pub fn text(self) -> io::Result<impl Read + Send + use<>> {
        self.check_size()?;
        Ok(Cursor::new(self.head).chain(self.rest))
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
