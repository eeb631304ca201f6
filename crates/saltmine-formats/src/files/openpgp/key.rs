//! Secret keys. A key and its subkeys are one account, since they nearly always share a password.

use super::OPENPGP;
use super::algorithms::{S2k, Symmetric, Tagged};
use super::packets::{Header, Tag};
use crate::files::common::{Fault, Fields, Line, Medium, Secret, content, little_to_check};
use crate::kdf::digest::Function::Sha1;
use crate::sources::Field;
use crate::{Hash, Setting};
use saltmine_core::Lock;
use std::io::{self, BufReader, ErrorKind, Read};

const LARGEST_PACKET: u64 = 1 << 16;
// How a key is protected.
const TAGGED: u8 = 253;
pub const HASHED: u8 = 254;
pub const SUMMED: u8 = 255;
/// What a sum and the length of one number amount to.
const SUMMED_BITS: u64 = 29;

/// A key in CFB.
pub struct Sealed {
    pub algorithm: u8,
    /// The size of its first public number, for a line.
    pub bits: u64,
    pub usage: u8,
    pub cipher: Symmetric,
    pub s2k: S2k,
    pub iv: Vec<u8>,
    pub data: Vec<u8>,
}

/// How many secret numbers a key of this `algorithm` has. The newer ones have plain bytes.
fn secret_numbers(algorithm: u8) -> Option<usize> {
    match algorithm {
        1..=3 => Some(4),
        16..=22 => Some(1),
        _ => None,
    }
}

/// Passes over a number, and gives its bits.
fn number(fields: &mut Fields<'_>) -> Result<u64, Fault> {
    let bits = fields.big(2)?;
    fields.bytes(bits.div_ceil(8)).map(|_| bits)
}

impl Sealed {
    pub fn into_hash(self) -> Result<Hash, Fault> {
        if self.iv.len() != self.cipher.cipher.block_bytes() || self.data.len() < 22 {
            return Err(Fault::Damaged("key"));
        }
        content::keyed(&OPENPGP, self.s2k.settings(self.cipher)?, self)
    }
}

impl Lock for Sealed {
    fn opens(&self, _: &[u8], keys: &[u8]) -> io::Result<bool> {
        let (cipher, numbers) = (self.cipher.keyed(keys), secret_numbers(self.algorithm));
        let first_bits = Fields::to_end(&cipher.cfb(&self.iv, &self.data[..2])).big(2);
        if numbers.is_some() && first_bits.is_ok_and(|bits| bits > 8 * self.data.len() as u64) {
            return Ok(false);
        }
        let plain = cipher.cfb(&self.iv, &self.data);
        let (key, check) =
            plain.split_at(plain.len() - if self.usage == HASHED { Sha1.bytes() } else { 2 });
        if self.usage == HASHED {
            return Ok(Sha1.digest(key) == check);
        }
        let (sum, mut fields) = (
            key.iter().fold(0u16, |sum, &byte| sum.wrapping_add(byte.into())),
            Fields::to_end(key),
        );
        let is_sound = numbers.is_none_or(|count| {
            (0..count).all(|_| number(&mut fields).is_ok()) && fields.rest.is_empty()
        });
        Ok(sum.to_be_bytes() == check && is_sound)
    }

    fn identity(&self) -> Vec<u8> {
        self.data[..16].into()
    }

    fn line(&self, _: &Setting) -> Option<String> {
        // For a mere sum, John wants the public key too.
        let (kind, function, end) =
            self.s2k.for_line().filter(|_| self.usage == HASHED && self.bits > 0)?;
        let (Self { algorithm, bits, usage, .. }, [data, iv]) =
            (self, [&self.data, &self.iv].map(hex::encode));
        let cipher = format!("{}*{}*{iv}", self.cipher.number, self.iv.len());
        Some(format!(
            "$gpg$*{algorithm}*{}*{bits}*{data}*{kind}*{usage}*{function}*{cipher}{end}",
            self.data.len()
        ))
    }
}

pub fn read(algorithm: u8, mut line: Line<'_>) -> Result<Hash, Fault> {
    let (length, bits, data): (usize, _, _) = (line.number()?, line.number()?, line.hex()?);
    let (kind, usage, function, cipher, iv) = (
        line.number()?,
        line.number()?,
        line.number()?,
        Symmetric::of(line.number()?)?,
        line.sized()?,
    );
    let data = data.get(..length).ok_or(Fault::CutShort)?.into();
    Sealed {
        algorithm,
        bits,
        usage,
        cipher,
        s2k: S2k::of_line(kind, function, &mut line)?,
        iv,
        data,
    }
    .into_hash()
}

enum Protection {
    None,
    /// The secret is on a card, or was left out.
    Absent,
    Password {
        hash: Hash,
        is_lenient: bool,
    },
}

/// Passes over the public part of a key of version 4, and gives the bits of its first number.
fn public_part(algorithm: u8, fields: &mut Fields<'_>) -> Result<u64, Fault> {
    let (has_curve, numbers, bytes) = match algorithm {
        1..=3 => (false, 2, 0),
        16 | 20 => (false, 3, 0),
        17 => (false, 4, 0),
        18 | 19 | 22 => (true, 1, 0),
        25 | 27 => (false, 0, 32),
        26 => (false, 0, 56),
        28 => (false, 0, 57),
        _ => return Err(Fault::lacking("a key of the algorithm", algorithm)),
    };
    fields.sized(has_curve.into())?;
    let bits = (0..numbers).map(|_| number(fields)).collect::<Result<Vec<_>, _>>()?;
    fields.bytes(bytes)?;
    // ECDH's derivation.
    fields.sized((algorithm == 18).into())?;
    Ok(bits.first().copied().unwrap_or(0))
}

fn protection(tag: Tag, packet: &[u8]) -> Result<Protection, Fault> {
    let mut fields = Fields::of("key", packet);
    let (version, _, algorithm) = (fields.byte()?, fields.bytes(4)?, fields.byte()?);
    let bits = match version {
        4 => public_part(algorithm, &mut fields)?,
        5 | 6 => fields.sized(4).map(|_| 0)?,
        _ => return Err(Fault::lacking("a key of version", version)),
    };
    let (public, usage) = (&packet[..packet.len() - fields.rest.len()], fields.byte()?);
    if usage == 0 {
        return Ok(Protection::None);
    }
    // The later versions have the lengths of some fields before them.
    fields.bytes(usize::from(version > 4))?;
    let cipher = if usage >= TAGGED { fields.byte()? } else { usage };
    let mode = if usage == TAGGED { fields.byte()? } else { 0 };
    fields.bytes(usize::from(version == 6))?;
    if usage >= TAGGED && fields.rest.starts_with(&[S2k::ABSENT]) {
        return Ok(Protection::Absent);
    }
    let (cipher, s2k) = (
        Symmetric::of(cipher)?,
        if usage >= TAGGED { S2k::read(&mut fields)? } else { S2k::OLDEST },
    );
    let hash = match (usage, version) {
        (TAGGED, 5) => return Err(Fault::Lacking("a key of version 5 under a tag".into())),
        (TAGGED, _) => {
            let context = [0xc0 | tag.0, version, cipher.number, mode];
            content::keyed(
                &OPENPGP,
                s2k.settings(cipher)?,
                Tagged::new(context, fields, [&context[..1], public].concat())?,
            )?
        }
        _ => {
            let (iv, _) = (
                fields.bytes(cipher.cipher.block_bytes())?.into(),
                fields.bytes(if version == 5 { 4 } else { 0 })?,
            );
            Sealed { algorithm, bits, usage, cipher, s2k, iv, data: fields.rest.into() }
                .into_hash()?
        }
    };
    Ok(Protection::Password {
        hash,
        is_lenient: ![TAGGED, HASHED].contains(&usage) && secret_numbers(algorithm) != Some(4),
    })
}

#[derive(Default)]
struct Key {
    user: Option<String>,
    parts: Vec<Result<Protection, Fault>>,
}

impl Key {
    fn into_secrets(self) -> impl Iterator<Item = Secret> {
        let (mut hashes, mut fault, mut doubt, mut is_open) = (Vec::new(), None, None, false);
        for part in self.parts {
            match part {
                Ok(Protection::Password { hash, is_lenient }) => {
                    hashes.push(hash);
                    doubt = doubt.or(little_to_check(SUMMED_BITS).filter(|_| is_lenient));
                }
                Ok(other) => is_open |= matches!(other, Protection::None),
                Err(cause) => fault = Some(cause),
            }
        }
        let secret = match (hashes.is_empty(), is_open) {
            (false, _) => Some(
                Secret::of(content::any_one_of(hashes))
                    .warning(doubt)
                    .warning(is_open.then_some("one of its keys is not encrypted")),
            ),
            _ if fault.is_some() => None,
            (_, true) => Some(Field::HasNone("the key is not encrypted").into()),
            _ => Some(Field::HasNone("its secret is on a card, or was left out").into()),
        };
        secret
            .into_iter()
            .chain(fault.map(Secret::from))
            .map(move |secret| secret.named(self.user.clone()))
    }
}

pub fn secrets(medium: &Medium) -> Result<Vec<Secret>, Fault> {
    let (mut reader, mut keys) = (BufReader::new(medium.reader()), Vec::<Key>::new());
    let mut read = || -> io::Result<()> {
        while let Some(header) = Header::read(&mut reader)? {
            let (mut body, mut packet) = (header.body(&mut reader), Vec::new());
            (&mut body).take(LARGEST_PACKET).read_to_end(&mut packet)?;
            io::copy(&mut body, &mut io::sink())?;
            keys.extend((header.tag == Tag::SECRET_KEY).then(Key::default));
            match (header.tag, keys.last_mut()) {
                (Tag::SECRET_KEY | Tag::SECRET_SUBKEY, Some(key)) => {
                    key.parts.push(protection(header.tag, &packet))
                }
                (Tag::USER, Some(Key { user: user @ None, .. })) => {
                    *user = Some(String::from_utf8_lossy(&packet).chars().take(100).collect())
                }
                _ => {}
            }
        }
        Ok(())
    };
    let fault = read().err().map(|error| {
        if error.kind() == ErrorKind::InvalidData { Fault::Damaged("packet") } else { error.into() }
    });
    Ok(keys.into_iter().flat_map(Key::into_secrets).chain(fault.map(Secret::from)).collect())
}
