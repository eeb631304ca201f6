//! The framing of packets, which also tells whether a message without any check has been opened.

use crate::files::common::data::CONVINCING_BYTES;
use std::io::{self, ErrorKind, Read};

/// Noise does not have so many equal partial lengths in a row.
const CONVINCING_CHUNKS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tag(pub u8);

impl Tag {
    pub const RECIPIENT: Self = Self(1);
    pub const SIGNATURE: Self = Self(2);
    pub const PASSWORD: Self = Self(3);
    pub const SIGNATURE_AHEAD: Self = Self(4);
    pub const SECRET_KEY: Self = Self(5);
    pub const SECRET_SUBKEY: Self = Self(7);
    pub const COMPRESSED: Self = Self(8);
    pub const UNCHECKED_DATA: Self = Self(9);
    pub const MARKER: Self = Self(10);
    pub const LITERAL: Self = Self(11);
    pub const USER: Self = Self(13);
    pub const CHECKED_DATA: Self = Self(18);
    pub const CHECK: Self = Self(19);
    pub const TAGGED_DATA: Self = Self(20);
}

#[derive(Clone, Copy)]
pub struct Header {
    pub tag: Tag,
    /// That of the body or of its first chunk. An old packet may run [to the end](Self::TO_END).
    pub length: u64,
    pub is_partial: bool,
}

fn number(reader: &mut dyn Read, bytes: usize) -> io::Result<u64> {
    let mut all = [0; 8];
    reader.read_exact(&mut all[8 - bytes..]).map(|()| u64::from_be_bytes(all))
}

/// A length in the new format, and whether another follows its bytes.
fn length(reader: &mut dyn Read) -> io::Result<(u64, bool)> {
    Ok(match number(reader, 1)? {
        first @ ..192 => (first, false),
        first @ ..224 => (((first - 192) << 8) + number(reader, 1)? + 192, false),
        first @ ..255 => (1 << (first & 31), true),
        _ => (number(reader, 4)?, false),
    })
}

impl Header {
    pub const TO_END: u64 = u64::MAX;

    /// There is none at the end.
    pub fn read(reader: &mut dyn Read) -> io::Result<Option<Self>> {
        let mut first = [0];
        let (tag, (length, is_partial)) = match (reader.read(&mut first)?, first[0]) {
            (0, _) => return Ok(None),
            (_, ..0x80) => return Err(ErrorKind::InvalidData.into()),
            (_, new @ 0xc0..) => (new & 63, length(reader)?),
            (_, old) => (
                old >> 2 & 15,
                (if old & 3 == 3 { Self::TO_END } else { number(reader, 1 << (old & 3))? }, false),
            ),
        };
        Ok(Some(Self { tag: Tag(tag), length, is_partial }))
    }

    /// What follows it in `reader`, without the lengths between its chunks.
    pub fn body(self, reader: &mut dyn Read) -> Body<'_> {
        Body { reader, left: self.length, header: self, equal_chunks: 0 }
    }
}

pub struct Body<'a> {
    reader: &'a mut dyn Read,
    /// That of the current chunk.
    header: Header,
    left: u64,
    equal_chunks: usize,
}

impl Read for Body<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left == 0 && self.header.is_partial {
            (self.left, self.header.is_partial) = length(self.reader)?;
            self.equal_chunks =
                if self.left == self.header.length { self.equal_chunks + 1 } else { 0 };
            self.header.length = self.left;
        }
        let count = (&mut *self.reader).take(self.left).read(buffer)?;
        self.left -= count as u64;
        let is_cut = count == 0
            && self.left > 0
            && !buffer.is_empty()
            && self.header.length != Header::TO_END;
        if is_cut { Err(ErrorKind::UnexpectedEof.into()) } else { Ok(count) }
    }
}

/// Whether `plain` is a message: one literal packet, perhaps signed, perhaps compressed.
pub fn is_message(plain: &mut dyn Read) -> bool {
    message(plain, false).unwrap_or(false)
}

fn message(plain: &mut dyn Read, is_unpacked: bool) -> io::Result<bool> {
    let mut has_content = false;
    while let Some(header) = Header::read(plain)? {
        let mut body = header.body(plain);
        match (header.tag, number(&mut body, 1)? as u8) {
            (Tag::COMPRESSED, method) if !is_unpacked => {
                let mut unpacked: Box<dyn Read> = match method {
                    1 => Box::new(flate2::read::DeflateDecoder::new(body)),
                    2 => Box::new(flate2::read::ZlibDecoder::new(body)),
                    3 => Box::new(bzip2::read::BzDecoder::new(body)),
                    _ => return Ok(false),
                };
                return message(&mut unpacked, true);
            }
            (Tag::LITERAL, b'b' | b't' | b'u' | b'm' | b'l' | b'1')
                if !has_content && (is_unpacked || header.length != Header::TO_END) =>
            {
                let mut count = 0;
                while let more @ 1.. = io::copy(&mut (&mut body).take(1 << 12), &mut io::sink())? {
                    count += more;
                    if body.equal_chunks >= CONVINCING_CHUNKS
                        || is_unpacked && count > CONVINCING_BYTES
                    {
                        return Ok(true);
                    }
                }
                has_content = true;
            }
            (Tag::SIGNATURE | Tag::SIGNATURE_AHEAD, 2..=6)
            | (Tag::MARKER, b'P')
            | (Tag::CHECK, _)
                if header.length < 1 << 16 =>
            {
                io::copy(&mut body, &mut io::sink())?;
            }
            _ => return Ok(false),
        }
    }
    Ok(has_content)
}
