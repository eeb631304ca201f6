//! PBKDF2-HMAC (RFC 8018), by RustCrypto.

use super::digest::Function;
use crate::{Cost, Derivation, Kdf, MAX_PASSWORD, Malformed, key_of};
use pbkdf2::pbkdf2_hmac;
use sha2::Sha256;
use std::ops::RangeInclusive;

/// RAR5's check value comes this many iterations after its key.
pub const RAR_EXTRA_ROUNDS: u32 = 32;

/// Oracle puts a label after so many bytes of salt.
pub const ORACLE_SALT: usize = 16;

/// What the digest is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Output {
    /// A stretch of the derived key. Kernels compute only the block in which it begins.
    Bytes {
        /// Its first byte.
        start: u16,
        /// How many it has.
        length: u16,
    },
    /// RAR5's check value: the XOR of the quarters of a block of SHA-256.
    Folded,
    /// SCRAM's stored key and server key (RFC 5802).
    ScramKeys,
    /// The second of those alone.
    ScramServerKey,
    /// The first block, without the bits that AIX's base 64 loses.
    Aix,
    /// The hash of the first block and the salt's first [`ORACLE_SALT`] bytes.
    Oracle,
    /// No key, but the last HMAC of the chain, which has no block's number. This is sha1crypt.
    LastHmac,
}

/// A function, its iterations, and what follows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pbkdf2 {
    /// SHA-1, SHA-256 or SHA-512; or for a file's key also RIPEMD-160, SHA-224 or SHA-384.
    pub function: Function,
    /// The iterations.
    pub rounds: u32,
    /// What follows them.
    pub output: Output,
}

impl Pbkdf2 {
    /// The one whose digest is the first `length` bytes of the key.
    pub const fn new(function: Function, rounds: u32, length: u16) -> Self {
        Self { function, rounds, output: Output::Bytes { start: 0, length } }
    }

    /// Whether `function` is one of its own. An expression computes it for the others.
    pub const fn has_kernels(function: Function) -> bool {
        matches!(function, Function::Sha1 | Function::Sha256 | Function::Sha512)
    }

    /// The first `length` bytes of the derived key.
    pub fn key(self, password: &[u8], salt: &[u8], length: usize) -> Vec<u8> {
        let mut key = vec![0; length];
        match self.function {
            Function::Sha1 => pbkdf2_hmac::<sha1::Sha1>(password, salt, self.rounds, &mut key),
            Function::Sha256 => pbkdf2_hmac::<Sha256>(password, salt, self.rounds, &mut key),
            Function::Sha512 => pbkdf2_hmac::<sha2::Sha512>(password, salt, self.rounds, &mut key),
            Function::Sha224 => pbkdf2_hmac::<sha2::Sha224>(password, salt, self.rounds, &mut key),
            Function::Sha384 => pbkdf2_hmac::<sha2::Sha384>(password, salt, self.rounds, &mut key),
            Function::Ripemd160 => {
                pbkdf2_hmac::<ripemd::Ripemd160>(password, salt, self.rounds, &mut key)
            }
            _ => panic!("{self:?} is not sound"),
        }
        key
    }

    /// The block of the key that a filter needs, counted from 1, and the digest's first byte in it.
    pub fn place(self) -> (u32, usize) {
        let start = if let Output::Bytes { start, .. } = self.output { start.into() } else { 0 };
        ((1 + start / self.function.bytes()) as u32, start % self.function.bytes())
    }

    /// The digest, or as much of it as follows from that `block`.
    pub fn finish(self, block: &[u8], salt: &[u8]) -> Vec<u8> {
        match self.output {
            Output::Bytes { length, .. } => {
                block.iter().skip(self.place().1).take(length.into()).copied().collect()
            }
            Output::Folded => {
                block.chunks(8).fold(0, |all, quarter| all ^ key_of(quarter)).to_le_bytes().into()
            }
            Output::ScramKeys => {
                let stored = self.function.digest(&self.function.hmac(block, b"Client Key"));
                [stored, self.function.hmac(block, b"Server Key")].concat()
            }
            Output::ScramServerKey => self.function.hmac(block, b"Server Key"),
            Output::Aix => {
                let (mut kept, first_of_rest) = (block.to_vec(), block.len() / 3 * 3);
                kept[first_of_rest] &= if block.len() % 3 == 2 { 3 } else { 0 };
                kept
            }
            Output::Oracle => self.function.digest(&[block, &salt[..ORACLE_SALT]].concat()),
            Output::LastHmac => block.into(),
        }
    }
}

impl Derivation for Pbkdf2 {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        match self.output {
            Output::Bytes { start, length } => {
                let start = usize::from(start);
                self.key(password, salt, start + usize::from(length)).split_off(start)
            }
            Output::LastHmac => {
                (0..self.rounds).fold(salt.into(), |last, _| self.function.hmac(password, &last))
            }
            _ => self.finish(&self.key(password, salt, self.function.bytes()), salt),
        }
    }

    fn cost(&self) -> Cost {
        let block_bytes = if self.function == Function::Sha512 { 128.0 } else { 64.0 };
        Cost::of_time((f64::from(self.rounds) + 4.0) * (3e-9 * block_bytes))
    }

    fn cheapest(&self) -> Kdf {
        let output = match self.output {
            Output::Bytes { start, length } => Output::Bytes { start, length: length.min(8) },
            output => output,
        };
        Self { rounds: RAR_EXTRA_ROUNDS + 1, output, ..*self }.into()
    }

    /// Kernels take a salt as they take a password.
    fn salt_lengths(&self) -> RangeInclusive<usize> {
        (if self.output == Output::Oracle { ORACLE_SALT } else { 0 })..=MAX_PASSWORD
    }

    fn check(&self) -> Result<(), Malformed> {
        let has_kernel = match (self.function, self.output) {
            (
                Function::Ripemd160 | Function::Sha224 | Function::Sha384,
                Output::Bytes { start, length: 1.. },
            ) => usize::from(start) % self.function.bytes() == 0,
            (function, _) if !Self::has_kernels(function) => false,
            (function, Output::Bytes { length, .. }) => {
                length > 0 && self.place().1 + usize::from(length.min(8)) <= function.bytes()
            }
            (function, Output::Folded) => {
                function == Function::Sha256 && self.rounds > RAR_EXTRA_ROUNDS
            }
            (function, Output::ScramKeys | Output::ScramServerKey) => function != Function::Sha512,
            (_, Output::Aix | Output::Oracle | Output::LastHmac) => true,
        };
        match (self.rounds, has_kernel) {
            (0, _) => Err(Malformed::Rule("the iterations are not a number from 1 to 2^32 - 1")),
            (_, false) => Err(Malformed::Rule("no kernel computes this use of PBKDF2")),
            _ => Ok(()),
        }
    }

    fn describe(&self) -> String {
        match self.output {
            Output::Folded => format!("2^{} iterations", (self.rounds - RAR_EXTRA_ROUNDS).ilog2()),
            _ => format!("{} iterations", self.rounds),
        }
    }
}
