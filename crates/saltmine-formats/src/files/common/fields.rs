//! The fields of a binary header, one after another.

use super::Fault;

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    /// What has yet to be read.
    pub rest: &'a [u8],
    /// What they are of, unless they end where the file does.
    part: Option<&'static str>,
}

impl<'a> Fields<'a> {
    /// Those of the rest of a file, which is cut short if they end early.
    pub fn to_end(rest: &'a [u8]) -> Self {
        Self { rest, part: None }
    }

    /// Those of a whole `part`, which is damaged if they end early.
    pub fn of(part: &'static str, rest: &'a [u8]) -> Self {
        Self { rest, part: Some(part) }
    }

    pub fn bytes(&mut self, count: impl TryInto<usize>) -> Result<&'a [u8], Fault> {
        let bytes = count.try_into().ok().and_then(|count| self.rest.split_off(..count));
        bytes.ok_or(self.part.map_or(Fault::CutShort, Fault::Damaged))
    }

    pub fn byte(&mut self) -> Result<u8, Fault> {
        Ok(self.bytes(1)?[0])
    }

    /// A number of so many `bytes`, the lowest first.
    pub fn little(&mut self, bytes: usize) -> Result<u64, Fault> {
        Ok(saltmine_core::key_of(self.bytes(bytes)?))
    }

    /// The same, the highest first.
    pub fn big(&mut self, bytes: usize) -> Result<u64, Fault> {
        Ok(self.bytes(bytes)?.iter().fold(0, |high, &byte| high << 8 | u64::from(byte)))
    }

    /// A length of so many `bytes`, the highest first, and then what it measures.
    pub fn sized(&mut self, bytes: usize) -> Result<&'a [u8], Fault> {
        self.big(bytes).and_then(|count| self.bytes(count))
    }
}
