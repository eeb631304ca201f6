//! The password of an archive of RAR 3 or 4, which opens either its headers or a file.

use super::{Unpacked, v3};
use crate::files::common::data::{CONVINCING_BYTES, Data, Decrypting, crc_of_next};
use crate::files::common::encodings::{CHARACTERS, wide};
use crate::files::common::{Fault, Line, Medium, content};
use crate::kdf::long_hash::LongHash;
use crate::{CostScale, Extras, Hash, Kdf, Scheme, Setting, Vector};
use rars::codec::{self, rar29::Unpack29};
use saltmine_core::Lock;
use saltmine_core::cipher::{Cipher, Keyed};
use std::borrow::Cow;
use std::io::{self, Read};

pub const STORED: u8 = 0x30;
const KDF: Kdf = Kdf::LongHash(LongHash::Rar3(18));
const KEPT_CHARACTERS: usize = 127;
const SALT_BYTES: usize = 8;
/// The last header of an archive that is no volume.
const END: &[u8] = b"\xc4\x3d\x7b\x00\x40\x07\x00";

pub static RAR3: Scheme = Scheme {
    name: "rar3",
    summary: "archives of RAR 3 and 4",
    prefixes: &["$RAR3$"],
    kdf: KDF,
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$RAR3$*0*45109af8ab5f297a*adbf6c5385d7a40373e8f77d7b89d317",
    },
    extras: Extras {
        aliases: &["12500", "23700", "23800", "rar"],
        costs: Some(CostScale { range: 10..=18, usual: 18 }),
        encoder: &CHARACTERS,
        line_holds: content::HOLDS_CONTENT,
        ..content::EXTRAS
    },
};

fn input(password: &[u8]) -> Cow<'static, [u8]> {
    let mut wide = wide(password);
    wide.truncate(2 * KEPT_CHARACTERS);
    wide.into()
}

/// An archive's first encrypted header, and its last block if a line can be made of that.
struct Headers {
    first: Vec<u8>,
    last: Option<Vec<u8>>,
}

/// The hash of the headers in `medium`.
pub fn of_headers(medium: &Medium, has_usual_end: bool) -> Result<Hash, Fault> {
    let (salt, first) =
        (medium.bytes(0, 24)?[..SALT_BYTES].to_vec(), medium.up_to(SALT_BYTES as u64, 1 << 13)?);
    let last = medium
        .bytes(medium.len() - 24, 24)?
        .strip_prefix(&salt[..])
        .filter(|_| has_usual_end)
        .map(Vec::from);
    // A file's header has at least three blocks, and an archive's end one.
    if first.len() < 128 && last.is_none() {
        return Err(Fault::CutShort);
    }
    content::keyed(&RAR3, vec![Setting::new(KDF, salt)], Headers { first, last })
}

impl Lock for Headers {
    fn input<'a>(&self, password: &'a [u8], _: &'a [u8]) -> Cow<'a, [u8]> {
        input(password)
    }

    fn opens(&self, _: &[u8], keys: &[u8]) -> io::Result<bool> {
        let cipher = Cipher::Aes.keyed(&keys[..16]);
        let plain = |sealed: &[u8]| cipher.cbc(&keys[16..], sealed);
        let begins =
            v3::may_be_entry(&plain(&self.first[..16])) && v3::is_entry(&plain(&self.first));
        Ok(begins || self.last.as_ref().is_some_and(|last| plain(last).starts_with(END)))
    }

    fn identity(&self) -> Vec<u8> {
        self.last.as_ref().unwrap_or(&self.first)[..16].into()
    }

    fn line(&self, setting: &Setting) -> Option<String> {
        Some(format!(
            "$RAR3$*0*{}*{}",
            hex::encode(&setting.salt),
            hex::encode(self.last.as_ref()?)
        ))
    }
}

/// An encrypted file that stands by itself.
pub struct Packed {
    pub data: Data,
    pub size: u64,
    pub crc: u32,
    pub method: u8,
}

impl Packed {
    pub fn into_hash(self, salt: &[u8]) -> Result<Hash, Fault> {
        let least = if self.method == STORED { self.size } else { 16 };
        if self.data.length() / 16 * 16 < least.max(16 * u64::from(self.size == 0)) {
            return Err(Fault::Damaged("list of files"));
        }
        content::keyed(&RAR3, vec![Setting::new(KDF, salt)], self)
    }

    /// The decoder takes all its input at once, so it is given ever more until it has had enough.
    fn unpacks(&self, plain: &mut dyn Read) -> bool {
        let mut packed = Vec::new();
        for most in [256, 4096, 1 << 18, 2 * CONVINCING_BYTES] {
            let is_read =
                (&mut *plain).take(most - packed.len() as u64).read_to_end(&mut packed).is_ok();
            // A first block has no tables to keep, and PPMd's must make its model.
            if !is_read || packed[0] & 0xc0 == 0x40 || packed[0] & 0xa0 == 0x80 {
                return false;
            }
            let mut crc = crc32fast::Hasher::new();
            let mut sink = Unpacked(0, |bytes: &[u8]| crc.update(bytes));
            let wants_more = match Unpack29::new().decode_non_solid_member_to(
                &packed,
                self.size as usize,
                &mut sink,
            ) {
                _ if sink.0 > CONVINCING_BYTES => return true,
                _ if sink.0 == self.size => return crc.finalize() == self.crc,
                Err(codec::Error::InvalidData(cause)) => cause.contains("truncated"),
                result => result == Err(codec::Error::NeedMoreInput),
            };
            if !wants_more || (packed.len() as u64) < most {
                break;
            }
        }
        false
    }
}

impl Lock for Packed {
    fn input<'a>(&self, password: &'a [u8], _: &'a [u8]) -> Cow<'a, [u8]> {
        input(password)
    }

    fn opens(&self, _: &[u8], keys: &[u8]) -> io::Result<bool> {
        let cipher = Cipher::Aes.keyed(&keys[..16]);
        if self.size == 0 {
            // RAR packs nothing into 8 bytes, and pads those with zeros.
            return Ok(cipher.cbc(&keys[16..], self.data.first(16)).ends_with(&[0; 7]));
        }
        self.data.judge(|sealed| {
            let mut plain = Decrypting::new(&cipher, Keyed::cbc, &keys[16..], sealed);
            if self.method == STORED {
                crc_of_next(plain, self.size) == Some(self.crc)
            } else {
                self.unpacks(&mut plain)
            }
        })
    }

    fn identity(&self) -> Vec<u8> {
        self.data.identity()
    }

    fn line(&self, setting: &Setting) -> Option<String> {
        let [salt, crc, data] =
            [&setting.salt[..], &self.crc.to_le_bytes(), &self.data.for_line()?].map(hex::encode);
        let line = format!(
            "$RAR3$*1*{salt}*{crc}*{}*{}*1*{data}*{:02x}",
            self.data.length(),
            self.size,
            self.method
        );
        (setting.salt.len() == SALT_BYTES).then_some(line)
    }
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '*');
    let (kind, salt, check) = (line.text()?, line.hex()?, line.hex()?);
    match (kind, salt.len(), check.len()) {
        ("0", SALT_BYTES, 16) => of_headers(&[salt, check].concat().into(), true),
        ("1", SALT_BYTES, 4) => {
            let (length, size): (usize, u64) = (line.number()?, line.number()?);
            let data = if line.text()? == "1" { line.hex()? } else { Vec::new() };
            if data.len() != length || length == 0 {
                return Err(Fault::PART_OF_CONTENT);
            }
            let (crc, method) =
                (saltmine_core::key_of(&check) as u32, *line.hex()?.first().unwrap_or(&0));
            Packed { data: data.into(), size, crc, method }.into_hash(&salt)
        }
        _ => Err(Fault::Damaged("salt or check value")),
    }
}
