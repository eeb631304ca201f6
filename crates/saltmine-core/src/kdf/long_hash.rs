//! One digest over a password and its salt, repeated many times: 7z, RAR 3 and OpenPGP.

use super::digest::Function;
use crate::{Cost, Derivation, Kdf, Malformed};
use std::ops::RangeInclusive;

/// The bytes of a repetition's number that are ever set.
pub const NUMBER_BYTES: usize = 3;
/// RAR takes a byte of its IV at so many places.
pub const RAR_TAPS: usize = 16;

/// Whose, and how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LongHash {
    /// SHA-256 over 2^n times the salt, the password and a number of 8 bytes.
    SevenZip(u32),
    /// SHA-1 over 2^n times the password, the salt and a number of 3 bytes. It gives a key and an IV.
    Rar3(u32),
    /// The salt and the password, at least once (RFC 9580, section 3.7.1).
    OpenPgp {
        /// The function.
        function: Function,
        /// How many zeros come first.
        zeros: u8,
        /// How many bytes follow them.
        bytes: u32,
    },
}

impl LongHash {
    /// The function.
    pub fn function(self) -> Function {
        match self {
            Self::SevenZip(_) => Function::Sha256,
            Self::Rar3(_) => Function::Sha1,
            Self::OpenPgp { function, .. } => function,
        }
    }

    /// What is repeated, with zeros for its number.
    pub fn unit(self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        match self {
            Self::SevenZip(_) => [salt, password, &[0; 8]].concat(),
            Self::Rar3(_) => [password, salt, &[0; NUMBER_BYTES]].concat(),
            Self::OpenPgp { .. } => [salt, password].concat(),
        }
    }

    /// Where a unit of so many `bytes` has its number, if it has one.
    pub fn number_at(self, bytes: usize) -> Option<usize> {
        match self {
            Self::SevenZip(_) => Some(bytes - 8),
            Self::Rar3(_) => Some(bytes - NUMBER_BYTES),
            Self::OpenPgp { .. } => None,
        }
    }
}

/// Whether RAR's SHA-1 writes over a unit of so many `bytes` as it hashes it.
pub fn rar_rewrites(bytes: usize) -> bool {
    bytes - NUMBER_BYTES > 64
}

/// RAR's key and IV, from the digest at each tap and then the last.
pub fn rar_keys(taps: impl Iterator<Item = Vec<u8>>, last: &[u8]) -> Vec<u8> {
    let key = last[..16].chunks(4).flat_map(|word| word.iter().rev().copied());
    key.chain(taps.map(|digest| digest[19])).collect()
}

/// Leaves the last 16 words of its schedule in `block`, as RAR's SHA-1 does.
fn rewrite(block: &mut [u8; 64]) {
    let mut words: [u32; 16] = std::array::from_fn(|i| u32::from_be_bytes(block.as_chunks().0[i]));
    for t in 16..80 {
        let back = |places: usize| words[(t - places) % 16];
        words[t % 16] = (back(3) ^ back(8) ^ back(14) ^ back(16)).rotate_left(1);
    }
    block.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
}

fn rar3(mut unit: Vec<u8>, times: usize) -> Vec<u8> {
    use sha1::{Digest, Sha1};
    let (mut hasher, mut taps, length) = (Sha1::new(), Vec::new(), unit.len());
    for number in 0..times {
        unit[length - NUMBER_BYTES..].copy_from_slice(&number.to_le_bytes()[..NUMBER_BYTES]);
        hasher.update(&unit);
        // The first block that it completes is a copy, and the others are hashed in place.
        let in_place = unit.get_mut(64 - number * length % 64..length - NUMBER_BYTES);
        in_place.unwrap_or_default().as_chunks_mut().0.iter_mut().for_each(rewrite);
        taps.extend((number % (times / RAR_TAPS) == 0).then(|| hasher.clone().finalize().to_vec()));
    }
    rar_keys(taps.into_iter(), &hasher.finalize())
}

impl Derivation for LongHash {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let mut unit = self.unit(password, salt);
        match *self {
            Self::Rar3(power) => rar3(unit, 1 << power),
            Self::SevenZip(power) => Function::Sha256.digest_of_pieces(&mut |update| {
                for number in 0..1u64 << power {
                    *unit.last_chunk_mut().expect("room for the number") = number.to_le_bytes();
                    update(&unit);
                }
            }),
            Self::OpenPgp { function, zeros, bytes } => function.digest_of_pieces(&mut |update| {
                update(&vec![0; zeros.into()]);
                let total = unit.len().max(bytes as usize);
                let many = unit.repeat(total.min(4096).div_ceil(unit.len().max(1)));
                (0..total)
                    .step_by(many.len().max(1))
                    .for_each(|done| update(&many[..many.len().min(total - done)]));
            }),
        }
    }

    fn cost(&self) -> Cost {
        let bytes = match *self {
            Self::SevenZip(power) | Self::Rar3(power) => 24.0 * f64::from(power).exp2(),
            Self::OpenPgp { bytes, .. } => f64::from(bytes),
        };
        Cost::of_time(1e-9 * (bytes + 200.0))
    }

    fn cheapest(&self) -> Kdf {
        match *self {
            Self::SevenZip(_) => Self::SevenZip(9),
            Self::Rar3(_) => Self::Rar3(10),
            Self::OpenPgp { function, .. } => Self::OpenPgp { function, zeros: 1, bytes: 1088 },
        }
        .into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=16
    }

    fn check(&self) -> Result<(), Malformed> {
        match *self {
            Self::SevenZip(power) => super::within("the cost", power, &(0..=24)),
            Self::Rar3(power) => super::within("the cost", power, &(10..=18)),
            Self::OpenPgp { zeros, .. } => {
                super::within("the count of zeros", zeros.into(), &(0..=3))
            }
        }
    }

    fn describe(&self) -> String {
        match *self {
            Self::SevenZip(power) | Self::Rar3(power) => format!("2^{power} iterations"),
            Self::OpenPgp { bytes, .. } => format!("{bytes} bytes"),
        }
    }
}
