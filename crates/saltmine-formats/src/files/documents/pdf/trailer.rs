//! Finds a PDF's trailer and the few objects that it names, by searching. The table of offsets is
//! often wrong, and these objects are never compressed.

use super::syntax::{Parser, Value, is_space};
use crate::files::common::{Fault, Medium};
use memchr::memmem;

const PIECE_BYTES: u64 = 1 << 20;
/// What is looked at before a word.
const MARGIN: u64 = 64;
const LARGEST_OBJECT: u64 = 256 << 10;
/// A file that is full of such words cannot take long.
const MOST_TRIES: usize = 64;

/// Gives `find` the end of each `word` and the text before it, from `start` on or else backward from
/// the file's end, until it has found something.
fn search<T>(
    medium: &Medium,
    word: &[u8],
    start: Option<u64>,
    mut find: impl FnMut(u64, &[u8]) -> Option<T>,
) -> Result<Option<T>, Fault> {
    let mut firsts =
        Vec::from_iter((start.unwrap_or(0)..medium.len()).step_by(PIECE_BYTES as usize));
    if start.is_none() {
        firsts.reverse();
    }
    for first in firsts {
        let before = first.min(MARGIN);
        let piece = medium.up_to(first - before, before + PIECE_BYTES + word.len() as u64 - 1)?;
        let mut places =
            Vec::from_iter(memmem::find_iter(&piece, word).filter(|&at| at as u64 >= before));
        if start.is_none() {
            places.reverse();
        }
        if let Some(found) = places
            .into_iter()
            .find_map(|at| find(first - before + (at + word.len()) as u64, &piece[..at]))
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

fn value_at(medium: &Medium, offset: u64) -> Option<Value> {
    Parser(&medium.up_to(offset, LARGEST_OBJECT).ok()?).value()
}

/// The trailer that the table or the stream of references at `offset` has.
fn of_references(medium: &Medium, offset: u64) -> Option<Value> {
    let bytes = medium.up_to(offset, LARGEST_OBJECT).ok()?;
    let mut parser = Parser(&bytes);
    match parser.value()? {
        Value::Word(word) if word == "xref" => {
            value_at(medium, search(medium, b"trailer", Some(offset), |end, _| Some(end)).ok()??)
        }
        _ => std::iter::from_fn(|| parser.value()).nth(2),
    }
}

pub fn find(medium: &Medium) -> Result<Value, Fault> {
    let is_trailer = |value: &Value| *value.get("Root") != Value::Null;
    let mark = memmem::find(&medium.up_to(0, 1024)?, b"%PDF-").unwrap_or(0) as u64;
    let last = search(medium, b"startxref", None, |end, _| Some(end))?;
    let stated = last.and_then(|end| u64::try_from(value_at(medium, end)?.number()?).ok());
    let trailer = |offset: u64| of_references(medium, offset).filter(is_trailer);
    if let Some(trailer) =
        stated.and_then(|offset| trailer(offset).or_else(|| trailer(offset + mark)))
    {
        return Ok(trailer);
    }
    // Readers mend a file by its last trailer, or by its last stream of references.
    let mut tries = 0..MOST_TRIES;
    if let Some(trailer) = search(medium, b"trailer", None, |end, _| {
        value_at(medium, tries.next().map(|_| end)?).filter(is_trailer)
    })? {
        return Ok(trailer);
    }
    let of_stream = search(medium, b"/XRef", None, |end, _| {
        let start = tries.next().map(|_| end.saturating_sub(4096))?;
        value_at(
            medium,
            start + 3 + memmem::rfind(&medium.up_to(start, end - start).ok()?, b"obj")? as u64,
        )
        .filter(is_trailer)
    })?;
    of_stream.ok_or_else(|| missing(medium, "trailer"))
}

/// Why a `part` cannot be found.
fn missing(medium: &Medium, part: &'static str) -> Fault {
    let end = medium.up_to(medium.len().saturating_sub(256), 256).unwrap_or_default();
    if memmem::find(&end, b"%%EOF").is_some() { Fault::Damaged(part) } else { Fault::CutShort }
}

/// `value`, or the last object that it refers to.
pub fn resolved(medium: &Medium, value: &Value) -> Result<Value, Fault> {
    let &Value::Reference(object, generation) = value else { return Ok(value.clone()) };
    let is_named = |before: &[u8]| {
        let before = &before[before.len().saturating_sub(MARGIN as usize)..];
        let mut words = before.rsplit(|&byte| is_space(byte)).filter(|word| !word.is_empty());
        // The object before may end without a space.
        let mut number = || {
            str::from_utf8(words.next()?.rsplit(|byte| !byte.is_ascii_digit()).next()?)
                .ok()?
                .parse()
                .ok()
        };
        [number(), number()] == [Some(generation), Some(object)]
    };
    let end = search(medium, b"obj", None, |end, before| is_named(before).then_some(end))?;
    end.and_then(|end| value_at(medium, end))
        .ok_or_else(|| missing(medium, "encryption dictionary"))
}
