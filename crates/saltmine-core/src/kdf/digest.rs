//! One pass of a plain hash function over the password, and perhaps a salt after it.

use crate::{Cost, Derivation, Kdf, characters};
use sha2::Digest as _;
use std::ops::RangeInclusive;

/// A hash function that has kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "their names say it")]
pub enum Function {
    Md4,
    Md5,
    Sha1,
    Sha256,
    Sha512,
}

impl Function {
    /// The bytes of its digest.
    pub const fn bytes(self) -> usize {
        match self {
            Self::Md4 | Self::Md5 => 16,
            Self::Sha1 => 20,
            Self::Sha256 => 32,
            Self::Sha512 => 64,
        }
    }

    /// The digest of `message`, by RustCrypto.
    pub fn digest(self, message: &[u8]) -> Vec<u8> {
        match self {
            Self::Md4 => md4::Md4::digest(message).to_vec(),
            Self::Md5 => md5::Md5::digest(message).to_vec(),
            Self::Sha1 => sha1::Sha1::digest(message).to_vec(),
            Self::Sha256 => sha2::Sha256::digest(message).to_vec(),
            Self::Sha512 => sha2::Sha512::digest(message).to_vec(),
        }
    }
}

/// What is hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    /// The password.
    Plain,
    /// Its characters in UTF-16LE.
    Wide,
    /// Each of its bytes and then a zero, as `$3$` has it. That is the same for ASCII.
    Widened,
    /// The password and then the salt.
    Salted,
}

/// A function, and what it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest {
    /// The function.
    pub function: Function,
    /// Its message.
    pub form: Form,
}

/// `text` in UTF-16LE.
pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

impl Digest {
    /// What some programs compute in its place: they write NT's own digest after `$3$`.
    pub fn twin(self) -> Option<Self> {
        (self.form == Form::Widened).then_some(Self { form: Form::Wide, ..self })
    }
}

impl Derivation for Digest {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        self.function.digest(&match self.form {
            Form::Plain | Form::Salted => [password, salt].concat(),
            Form::Wide => utf16(&characters(password)),
            Form::Widened => password.iter().flat_map(|&byte| [byte, 0]).collect(),
        })
    }

    fn cost(&self) -> Cost {
        Cost::of_time(5e-9 * self.function.bytes() as f64)
    }

    fn cheapest(&self) -> Kdf {
        self.twin().unwrap_or(*self).into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=if self.form == Form::Salted { usize::MAX } else { 0 }
    }

    fn is_fast(&self) -> bool {
        true
    }
}
