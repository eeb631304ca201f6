//! The hash of PDF's revision 6: algorithm 2.B of ISO 32000-2.

use super::digest::Function;
use crate::{Cost, Derivation, Kdf};
use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
use std::ops::RangeInclusive;

/// The bytes of a password that count.
pub const PASSWORD_BYTES: usize = 127;
/// The salt's own bytes. For the owner's password, the 48 of the user's entry follow them.
pub const SALT_BYTES: usize = 8;
/// The rounds that every password takes.
pub const LEAST_ROUNDS: usize = 64;

/// It has no costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pdf6;

impl Derivation for Pdf6 {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let (password, user) =
            (&password[..password.len().min(PASSWORD_BYTES)], &salt[SALT_BYTES..]);
        let mut digest = Function::Sha256.digest(&[password, salt].concat());
        for round in 1.. {
            let mut text = [password, &digest, user].concat().repeat(64);
            let cipher = aes::Aes128Enc::new_from_slice(&digest[..16]).expect("16 bytes");
            let mut last: [u8; 16] = *digest[16..].first_chunk().expect("32 bytes or more");
            for block in text.as_chunks_mut::<16>().0 {
                let mut next =
                    Array((u128::from_ne_bytes(*block) ^ u128::from_ne_bytes(last)).to_ne_bytes());
                cipher.encrypt_block(&mut next);
                (*block, last) = (next.0, next.0);
            }
            let choice = text[..16].iter().map(|&byte| usize::from(byte)).sum::<usize>() % 3;
            digest = [Function::Sha256, Function::Sha384, Function::Sha512][choice].digest(&text);
            if round >= LEAST_ROUNDS && usize::from(last[15]) + 32 <= round {
                break;
            }
        }
        digest[..32].into()
    }

    fn cost(&self) -> Cost {
        Cost::of_time(5e-4)
    }

    fn cheapest(&self) -> Kdf {
        Self.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        SALT_BYTES..=SALT_BYTES + 48
    }

    fn significant_bytes(&self) -> Option<usize> {
        Some(PASSWORD_BYTES)
    }
}
