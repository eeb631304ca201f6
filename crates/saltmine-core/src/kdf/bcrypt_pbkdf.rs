//! OpenSSH's bcrypt_pbkdf, over RustCrypto's Blowfish.

use super::digest::Function;
use crate::cipher::xor;
use crate::{Cost, Derivation, Kdf, Malformed};
use blowfish::Blowfish;
use std::ops::RangeInclusive;

/// What each round encrypts.
pub const TEXT: &[u8; 32] = b"OxychromaticBlowfishSwatDynamite";

/// PBKDF2's chain, with a bcrypt of 64 rounds in place of each HMAC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BcryptPbkdf {
    /// The links of each chain.
    pub rounds: u32,
    /// The bytes of its key.
    pub bytes: u32,
}

impl BcryptPbkdf {
    /// How many chains it has. Each gives every so-manieth byte of the key.
    pub fn chains(self) -> usize {
        (self.bytes as usize).div_ceil(TEXT.len())
    }

    /// What the first link of a `chain` takes as its salt.
    pub fn first_salt(salt: &[u8], chain: usize) -> Vec<u8> {
        [salt, &(chain as u32 + 1).to_be_bytes()].concat()
    }

    /// The key, from the sum of each chain.
    pub fn key(self, sums: &[[u8; 32]]) -> impl Iterator<Item = u8> {
        (0..self.bytes as usize).map(move |i| sums[i % self.chains()][i / self.chains()])
    }
}

fn link(password: &[u8], salt: &[u8]) -> Vec<u8> {
    let [password, salt] = [password, salt].map(|bytes| Function::Sha512.digest(bytes));
    let mut state = Blowfish::bc_init_state();
    state.salted_expand_key(&salt, &password);
    for _ in 0..64 {
        state.bc_expand_key(&salt);
        state.bc_expand_key(&password);
    }
    let words = Vec::from_iter(TEXT.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word)));
    let encrypted = |&block: &[u32; 2]| (0..64).fold(block, |block, _| state.bc_encrypt(block));
    words.as_chunks().0.iter().flat_map(encrypted).flat_map(u32::to_le_bytes).collect()
}

impl Derivation for BcryptPbkdf {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let mut sums = vec![[0; 32]; self.chains()];
        for (chain, sum) in sums.iter_mut().enumerate() {
            let mut last = Self::first_salt(salt, chain);
            for _ in 0..self.rounds {
                last = link(password, &last);
                xor(sum, &last);
            }
        }
        self.key(&sums).collect()
    }

    fn cost(&self) -> Cost {
        Cost::of_time(3.2e-3 * f64::from(self.rounds) * self.chains() as f64)
    }

    fn cheapest(&self) -> Kdf {
        Self { rounds: 2, bytes: 48 }.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        1..=1024
    }

    fn check(&self) -> Result<(), Malformed> {
        super::within("the count of rounds", self.rounds, &(1..=u32::MAX))?;
        super::within("the key's length", self.bytes, &(8..=64))
    }

    fn describe(&self) -> String {
        format!("{} rounds", self.rounds)
    }
}
