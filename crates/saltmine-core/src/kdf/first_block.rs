//! A private key under a quickly hashed password. Its first block shows whether it may have opened.

use super::digest::Function;
use crate::cipher::Cipher;
use crate::{Cost, Derivation, Kdf, Malformed, key_of};
use std::ops::RangeInclusive;

/// The bytes of the IV that OpenSSL takes as its salt.
pub const PEM_SALT_BYTES: usize = 8;

/// How the password becomes the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Writer {
    /// OpenSSL's: each MD5 is of the one before, the password and the salt.
    Pem,
    /// PuTTY's, up to version 2: each SHA-1 is of its number and the password.
    Putty,
}

/// Some bits that the first 8 bytes of the plain text may have, as a mask and a value.
pub type Start = [[u8; 8]; 2];

/// The [salt](Self::salt) is the first block with all that is known of it. The digest is zeros if the
/// block begins rightly, and else how it begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FirstBlock {
    /// Whose key it is.
    pub writer: Writer,
    /// Its cipher, in CBC.
    pub cipher: Cipher,
    /// The bytes of that one's key.
    pub key_bytes: u8,
}

impl FirstBlock {
    /// The salt for text that is `sealed` under `iv`, and begins in one of two ways.
    pub fn salt(iv: &[u8], sealed: &[u8], starts: [Start; 2]) -> Vec<u8> {
        let block =
            |bytes: &[u8]| -> [u8; 16] { std::array::from_fn(|i| *bytes.get(i).unwrap_or(&0)) };
        [&block(iv), &block(sealed), starts.as_flattened().as_flattened()].concat()
    }

    /// Its hash function.
    pub fn function(self) -> Function {
        if self.writer == Writer::Pem { Function::Md5 } else { Function::Sha1 }
    }

    /// Appends the message whose digest follows `key` to `message`.
    #[inline]
    pub fn next_message(self, (password, salt): (&[u8], &[u8]), key: &[u8], message: &mut Vec<u8>) {
        let number = u32::from(!key.is_empty()).to_be_bytes();
        let parts = match self.writer {
            Writer::Pem => [key, password, &salt[..PEM_SALT_BYTES]],
            Writer::Putty => [&number, password, &[]],
        };
        parts.iter().for_each(|part| message.extend_from_slice(part));
    }

    /// The cipher's key.
    pub fn key(self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let mut key = Vec::new();
        while key.len() < self.key_bytes.into() {
            let mut message = Vec::new();
            self.next_message((password, salt), &key, &mut message);
            key.extend(self.function().digest(&message));
        }
        key[..self.key_bytes.into()].into()
    }

    /// The digest under that `key`.
    pub fn digest(self, key: &[u8], salt: &[u8]) -> u64 {
        let mut block: [u8; 16] = *salt[16..].first_chunk().expect("a sound salt");
        self.cipher.keyed(key).decrypt(&mut block[..self.cipher.block_bytes()]);
        let plain = key_of(&block) ^ key_of(salt);
        let is_met = |start: &[u8]| plain & key_of(start) == key_of(&start[8..]);
        if salt[32..].chunks(size_of::<Start>()).any(is_met) { 0 } else { plain }
    }
}

impl Derivation for FirstBlock {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        self.digest(&self.key(password, salt), salt).to_le_bytes().into()
    }

    fn cost(&self) -> Cost {
        Cost::of_time(if self.cipher == Cipher::Aes { 3e-7 } else { 2e-6 })
    }

    fn cheapest(&self) -> Kdf {
        (*self).into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        64..=64
    }

    fn check(&self) -> Result<(), Malformed> {
        let is_sound = self.key_bytes <= 32 && self.cipher.takes(self.key_bytes.into());
        is_sound.then_some(()).ok_or(Malformed::Rule("its cipher takes no key of that length"))
    }

    fn leniency(&self) -> f64 {
        // PuTTY's first number tells only its own length.
        if self.writer == Writer::Putty { 1e-7 } else { 1e-9 }
    }
}
