//! ZIP's traditional cipher. Each file gives the filter one byte, and the exact test is to unpack it.

use super::unpack::{self, DEFLATE, Packing, STORED};
use crate::files::common::data::Data;
use crate::files::common::encodings::CODE_PAGES;
use crate::kdf::zipcrypto::{Content, HEADER_BYTES, Keys, MOST_HEADERS, ZipCrypto};
use crate::{Advice, Extras, Hash, Kdf, Malformed, Scheme, Setting, Vector, Verifier, text};
use std::io::{self, BufReader, Read};
use std::sync::Arc;

/// What the peers' lines hold of a file besides its header, if not all.
const SAMPLE_BYTES: usize = 24;
/// Nearly any wrong password fails within so many bytes of a compressed file.
const TELLING_BYTES: usize = 64;

pub static ZIPCRYPTO: Scheme = Scheme {
    name: "zipcrypto",
    summary: "ZIP archives with the traditional cipher",
    prefixes: &["$pkzip2$", "$pkzip$"],
    kdf: Kdf::ZipCrypto(ZipCrypto::of_headers(5)),
    read: |scheme, line| Ok(read(scheme, line)?.into_hash(0).into()),
    write: super::write,
    advice: |_| {
        Some(Advice::Imposed(
            "12 known bytes of any file open the archive, whatever its password",
            "Pack the files again as 7z, or as ZIP with AES.",
        ))
    },
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$pkzip2$3*1*1*0*0*24*3e2c*3ef8*0619e9d17ff3f994065b99b1fa8aef41c056edf9fa4540919c109742dcb32f797fc90ce0*1*0*8*24*431a*3f26*18e2461c0dbad89bd9cc763067a020c89b5e16195b1ac5fa7fb13bd246d000b6833a2988*2*0*23*17*1e3c1a16*2e4*2f*0*23*1e3c*3f2d*54ea4dbc711026561485bbd191bf300ae24fa0997f3779b688cdad323985f8d3bb8b0c*$/pkzip2$",
    },
    extras: Extras {
        aliases: &["17200", "17210", "17220", "17225", "pkzip"],
        encoder: &CODE_PAGES,
        twin: |hash, line| {
            Some(read(hash.scheme, line).ok()?.into_hash(1)).filter(|twin| twin != hash)
        },
        new: |scheme, _, random| {
            Setting::new(scheme.kdf, &random.repeat(4)[..*scheme.kdf.salt_lengths().end()])
        },
        lock: Some(lock),
        line_holds: crate::files::common::content::HOLDS_CONTENT,
        ..Extras::NONE
    },
};

/// One encrypted file.
#[derive(Clone, Debug)]
pub struct Member {
    pub header: [u8; HEADER_BYTES],
    /// Its header ends in the high byte of one of these. A line may leave open which.
    pub checks: [u16; 2],
    pub method: u16,
    /// What follows the header. Only a file that has its `packing` need be whole.
    pub data: Data,
    pub packing: Option<Packing>,
}

/// Some files that have one password.
#[derive(Debug)]
pub struct Members(pub Vec<Member>);

struct Decrypting<'a>(Keys, &'a mut dyn Read);

impl Read for Decrypting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.1.read(buffer)?;
        buffer[..count].iter_mut().for_each(|byte| *byte = self.0.decrypt(*byte));
        Ok(count)
    }
}

impl Member {
    fn check_bytes(&self) -> [u8; 2] {
        self.checks.map(|check| (check >> 8) as u8)
    }

    fn opens(&self, mut keys: Keys) -> io::Result<bool> {
        let last = self.header.iter().fold(0, |_, &byte| keys.decrypt(byte));
        let is_checked = self.check_bytes().contains(&last);
        let Some(packing) = self.packing.filter(|_| is_checked) else { return Ok(is_checked) };
        if packing.method == DEFLATE {
            let (mut ahead, start) = (keys, self.data.start.iter().take(TELLING_BYTES));
            if !saltmine_core::deflate::may_begin(&Vec::from_iter(
                start.map(|&byte| ahead.decrypt(byte)),
            )) {
                return Ok(false);
            }
        }
        self.data.judge(|data| {
            packing.is_met_by(BufReader::with_capacity(1 << 10, Decrypting(keys, data)))
        })
    }

    /// What a device can check of it: how, which bytes, and what those give.
    fn content(&self) -> Option<(Content, Vec<u8>, u32)> {
        match self.packing? {
            Packing { method: STORED, crc, size } if size == self.data.length() => {
                Some((Content::Stored, self.data.all(Content::Stored.most_bytes() as u64)?, crc))
            }
            Packing { method: DEFLATE, .. } => {
                Some((Content::Deflated, self.data.first(Content::Deflated.most_bytes()).into(), 0))
            }
            _ => None,
        }
    }

    /// About how many bits of it a wrong password must meet.
    pub fn bits(&self) -> u64 {
        8 + match self.packing {
            Some(Packing { method: STORED, size, .. }) => 8 * size.min(4),
            // A compressed stream has to be sound too, unless it is short.
            Some(Packing { size, .. }) => 8 * size.min(8),
            None => 0,
        }
    }

    fn text(&self) -> String {
        let whole = self.packing.zip(self.data.whole());
        let sample = &self.data.start[..self.data.start.len().min(SAMPLE_BYTES)];
        let data = [&self.header[..], whole.map_or(sample, |(_, data)| data)].concat();
        let ([first, second], method, length) = (self.checks, self.method, data.len());
        let kind = whole.map_or("1*0".into(), |(Packing { size, crc, .. }, _)| {
            format!("2*0*{length:x}*{size:x}*{crc:x}*0*0")
        });
        format!("{kind}*{method:x}*{length:x}*{first:04x}*{second:04x}*{}*", hex::encode(data))
    }
}

impl Members {
    /// Its filter has the files whose check bytes are certain, or else the last by the one at `choice`.
    pub fn into_hash(self, choice: usize) -> Hash {
        let is_certain = |member: &&Member| member.check_bytes()[0] == member.check_bytes()[1];
        let mut filtered = Vec::from_iter(self.0.iter().filter(is_certain));
        if filtered.is_empty() {
            filtered.extend(self.0.last());
        }
        // With few check bytes, the device also reads some of the last file.
        let last =
            filtered.last().filter(|_| filtered.len() <= ZipCrypto::MOST_BESIDE_CONTENT as usize);
        let (content, bytes, word) =
            last.and_then(|last| last.content()).unwrap_or((Content::Unread, Vec::new(), 0));
        let salt = Vec::from_iter(filtered.iter().flat_map(|member| member.header).chain(bytes));
        let word = word.to_le_bytes().into_iter().filter(|_| content != Content::Unread);
        let digest =
            filtered.iter().map(|member| member.check_bytes()[choice]).chain(word).collect();
        let setting = Setting::new(ZipCrypto { headers: filtered.len() as u32, content }, salt);
        Hash { verifier: Some(Arc::new(self)), ..Hash::of(&ZIPCRYPTO, setting, digest) }
    }
}

impl Verifier for Members {
    fn opens(&self, password: &[u8], _: &Setting) -> io::Result<bool> {
        let keys = Keys::FIRST.after(password);
        self.0.iter().try_fold(true, |so_far, member| Ok(so_far && member.opens(keys)?))
    }

    fn is_dispensable(&self) -> bool {
        self.0.len() > 1
    }

    fn text(&self, _: &Setting, _: &[u8]) -> String {
        format!(
            "$pkzip2${:x}*1*{}$/pkzip2$",
            self.0.len(),
            String::from_iter(self.0.iter().map(Member::text))
        )
    }
}

/// A short file for each header, deflated as one stored block.
fn lock(password: &[u8], setting: &Setting) -> Arc<dyn Verifier> {
    const TEXT: &[u8] = b"saltmine";
    let block = [&[1, TEXT.len() as u8, 0, !TEXT.len() as u8, !0], TEXT].concat();
    let packing =
        Some(Packing { method: DEFLATE, size: TEXT.len() as u64, crc: crc32fast::hash(TEXT) });
    let member = |&header: &[u8; HEADER_BYTES]| {
        let mut keys = Keys::FIRST.after(password);
        let check = header.iter().fold(0, |_, &byte| keys.decrypt(byte));
        let data = Vec::from_iter(block.iter().map(|&byte| keys.encrypt(byte))).into();
        Member { header, checks: [u16::from(check) << 8; 2], method: DEFLATE, data, packing }
    };
    Arc::new(Members(setting.salt.as_chunks().0.iter().map(member).collect()))
}

/// The line of John the Ripper and hashcat. Each file is a part of it, or all of it with its sizes and CRC.
fn read(scheme: &Scheme, line: &str) -> Result<Members, Malformed> {
    let (has_two_checks, mut fields) =
        (line.starts_with(scheme.prefixes[0]), scheme.after_prefix(line)?.split('*'));
    let mut next = || fields.next().ok_or(Malformed::Rule("it lacks some of its fields"));
    let (count, _) = (super::number("count of files", next()?)?, next()?);
    if !(1..=MOST_HEADERS).contains(&count) {
        return Err(Malformed::OutOfRange {
            cost: "the count of files",
            least: 1,
            most: MOST_HEADERS,
        });
    }
    let mut member = || {
        let (kind, _) = (next()?, next()?);
        let facts =
            if kind == "1" { None } else { Some([next()?, next()?, next()?, next()?, next()?]) };
        let (method, _, first) = (super::number("method", next()?)?, next()?, next()?);
        let second = if has_two_checks { next()? } else { first };
        let checks = [super::number("check value", first)?, super::number("check value", second)?];
        let data = if kind == "3" {
            Err(super::no_whole_file())
        } else {
            text::decode_hex("data", next()?)
        }?;
        let (&header, rest) = data
            .split_first_chunk()
            .ok_or(Malformed::TooShort { field: "data", least: HEADER_BYTES })?;
        let packing = match facts {
            Some([length, size, crc, ..])
                if super::number::<usize>("length", length)? == data.len() =>
            {
                Some(Packing {
                    method,
                    size: super::number("size", size)?,
                    crc: super::number("CRC", crc)?,
                })
            }
            _ => None,
        };
        let packing = packing.filter(|_| unpack::is_supported(method));
        Ok(Member { header, checks, method, data: rest.to_vec().into(), packing })
    };
    let mut members: Vec<Member> =
        (0..count).map(|_| member()).collect::<Result<_, Malformed>>()?;
    // Unpacking takes longest, so it comes last.
    members.sort_by_key(|member| member.packing.is_some());
    members
        .last()
        .and_then(|member| member.packing)
        .map(|_| Members(members))
        .ok_or(super::no_whole_file())
}
