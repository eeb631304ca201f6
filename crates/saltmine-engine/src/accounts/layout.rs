//! Tells a text file's layout from its start, and hands it to that layout's reader.

use super::entry::Sink;
use super::{ReadOptions, json, known, ldif, line, settings, stanza, table};
use crate::Limits;
use saltmine_candidates::{Lines, decoded};
use std::io::{self, Read};
use std::ops::ControlFlow::Break;

/// How much of a file decides its layout.
const HEAD_BYTES: u64 = 64 << 10;

pub fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than {} GiB; split it", Limits::LARGEST_FILE >> 30))
}

/// Fails at the limit, where `take` would end as if the file had.
struct Bounded<R>(io::Take<R>);

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.limit() == 0 { Err(too_large()) } else { self.0.read(buffer) }
    }
}

pub fn read(
    reader: impl Read + Send + 'static,
    options: &ReadOptions,
    sink: Sink<'_>,
) -> io::Result<()> {
    let (mut text, mut head) =
        (decoded(Bounded(reader.take(Limits::LARGEST_FILE + 1)), None), Vec::new());
    (&mut text).take(HEAD_BYTES).read_to_end(&mut head)?;
    if let Some(refusal) = known::refusal(&head) {
        return Err(io::Error::other(refusal));
    }
    let whole = io::Cursor::new(head.clone()).chain(text);
    if json::is_json(&head) {
        return json::read(whole, options, sink);
    }
    // This refuses lines that end in CR alone, which the CSV reader would take for one row.
    Lines::new(io::Cursor::new(head.clone()), Limits::LONGEST_LINE).visit(|_| Break(()))?;
    let lines = |whole| Lines::new(whole, Limits::LONGEST_LINE);
    if ldif::is_ldif(&head) {
        ldif::read(lines(whole), sink)
    } else if let Some(style) = stanza::Style::of(&head) {
        stanza::read(lines(whole), style, options, sink)
    } else if settings::is_configuration(&head) {
        line::read(lines(whole), true, sink)
    } else if let Some(header) = table::Header::find(&head, options).map_err(io::Error::other)? {
        header.read(whole, sink)
    } else {
        line::read(lines(whole), false, sink)
    }
}
