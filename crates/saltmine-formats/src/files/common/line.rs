//! The fields of a line that hashcat or John the Ripper takes.

use super::Fault;
use std::str::{FromStr, Split};

pub struct Line<'a>(Split<'a, char>);

impl<'a> Line<'a> {
    /// Those after its `$tag$`, and after any `separator` that follows that.
    pub fn new(text: &'a str, separator: char) -> Self {
        let rest = text.splitn(3, '$').nth(2).unwrap_or_default();
        Self(rest.strip_prefix(separator).unwrap_or(rest).split(separator))
    }

    pub fn text(&mut self) -> Result<&'a str, Fault> {
        self.0.next().ok_or(Fault::Other("it lacks some of its fields"))
    }

    pub fn number<N: FromStr>(&mut self) -> Result<N, Fault> {
        self.text()?.parse().map_err(|_| Fault::Other("one of its numbers is not sound"))
    }

    pub fn hex(&mut self) -> Result<Vec<u8>, Fault> {
        Self::bytes(self.text()?)
    }

    /// A length, and then at least so many bytes.
    pub fn sized(&mut self) -> Result<Vec<u8>, Fault> {
        let (length, mut bytes): (usize, _) = (self.number()?, self.hex()?);
        if bytes.len() < length {
            return Err(Fault::CutShort);
        }
        bytes.truncate(length);
        Ok(bytes)
    }

    /// The fields that are left, as they stand.
    pub fn rest(self) -> Vec<&'a str> {
        self.0.collect()
    }

    /// `text` as hex digits.
    pub fn bytes(text: &str) -> Result<Vec<u8>, Fault> {
        hex::decode(text).map_err(|_| Fault::Other("one of its fields is not pairs of hex digits"))
    }
}
