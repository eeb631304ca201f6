//! Argon2 (RFC 9106), by RustCrypto.

use crate::{Cost, Derivation, Kdf, Malformed};
use argon2::{Algorithm, Params};
use std::ops::RangeInclusive;

/// How references are chosen, by the standard's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Argon2d.
    Dependent = 0,
    /// Argon2i.
    Independent = 1,
    /// Argon2id.
    Hybrid = 2,
}

/// Its kind and costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Argon2 {
    /// Its kind.
    pub kind: Kind,
    /// The memory asked for, in blocks of 1 KiB.
    pub m: u32,
    /// The number of passes.
    pub t: u32,
    /// The number of lanes.
    pub p: u32,
    /// 16 or 19.
    pub version: u32,
    /// The length of its output.
    pub digest_bytes: u32,
}

impl Argon2 {
    /// What is customary for a `kind`: 64 MiB, three times over.
    pub const fn usual(kind: Kind) -> Self {
        Self { kind, m: 64 << 10, t: 3, p: 1, version: 19, digest_bytes: 32 }
    }
}

impl Derivation for Argon2 {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let Self { kind, m, t, p, version, digest_bytes } = *self;
        let algorithm =
            [Algorithm::Argon2d, Algorithm::Argon2i, Algorithm::Argon2id][kind as usize];
        let mut digest = vec![0; digest_bytes as usize];
        Params::new(m, t, p, Some(digest.len()))
            .and_then(|params| Ok(argon2::Argon2::new(algorithm, version.try_into()?, params)))
            .and_then(|argon2| argon2.hash_password_into(password, salt, &mut digest))
            .expect("checked costs");
        digest
    }

    fn cost(&self) -> Cost {
        let [m, t, p] = [self.m, self.t, self.p].map(f64::from);
        Cost { seconds: m * t * 0.5e-6 + p * 12e-6, memory: u64::from(self.m) << 10 }
    }

    /// With two passes and lanes, so that a planted password meets every branch.
    fn cheapest(&self) -> Kdf {
        Self { m: 64, t: 2, p: 2, ..Self::usual(self.kind) }.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        8..=usize::MAX
    }

    fn check(&self) -> Result<(), Malformed> {
        Err(Malformed::Rule(match *self {
            Self { version, .. } if ![16, 19].contains(&version) => "the version is not 16 or 19",
            Self { t: 0, .. } | Self { p: 0 | 0x100_0000.., .. } => {
                "t is zero, or p is not from 1 to 2^24 - 1"
            }
            Self { m, p, .. } if m < 8 * p => "m is less than 8 × p",
            Self { digest_bytes: 0..4, .. } => "the digest has fewer than 4 bytes",
            _ => return Ok(()),
        }))
    }

    fn describe(&self) -> String {
        format!("m={}, t={}, p={}", self.m, self.t, self.p)
    }

    fn with_time_cost(&self, step: u32) -> Option<Kdf> {
        // With fewer than three passes, Argon2i can be computed in a fraction of its memory.
        let least = if self.kind == Kind::Independent { 3 } else { 1 };
        Some(Self { t: step.checked_add(least)?, ..*self }.into())
    }
}
