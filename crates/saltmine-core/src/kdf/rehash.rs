//! A digest that is hashed again and again: PBKDF1, PKCS#12's derivation, and Office's since 2007.

use super::digest::Function;
use crate::{Cost, Derivation, Kdf, Malformed};
use std::ops::RangeInclusive;

/// The digest of the salt and the password, and then the digest of that in each round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rehash {
    /// MD5, SHA-1 or one of SHA-2.
    pub function: Function,
    /// How many follow the first digest.
    pub rounds: u32,
    /// Whether a round hashes its number first, in four bytes.
    pub is_counted: bool,
}

impl Derivation for Rehash {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let mut message = [&[0; 4], &self.function.digest(&[salt, password].concat())[..]].concat();
        for round in 0..self.rounds {
            message[..4].copy_from_slice(&round.to_le_bytes());
            let digest = self.function.digest(&message[if self.is_counted { 0 } else { 4 }..]);
            message[4..].copy_from_slice(&digest);
        }
        message.split_off(4)
    }

    fn cost(&self) -> Cost {
        Cost::of_time((f64::from(self.rounds) + 4.0) * 1.5e-9 * self.function.block_bytes() as f64)
    }

    fn cheapest(&self) -> Kdf {
        Self { rounds: 300, ..*self }.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=2048
    }

    fn check(&self) -> Result<(), Malformed> {
        use Function::*;
        let is_known = matches!(self.function, Md5 | Sha1 | Sha224 | Sha256 | Sha384 | Sha512);
        is_known.then_some(()).ok_or(Malformed::Rule("no kernel repeats this function"))
    }

    fn describe(&self) -> String {
        format!("{} iterations", u64::from(self.rounds) + u64::from(!self.is_counted))
    }
}
