//! Candidate passwords: spelled out in [`Block`]s, or as a [`Formula`] for a device to spell.

mod blocks;
mod formula;
mod ruled;
mod sorter;
mod words;

pub use blocks::{Block, Column, Guesses, Run};
pub use formula::{Formula, Masked};
pub use ruled::{Letters, Rulebook, Ruled, WordGroup};
pub use sorter::Sorter;
pub use words::Words;

/// `guess` as text, if it is UTF-8 and not all ASCII.
pub fn as_unicode(guess: &[u8]) -> Option<&str> {
    str::from_utf8(guess).ok().filter(|text| !text.is_ascii())
}

/// A password for a scheme that takes characters. Bytes that are not UTF-8 can only be meant as
/// another encoding, and are read as Latin-1.
pub fn characters(password: &[u8]) -> std::borrow::Cow<'_, str> {
    let latin1 = |_| password.iter().copied().map(char::from).collect();
    str::from_utf8(password).map_or_else(latin1, Into::into)
}
