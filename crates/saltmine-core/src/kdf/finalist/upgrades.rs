//! What battcrypt and Parallel share: a key of 64 bytes, which each upgrade replaces.

use super::Parameters;
use sha2::{Digest, Sha512};

/// The 1, 2, 3, 4, 6, 8, 12, … by which both count their loops.
pub fn loops(cost: u32) -> u64 {
    if cost == 0 { 1 } else { (3 - u64::from(cost % 2)).saturating_mul(1 << ((cost - 1) / 2)) }
}

/// SHA-512 of `parts`, joined.
pub fn sha512(parts: &[&[u8]]) -> [u8; 64] {
    parts.iter().fold(Sha512::new(), Digest::chain_update).finalize().into()
}

/// The key before any upgrade.
pub fn first_key(password: &[u8], salt: &[u8]) -> [u8; 64] {
    sha512(&[&sha512(&[salt]), password])
}

/// The key after an upgrade that gave `result`.
pub fn next_key(parameters: Parameters, result: &[u8], key: &[u8; 64]) -> [u8; 64] {
    parameters.cut(sha512(&[&sha512(&[result, key])]))
}
