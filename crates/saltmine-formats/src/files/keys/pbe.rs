//! Encryption under a password, by PKCS#5 (RFC 8018) and PKCS#12 (RFC 7292).

use super::is_key;
use crate::files::common::aead::{self, Aead};
use crate::files::common::data::unpadded;
use crate::files::common::der::{DAMAGED, Element, INTEGER, SEQUENCE};
use crate::files::common::encodings::{spellings, wide};
use crate::files::common::{Fault, content};
use crate::kdf::digest::Function::{self, *};
use crate::kdf::pbkdf2::Pbkdf2;
use crate::kdf::rehash::Rehash;
use crate::kdf::smix::{Flavour, Output, Parameters, Smix};
use crate::{Encoder, Hash, Kdf, Scheme, Setting};
use saltmine_core::Lock;
use saltmine_core::cipher::{Cipher, rc4};
use std::borrow::Cow;
use std::io;

const LONGEST_SALT: usize = 256;
/// What PKCS#12 derives.
const KEY: u8 = 1;
const IV: u8 = 2;
pub const MAC: u8 = 3;

/// Before 1.1 OpenSSL made a character of each byte, where PKCS#12 wants UTF-16.
pub static ENCODER: Encoder = Encoder {
    name: "code pages or widened bytes",
    respell: Some(|text| {
        [spellings(text), vec![String::from_iter(text.bytes().map(char::from)).into()]].concat()
    }),
    ..Encoder::AS_TYPED
};

/// The derivation of PKCS#12, appendix B.
#[derive(Clone)]
pub struct Diversified {
    pub function: Function,
    pub iterations: u32,
    pub salt: Vec<u8>,
}

impl Diversified {
    pub fn new(function: Function, iterations: u32, salt: Vec<u8>) -> Result<Self, Fault> {
        (iterations > 0 && salt.len() <= LONGEST_SALT)
            .then_some(Self { function, iterations, salt })
            .ok_or(Fault::Damaged("salt or count"))
    }

    /// That of each block for this `purpose`.
    pub fn setting(&self, purpose: u8) -> Setting {
        let kdf =
            Rehash { function: self.function, rounds: self.iterations - 1, is_counted: false };
        Setting::new(kdf, vec![purpose; self.function.block_bytes()])
    }

    /// What is hashed for the block after `blocks`. `text` is the password as [`terminated`].
    pub fn input(&self, text: &[u8], blocks: &[u8]) -> Vec<u8> {
        let size = self.function.block_bytes();
        let mut input = Vec::with_capacity(2 * size);
        for part in [&self.salt, text] {
            input.extend(part.iter().cycle().take(part.len().next_multiple_of(size)));
        }
        for block in blocks.chunks(self.function.bytes()) {
            for number in input.chunks_mut(size) {
                number.iter_mut().enumerate().rev().fold(1, |carry, (i, byte)| {
                    let sum = u16::from(*byte) + u16::from(block[i % block.len()]) + carry;
                    *byte = sum as u8;
                    sum >> 8
                });
            }
        }
        input
    }

    /// The first block, by the reference.
    pub fn first(&self, purpose: u8, text: &[u8]) -> Vec<u8> {
        self.setting(purpose).derive(&self.input(text, &[]))
    }
}

/// `password` in UTF-16BE, with a zero after it.
pub fn terminated(password: &[u8]) -> Vec<u8> {
    wide(password).chunks(2).flat_map(|unit| [unit[1], unit[0]]).chain([0, 0]).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Cbc(Cipher),
    Gcm,
    Rc4,
}

pub enum Derivation {
    /// PBES2's, which states its IV.
    Second(Setting, Vec<u8>),
    /// PBES1's, whose digest is the key and the IV.
    First(Rehash, Vec<u8>),
    Diversified(Diversified),
}

pub struct Sealed {
    pub derivation: Derivation,
    pub mode: Mode,
    pub key_bytes: usize,
    pub data: Vec<u8>,
}

/// The ciphers in hashcat's and John's lines, from 1 on.
pub const NUMBERED: [(Cipher, usize); 4] =
    [(Cipher::Des, 24), (Cipher::Aes, 16), (Cipher::Aes, 24), (Cipher::Aes, 32)];

/// The setting that an identifier of PBKDF2 or scrypt describes, for so many bytes unless it says otherwise.
pub fn setting(algorithm: Element<'_>, key_bytes: usize) -> Result<(Setting, usize), Fault> {
    let (name, parameters) = algorithm.algorithm()?;
    if !["1.2.840.113549.1.5.12", "1.3.6.1.4.1.11591.4.11"].contains(&&*name) {
        return Err(Fault::lacking("the key derivation", name));
    }
    let ([salt, cost], rest) = parameters?.split()?;
    let (cost, numbers) = (cost.number()?, rest.iter().filter(|element| element.tag == INTEGER));
    let numbers = numbers.map(|element| element.number()).collect::<Result<Vec<_>, _>>()?;
    let length =
        |stated: &[u32]| stated.first().map_or(key_bytes, |&bytes| bytes.min(128) as usize);
    let (kdf, key_bytes): (Kdf, _) = match &numbers[..] {
        stated if name.ends_with(".12") => {
            let prf = rest
                .iter()
                .find(|element| element.tag == SEQUENCE)
                .map_or(Ok(Sha1), |&prf| hmac(prf))?;
            (Pbkdf2::new(prf, cost, length(stated) as u16).into(), length(stated))
        }
        [r, p, stated @ ..] if cost.is_power_of_two() => {
            let parameters =
                Parameters { flavour: Flavour::Scrypt, log_n: cost.ilog2(), r: *r, p: *p, t: 0 };
            (
                Smix { parameters, output: Output::Scrypt(length(stated) as u16) }.into(),
                length(stated),
            )
        }
        _ => return Err(DAMAGED),
    };
    if key_bytes == 0 { Err(DAMAGED) } else { Ok((Setting::new(kdf, salt.octets()?), key_bytes)) }
}

/// The function of an HMAC's identifier.
pub fn hmac(algorithm: Element<'_>) -> Result<Function, Fault> {
    let (name, _) = algorithm.algorithm()?;
    let all = [("7", Sha1), ("8", Sha224), ("9", Sha256), ("10", Sha384), ("11", Sha512)];
    let known = all.iter().find(|(arc, _)| name.strip_prefix("1.2.840.113549.2.") == Some(arc));
    known.map(|&(_, function)| function).ok_or_else(|| Fault::lacking("the HMAC", name))
}

fn second(parameters: Element<'_>, data: Vec<u8>) -> Result<Sealed, Fault> {
    let ([kdf, cipher], _) = parameters.split()?;
    let (name, iv) = cipher.algorithm()?;
    let aes = name.strip_prefix("2.16.840.1.101.3.4.1.").and_then(|arc| arc.parse::<usize>().ok());
    let (mode, key_bytes, iv) = match (&*name, aes) {
        (_, Some(arc @ (2 | 22 | 42))) => (Mode::Cbc(Cipher::Aes), 16 + arc / 20 * 8, iv?),
        (_, Some(arc @ (6 | 26 | 46))) => match iv.clone()?.split() {
            // Some writers give the bare nonce.
            Err(_) => (Mode::Gcm, 16 + arc / 20 * 8, iv?),
            Ok(([nonce], tag)) if tag.first().is_some_and(|tag| tag.number() == Ok(16)) => {
                (Mode::Gcm, 16 + arc / 20 * 8, nonce)
            }
            _ => return Err(Fault::Lacking("GCM with a short tag".into())),
        },
        ("1.2.840.113549.3.7", _) => (Mode::Cbc(Cipher::Des), 24, iv?),
        ("1.3.14.3.2.7", _) => (Mode::Cbc(Cipher::Des), 8, iv?),
        ("1.2.392.200011.61.1.1.1.2", _) => (Mode::Cbc(Cipher::Camellia), 16, iv?),
        ("1.2.392.200011.61.1.1.1.3", _) => (Mode::Cbc(Cipher::Camellia), 24, iv?),
        ("1.2.392.200011.61.1.1.1.4", _) => (Mode::Cbc(Cipher::Camellia), 32, iv?),
        ("1.2.840.113549.3.2", _) => {
            // Its version stands for the count of effective bits.
            let ([version, iv], _) = iv?.split()?;
            let known = [(160, 5), (120, 8), (58, 16)]
                .into_iter()
                .find(|&(own, _)| version.number() == Ok(own));
            (
                Mode::Cbc(Cipher::Rc2),
                known.ok_or(Fault::Lacking("RC2 of an unusual strength".into()))?.1,
                iv,
            )
        }
        _ => return Err(Fault::lacking("the cipher", name)),
    };
    match setting(kdf, key_bytes)? {
        (setting, stated) if stated == key_bytes => Ok(Sealed {
            derivation: Derivation::Second(setting, iv.octets()?),
            mode,
            key_bytes,
            data,
        }),
        _ => Err(Fault::Lacking("a key of another length than its cipher's".into())),
    }
}

impl Sealed {
    /// `data`, as an `algorithm` has encrypted it.
    pub fn of(algorithm: Element<'_>, data: Element<'_>) -> Result<Self, Fault> {
        let ((name, parameters), data) = (algorithm.algorithm()?, data.octets()?);
        let (des, rc2) = (Mode::Cbc(Cipher::Des), Mode::Cbc(Cipher::Rc2));
        let (first, mode, key_bytes) =
            match name.strip_prefix("1.2.840.113549.1.").unwrap_or_default() {
                "5.13" => return second(parameters?, data),
                "5.3" => (Some(Md5), des, 8),
                "5.6" => (Some(Md5), rc2, 8),
                "5.10" => (Some(Sha1), des, 8),
                "5.11" => (Some(Sha1), rc2, 8),
                "12.1.1" => (None, Mode::Rc4, 16),
                "12.1.2" => (None, Mode::Rc4, 5),
                "12.1.3" => (None, des, 24),
                "12.1.4" => (None, des, 16),
                "12.1.5" => (None, rc2, 16),
                "12.1.6" => (None, rc2, 5),
                _ => return Err(Fault::lacking("the encryption", name)),
            };
        let ([salt, iterations], _) = parameters?.split()?;
        let own = Diversified::new(first.unwrap_or(Sha1), iterations.number()?, salt.octets()?)?;
        let derivation = match first {
            Some(_) => Derivation::First(Rehash::of(own.setting(KEY).kdf), own.salt),
            None => Derivation::Diversified(own),
        };
        Ok(Self { derivation, mode, key_bytes, data })
    }

    pub fn into_hash(self, scheme: &'static Scheme) -> Result<Hash, Fault> {
        let (unit, iv_bytes) = match self.mode {
            Mode::Cbc(cipher) => (cipher.block_bytes(), cipher.block_bytes()),
            _ => (1, aead::GCM_NONCE_BYTES),
        };
        let settings = match &self.derivation {
            _ if self.data.len() < 32 || !self.data.len().is_multiple_of(unit) => {
                return Err(Fault::Damaged("key"));
            }
            Derivation::Second(_, iv) if iv.len() != iv_bytes => return Err(Fault::Damaged("IV")),
            Derivation::Second(setting, _) => vec![setting.clone()],
            Derivation::First(kdf, _) => vec![Setting::new(*kdf, [])],
            Derivation::Diversified(own) => {
                vec![own.setting(KEY); self.key_bytes.div_ceil(own.function.bytes())]
            }
        };
        content::keyed(scheme, settings, self)
    }
}

impl Lock for Sealed {
    fn input<'a>(&self, password: &'a [u8], keys: &'a [u8]) -> Cow<'a, [u8]> {
        match &self.derivation {
            Derivation::Second(..) => password.into(),
            Derivation::First(_, salt) => [password, salt].concat().into(),
            Derivation::Diversified(own) => own.input(&terminated(password), keys).into(),
        }
    }

    fn opens(&self, password: &[u8], keys: &[u8]) -> io::Result<bool> {
        let key = &keys[..self.key_bytes];
        let iv = || match &self.derivation {
            Derivation::Second(_, iv) => iv.clone(),
            Derivation::First(..) => keys[8..16].into(),
            Derivation::Diversified(own) => own.first(IV, &terminated(password))[..8].into(),
        };
        Ok(match self.mode {
            Mode::Gcm => Aead::Gcm.opens(key, &iv(), &[], &self.data),
            Mode::Rc4 => {
                rc4::applied(key, &self.data[..1]) == [SEQUENCE]
                    && is_key(&rc4::applied(key, &self.data))
            }
            Mode::Cbc(cipher) => {
                // The padding needs no IV, which may be as slow to derive as the key.
                let (cipher, block) = (cipher.keyed(key), cipher.block_bytes());
                let (before, last) = self.data[self.data.len() - 2 * block..].split_at(block);
                unpadded(&cipher.cbc(before, last), block).is_some()
                    && unpadded(&cipher.cbc(&iv(), &self.data), block).is_some_and(is_key)
            }
        })
    }

    fn identity(&self) -> Vec<u8> {
        self.data[..16].into()
    }

    fn line(&self, _: &Setting) -> Option<String> {
        let Derivation::Second(Setting { kdf: Kdf::Pbkdf2(kdf), salt, .. }, iv) = &self.derivation
        else {
            return None;
        };
        let prf = 1 + [Sha1, Sha256].iter().position(|&function| function == kdf.function)?;
        let cipher = 1 + NUMBERED.iter().position(|&(cipher, bytes)| {
            (Mode::Cbc(cipher), bytes) == (self.mode, self.key_bytes)
        })?;
        let [salt, iv, data] = [salt, iv, &self.data].map(hex::encode);
        Some(format!("$PEM${prf}${cipher}${salt}${}${iv}${}${data}", kdf.rounds, self.data.len()))
    }
}
