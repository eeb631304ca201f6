//! Oracle's hash up to 10g: DES in CBC mode over name and password, and again keyed by the result.

use super::expression::{Inputs, Term};
use crate::{Cost, Derivation, Kdf};
use des::cipher::{BlockCipherEncrypt, KeyInit};
use std::ops::RangeInclusive;

/// The key of the first pass.
pub const FIRST_KEY: [u8; 8] = 0x0123_4567_89ab_cdef_u64.to_be_bytes();

/// Its salt is the account's name, [`spelled`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Oracle10;

/// `text` in capitals and UTF-16BE.
pub fn spelled(text: &[u8]) -> Vec<u8> {
    Term::Utf16Be(&Term::Upper(&Term::Password))
        .value(Inputs { password: text, ..Inputs::default() })
}

impl Derivation for Oracle10 {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let message = [salt, &spelled(password)].concat();
        let last_block = |key: [u8; 8]| {
            let cipher = des::Des::new(&key.into());
            message.chunks(8).fold([0; 8], |last, piece| {
                let mut block = (crate::key_of(&last) ^ crate::key_of(piece)).to_le_bytes().into();
                cipher.encrypt_block(&mut block);
                block.into()
            })
        };
        last_block(last_block(FIRST_KEY)).into()
    }

    fn cost(&self) -> Cost {
        Cost::of_time(1e-6)
    }

    fn cheapest(&self) -> Kdf {
        Self.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        1..=256
    }

    fn ignores_case(&self) -> bool {
        true
    }
}
