//! 7z's coders.

use super::header::{Coder, Feed, Folder};
use crate::files::common::Fault;
use crate::files::common::data::{Data, Decrypting, Failure};
use lzma_rust2::filter::{bcj::BcjReader, bcj2::Bcj2Reader, delta::DeltaReader};
use lzma_rust2::{Lzma2Reader, LzmaReader};
use saltmine_core::cipher::Keyed;
use saltmine_core::{deflate, key_of};
use std::io::{self, BufReader, Read};

/// PPMd's model must have the size that its writer gave it.
const MODEL_BYTES: std::ops::RangeInclusive<u32> = 1 << 11..=1 << 30;
/// A filter looks so far past the last byte that it gives, at most.
const LOOKAHEAD: u64 = 1 << 20;

/// The processors whose jumps a filter undoes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Processor {
    X86,
    PowerPc,
    Itanium,
    Arm,
    Thumb,
    Sparc,
    Arm64,
    RiscV,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Copy,
    Aes,
    Lzma,
    Lzma2,
    Ppmd,
    Bzip2,
    Deflate,
    Deflate64,
    Zstd,
    Delta,
    Jumps(Processor),
    Bcj2,
    Unknown(u64),
}

impl Method {
    pub fn of(id: u64) -> Self {
        match id {
            0 => Self::Copy,
            0x06f1_0701 => Self::Aes,
            0x03_0101 => Self::Lzma,
            0x21 => Self::Lzma2,
            0x03_0401 => Self::Ppmd,
            0x04_0202 => Self::Bzip2,
            0x04_0108 => Self::Deflate,
            0x04_0109 => Self::Deflate64,
            0x04f7_1101 => Self::Zstd,
            3 => Self::Delta,
            4 | 0x0303_0103 => Self::Jumps(Processor::X86),
            5 | 0x0303_0205 => Self::Jumps(Processor::PowerPc),
            6 | 0x0303_0401 => Self::Jumps(Processor::Itanium),
            7 | 0x0303_0501 => Self::Jumps(Processor::Arm),
            8 | 0x0303_0701 => Self::Jumps(Processor::Thumb),
            9 | 0x0303_0805 => Self::Jumps(Processor::Sparc),
            10 => Self::Jumps(Processor::Arm64),
            11 => Self::Jumps(Processor::RiscV),
            0x0303_011b => Self::Bcj2,
            id => Self::Unknown(id),
        }
    }

    pub fn compresses(self) -> bool {
        use Method::*;
        matches!(self, Lzma | Lzma2 | Ppmd | Bzip2 | Deflate | Deflate64 | Zstd)
    }

    /// Whether its stream can begin with `start`.
    pub fn may_begin(self, start: &[u8]) -> bool {
        match (self, start) {
            (Self::Lzma | Self::Ppmd, [first, ..]) => *first == 0,
            // The first chunk resets the dictionary. If it is compressed, its range coder begins as LZMA's.
            (Self::Lzma2, [first, _, _, _, _, _, coded, ..]) => {
                *first == 1 || *first >= 0xe0 && *coded == 0
            }
            (Self::Bzip2, [_, _, _, ..]) => start.starts_with(b"BZh"),
            (Self::Deflate, _) => deflate::may_begin(start),
            _ => true,
        }
    }
}

impl Coder {
    /// Why it cannot be run, if so.
    pub fn fault(&self) -> Option<Fault> {
        let is_sound = match (self.method, &self.properties[..]) {
            (Method::Unknown(id), _) => {
                return Some(Fault::lacking("compression by 7z's method", format!("{id:x}")));
            }
            (Method::Ppmd, [2..=64, model @ ..]) => MODEL_BYTES.contains(&(key_of(model) as u32)),
            (Method::Lzma, [..225, _, _, _, _, ..])
            | (Method::Lzma2, [..=40, ..])
            | (Method::Delta | Method::Aes, [_, ..]) => true,
            (Method::Ppmd | Method::Lzma | Method::Lzma2 | Method::Delta | Method::Aes, _) => false,
            _ => true,
        };
        let inputs = if self.method == Method::Bcj2 { 4 } else { 1 };
        (!is_sound || self.feeds.len() != inputs).then_some(Fault::Damaged("list of coders"))
    }

    /// The cost, the salt and the IV of its AES.
    pub fn encryption(&self) -> Option<(u32, &[u8], [u8; 16])> {
        let (first, second) = (*self.properties.first()?, *self.properties.get(1).unwrap_or(&0));
        let [salt, iv] =
            [(first >> 7) + (second >> 4), (first >> 6 & 1) + (second & 15)].map(usize::from);
        let (salt, iv) =
            self.properties.get(2..).unwrap_or_default().get(..salt + iv)?.split_at(salt);
        Some(((first & 63).into(), salt, std::array::from_fn(|i| *iv.get(i).unwrap_or(&0))))
    }
}

struct Unpacker<'a> {
    folder: &'a Folder,
    streams: &'a [Data],
    cipher: Option<&'a Keyed>,
    wanted: u64,
    failure: &'a Failure,
}

/// The files of a sound `folder`, of which no more than `wanted` bytes are to be read.
pub fn folder<'a>(
    folder: &'a Folder,
    streams: &'a [Data],
    cipher: Option<&'a Keyed>,
    wanted: u64,
    failure: &'a Failure,
) -> io::Result<Box<dyn Read + 'a>> {
    Unpacker { folder, streams, cipher, wanted, failure }.reader(Feed::Coder(folder.last))
}

impl<'a> Unpacker<'a> {
    fn reader(&self, feed: Feed) -> io::Result<Box<dyn Read + 'a>> {
        let coder = match feed {
            Feed::Packed(place) => return Ok(Box::new(self.streams[place].reader(self.failure))),
            Feed::Coder(place) => &self.folder.coders[place],
        };
        let mut inputs =
            coder.feeds.iter().map(|&feed| self.reader(feed)).collect::<io::Result<Vec<_>>>()?;
        if coder.method == Method::Bcj2 {
            return Ok(Box::new(Bcj2Reader::new(inputs, coder.size)));
        }
        let (input, first) = (inputs.remove(0), coder.properties.first().copied().unwrap_or(0));
        let second = key_of(coder.properties.get(1..).unwrap_or_default()) as u32;
        // No match reaches back past the start, so the dictionary need only hold what is read.
        let dictionary =
            |stated: u64| stated.min(coder.size).min(self.wanted + LOOKAHEAD).max(4096) as u32;
        let unsound = || io::Error::from(io::ErrorKind::InvalidData);
        let output: Box<dyn Read> = match coder.method {
            Method::Aes => {
                let (cipher, (.., iv)) = self.cipher.zip(coder.encryption()).ok_or_else(unsound)?;
                Box::new(Decrypting::new(cipher, Keyed::cbc, &iv, input))
            }
            Method::Lzma => Box::new(LzmaReader::new_with_props(
                input,
                coder.size,
                first,
                dictionary(second.into()),
                None,
            )?),
            Method::Lzma2 => Box::new(Lzma2Reader::new(
                input,
                dictionary((2 + u64::from(first & 1)) << (first / 2 + 11)),
                None,
            )),
            Method::Ppmd => Box::new(
                ppmd_rust::Ppmd7Decoder::new(BufReader::new(input), first.into(), second)
                    .map_err(|_| unsound())?,
            ),
            Method::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(input)),
            Method::Deflate => Box::new(flate2::read::DeflateDecoder::new(input)),
            Method::Deflate64 => Box::new(deflate64::Deflate64Decoder::new(input)),
            Method::Zstd => Box::new(zstd::stream::read::Decoder::new(input)?),
            Method::Delta => Box::new(DeltaReader::new(input, usize::from(first) + 1)),
            Method::Jumps(processor) => {
                let start = if coder.properties.len() == 4 {
                    key_of(&coder.properties) as usize
                } else {
                    0
                };
                Box::new(match processor {
                    Processor::X86 => BcjReader::new_x86(input, start),
                    Processor::PowerPc => BcjReader::new_ppc(input, start),
                    Processor::Itanium => BcjReader::new_ia64(input, start),
                    Processor::Arm => BcjReader::new_arm(input, start),
                    Processor::Thumb => BcjReader::new_arm_thumb(input, start),
                    Processor::Sparc => BcjReader::new_sparc(input, start),
                    Processor::Arm64 => BcjReader::new_arm64(input, start),
                    Processor::RiscV => BcjReader::new_riscv(input, start),
                })
            }
            Method::Copy | Method::Bcj2 | Method::Unknown(_) => input,
        };
        Ok(Box::new(output.take(coder.size)))
    }
}
