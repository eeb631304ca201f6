//! KeePass's AES-KDF.

use super::digest::Function;
use crate::cipher::Cipher;
use crate::{Cost, Derivation, Kdf};
use std::ops::RangeInclusive;

/// The password's SHA-256 is encrypted over and over with the salt as the key, and hashed again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AesKdf {
    /// How often.
    pub rounds: u32,
}

impl AesKdf {
    /// All that follows the first digest.
    pub fn transform(self, mut digest: Vec<u8>, salt: &[u8]) -> Vec<u8> {
        let cipher = Cipher::Aes.keyed(salt);
        (0..self.rounds).for_each(|_| cipher.encrypt(&mut digest));
        Function::Sha256.digest(&digest)
    }
}

impl Derivation for AesKdf {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        self.transform(Function::Sha256.digest(password), salt)
    }

    fn cost(&self) -> Cost {
        Cost::of_time(20e-9 * (f64::from(self.rounds) + 20.0))
    }

    fn cheapest(&self) -> Kdf {
        Self { rounds: 20 }.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        32..=32
    }

    fn describe(&self) -> String {
        format!("{} rounds", self.rounds)
    }
}
