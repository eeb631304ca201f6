//! A stored hash.

use crate::{SCHEMES, Scheme, Setting, unsupported};
use std::fmt;

/// A hash of some password. It displays in its scheme's usual spelling.
#[derive(Clone, Debug)]
pub struct Hash {
    /// The scheme that made it.
    pub scheme: &'static dyn Scheme,
    /// Its cost and salt.
    pub setting: Setting,
    /// What the right password gives.
    pub digest: Vec<u8>,
}

/// Why some text cannot be tested as a hash.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unreadable {
    /// It belongs to a supported scheme, but is not sound.
    #[error("damaged {scheme} hash: {cause}")]
    Damaged {
        /// The scheme's name.
        scheme: &'static str,
        /// What is wrong.
        cause: String,
    },
    /// It belongs to the named scheme, which saltmine lacks.
    #[error("{0} is not supported")]
    Unsupported(&'static str),
    /// It is hexadecimal, in a length that no common hash has.
    #[error("{digits} hex digits; {} has {}", nearest.0, nearest.1)]
    OddHex {
        /// How many digits it has.
        digits: usize,
        /// The hash that is nearest in length, and its digits.
        nearest: (&'static str, usize),
    },
    /// It looks like no hash.
    #[error("not a known kind of hash")]
    Unknown,
}

impl Hash {
    /// Reads a hash of any scheme. The second value is a warning about an odd setting.
    pub fn parse(text: &str) -> Result<(Self, Option<String>), Unreadable> {
        let scheme = *(SCHEMES.iter().find(|scheme| scheme.claims(text)))
            .ok_or_else(|| unsupported::explain(text))?;
        let damaged = |cause| Unreadable::Damaged { scheme: scheme.about().name, cause };
        let reading = scheme.read_setting(text).map_err(damaged)?;
        let digest = scheme.read_digest(reading.digest, text).map_err(damaged)?;
        Ok((Self { scheme, setting: reading.setting, digest }, reading.warning))
    }

    /// Hashes `password` with the scheme's reference.
    pub fn new(scheme: &'static dyn Scheme, password: &[u8], setting: Setting) -> Self {
        Self { scheme, digest: scheme.reference(password, &setting), setting }
    }

    /// Whether the scheme's reference gives this hash for `password`.
    pub fn matches(&self, password: &[u8]) -> bool {
        self.scheme.reference(password, &self.setting) == self.digest
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.scheme.write(&self.setting, &self.digest))
    }
}
