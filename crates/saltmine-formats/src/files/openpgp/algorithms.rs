//! The ciphers and the key derivations that packets name by number.

use crate::Setting;
use crate::files::common::aead::{Aead, GCM_NONCE_BYTES, TAG_BYTES};
use crate::files::common::{Fault, Fields, Line};
use crate::kdf::argon2::{Argon2, Kind};
use crate::kdf::digest::Function::{self, *};
use crate::kdf::long_hash::LongHash;
use saltmine_core::cipher::{Cipher, Keyed};

pub const FUNCTIONS: [(u8, Function); 7] =
    [(1, Md5), (2, Sha1), (3, Ripemd160), (8, Sha256), (9, Sha384), (10, Sha512), (11, Sha224)];

#[derive(Clone, Copy)]
pub struct Symmetric {
    pub number: u8,
    pub cipher: Cipher,
    pub key_bytes: usize,
}

impl Symmetric {
    pub fn known(number: u8) -> Option<Self> {
        let (cipher, key_bytes) = match usize::from(number) {
            1 => (Cipher::Idea, 16),
            2 => (Cipher::Des, 24),
            3 => (Cipher::Cast5, 16),
            4 => (Cipher::Blowfish, 16),
            own @ 7..=9 => (Cipher::Aes, 16 + 8 * (own - 7)),
            10 => (Cipher::Twofish, 32),
            own @ 11..=13 => (Cipher::Camellia, 16 + 8 * (own - 11)),
            _ => return None,
        };
        Some(Self { number, cipher, key_bytes })
    }

    pub fn of(number: u8) -> Result<Self, Fault> {
        Self::known(number).ok_or_else(|| Fault::lacking("the cipher", number))
    }

    /// The cipher under the first of `keys`.
    pub fn keyed(self, keys: &[u8]) -> Keyed {
        self.cipher.keyed(&keys[..self.key_bytes])
    }
}

/// How a string becomes a key.
#[derive(Clone)]
pub enum S2k {
    Hashed { function: u8, salt: Vec<u8>, bytes: u32 },
    Argon2 { salt: Vec<u8>, t: u8, p: u8, log_m: u8 },
}

impl S2k {
    /// That of PGP 2, which no packet describes.
    pub const OLDEST: Self = Self::Hashed { function: 1, salt: Vec::new(), bytes: 0 };
    /// GnuPG's stand-in for a key that is elsewhere.
    pub const ABSENT: u8 = 101;

    /// The bytes that a coded `count` stands for.
    pub fn bytes(count: u8) -> u32 {
        (16 + u32::from(count & 15)) << ((count >> 4) + 6)
    }

    pub fn read(fields: &mut Fields<'_>) -> Result<Self, Fault> {
        Ok(match fields.byte()? {
            kind @ (0 | 1 | 3) => Self::Hashed {
                function: fields.byte()?,
                salt: fields.bytes(if kind == 0 { 0 } else { 8 })?.into(),
                bytes: if kind == 3 { Self::bytes(fields.byte()?) } else { 0 },
            },
            4 => Self::Argon2 {
                salt: fields.bytes(16)?.into(),
                t: fields.byte()?,
                p: fields.byte()?,
                log_m: fields.byte()?,
            },
            kind => return Err(Fault::lacking("the key derivation", kind)),
        })
    }

    /// That of a `kind` whose count and salt end a `line`.
    pub fn of_line(kind: u8, function: u8, line: &mut Line<'_>) -> Result<Self, Fault> {
        let (bytes, salt) = if kind == 0 { (0, Vec::new()) } else { (line.number()?, line.hex()?) };
        Ok(Self::Hashed { function, salt, bytes: if kind == 3 { bytes } else { 0 } })
    }

    /// Its kind and function in a line, and that line's end.
    pub fn for_line(&self) -> Option<(u8, u8, String)> {
        match self {
            Self::Hashed { function, salt, .. } if salt.is_empty() => {
                Some((0, *function, String::new()))
            }
            Self::Hashed { function, salt, bytes } => Some((
                if *bytes == 0 { 1 } else { 3 },
                *function,
                format!("*{bytes}*{}", hex::encode(salt)),
            )),
            Self::Argon2 { .. } => None,
        }
    }

    /// Those that give the key of a `cipher`, end to end.
    pub fn settings(&self, cipher: Symmetric) -> Result<Vec<Setting>, Fault> {
        match *self {
            Self::Hashed { function, ref salt, bytes } => {
                let &(_, function) = FUNCTIONS
                    .iter()
                    .find(|(own, _)| *own == function)
                    .ok_or_else(|| Fault::lacking("the hash function", function))?;
                let setting = |zeros: usize| {
                    Setting::new(
                        LongHash::OpenPgp { function, zeros: zeros as u8, bytes },
                        salt.clone(),
                    )
                };
                Ok((0..cipher.key_bytes.div_ceil(function.bytes())).map(setting).collect())
            }
            Self::Argon2 { ref salt, t, p, log_m } => {
                let m = 1u32.checked_shl(log_m.into()).ok_or(Fault::Damaged("Argon2"))?;
                let kdf = Argon2 {
                    kind: Kind::Hybrid,
                    m,
                    t: t.into(),
                    p: p.into(),
                    version: 19,
                    digest_bytes: cipher.key_bytes as u32,
                };
                Ok(vec![Setting::new(kdf, salt.clone())])
            }
        }
    }
}

/// Some bytes under a tag, which tells whether a key is right.
pub struct Tagged {
    pub aead: Aead,
    pub key_bytes: usize,
    pub nonce: Vec<u8>,
    pub sealed: Vec<u8>,
    /// What the tag also covers.
    pub beside: Vec<u8>,
    /// What HKDF makes the key by, where it does.
    pub context: Option<[u8; 4]>,
}

impl Tagged {
    /// The `rest` of a packet. Its `context` is its tag and version, and the numbers of its cipher and mode.
    pub fn new(context: [u8; 4], mut rest: Fields<'_>, beside: Vec<u8>) -> Result<Self, Fault> {
        let (aead, nonce_bytes) = match context[3] {
            1 => (Aead::Eax, 16),
            2 => (Aead::Ocb, 15),
            3 => (Aead::Gcm, GCM_NONCE_BYTES),
            mode => return Err(Fault::lacking("the mode of encryption", mode)),
        };
        let Symmetric { cipher: Cipher::Aes, key_bytes, .. } = Symmetric::of(context[2])? else {
            return Err(Fault::Lacking("a tag under another cipher than AES".into()));
        };
        let (nonce, sealed) = (rest.bytes(nonce_bytes)?.into(), rest.rest.into());
        rest.bytes(TAG_BYTES)?;
        Ok(Self { aead, key_bytes, nonce, sealed, beside, context: Some(context) })
    }
}

impl saltmine_core::Lock for Tagged {
    fn opens(&self, _: &[u8], keys: &[u8]) -> std::io::Result<bool> {
        let expanded = |context: [u8; 4]| {
            Sha256.hmac(&Sha256.hmac(&[], &keys[..self.key_bytes]), &[&context[..], &[1]].concat())
        };
        let key = self.context.map_or(keys.into(), expanded);
        Ok(self.aead.opens(&key[..self.key_bytes], &self.nonce, &self.beside, &self.sealed))
    }

    fn identity(&self) -> Vec<u8> {
        self.nonce.clone()
    }
}
