//! A line of such a list: `HEX:count`.

use super::Kind;
use std::io;

/// A digest, padded with zeros.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(pub [u8; 20]);

impl Digest {
    pub fn new(bytes: &[u8]) -> Self {
        Self(std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0)))
    }

    /// The share of all digests that come before it.
    pub fn share(&self) -> f64 {
        u64::from_be_bytes(std::array::from_fn(|i| self.0[i])) as f64 / u64::MAX as f64
    }
}

/// The lines of `text` that are not blank.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(trimmed).filter(|line| !line.is_empty())
}

pub fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// Its count, if so many `digits` come first. Some lists have none, and padding has zero.
pub fn count(line: &[u8], digits: usize) -> Option<u64> {
    match line.get(digits..)? {
        [] | [b':'] => Some(1),
        [b':', count @ ..] => str::from_utf8(count).ok()?.trim().parse().ok(),
        _ => None,
    }
}

pub fn read(line: &[u8], kind: Kind) -> Option<(Digest, u64)> {
    let (mut digest, digits) = (Digest::default(), kind.digits());
    let count = count(line, digits)?;
    hex::decode_to_slice(&line[..digits], &mut digest.0[..digits / 2]).ok()?;
    Some((digest, count))
}

/// The hash of a list that begins with `text`, and whose lines lack so many digits.
pub fn kind(text: &[u8], lacking: usize) -> Option<Kind> {
    lines(text).take(20).find_map(|line| {
        let digits = line.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
        count(line, digits).and(Kind::with_digits(lacking + digits))
    })
}

pub fn is_no_copy() -> io::Error {
    io::Error::other(
        "it is no copy of Pwned Passwords; expected a file of lines such as HEX:count, unpacked, or a folder with 00000.txt to FFFFF.txt",
    )
}
