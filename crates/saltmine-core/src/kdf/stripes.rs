//! How LUKS gets a volume's key from a key slot: it decrypts the slot, and merges its stripes.

use super::digest::Function;
use crate::cipher::{Cipher, xor};
use crate::{Cost, Derivation, Kdf, Malformed};
use std::ops::RangeInclusive;

/// The bytes that are encrypted under one IV.
pub const SECTOR: usize = 512;

/// How a sector's blocks are chained, and how its number becomes its IV.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    /// Not at all.
    Ecb,
    /// By CBC, from the number.
    Cbc,
    /// By CBC, from the number as the SHA-256 of the key encrypts it.
    CbcEssiv,
    /// By XTS, from the number.
    Xts,
}

/// A way of encrypting a disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Disk {
    /// Its cipher, which has blocks of 16 bytes.
    pub cipher: Cipher,
    /// Its mode.
    pub mode: Mode,
    /// The bytes of its key. Those of XTS are two keys.
    pub key_bytes: u8,
}

impl Disk {
    /// The key of the blocks and that of the IVs, from `key` as cut or padded to its length.
    pub fn keys(self, key: &[u8]) -> [Vec<u8>; 2] {
        let mut key = key.to_vec();
        key.resize(self.key_bytes.into(), 0);
        let second = match self.mode {
            Mode::Xts => key.split_off(key.len() / 2),
            Mode::CbcEssiv => Function::Sha256.digest(&key),
            Mode::Ecb | Mode::Cbc => Vec::new(),
        };
        [key, second]
    }

    /// The plain text of the first `sectors`.
    pub fn decrypted(self, key: &[u8], sectors: &[u8]) -> Vec<u8> {
        let [first, second] = self.keys(key);
        let (blocks, ivs) =
            (self.cipher.keyed(&first), (!second.is_empty()).then(|| self.cipher.keyed(&second)));
        let mut plain = Vec::with_capacity(sectors.len());
        for (number, sector) in (0u128..).zip(sectors.chunks(SECTOR)) {
            let mut iv = number.to_le_bytes();
            ivs.iter().for_each(|ivs| ivs.encrypt(&mut iv));
            plain.extend(match self.mode {
                Mode::Xts => blocks.xts(u128::from_le_bytes(iv), sector),
                Mode::Cbc | Mode::CbcEssiv => blocks.cbc(&iv, sector),
                Mode::Ecb => {
                    Vec::from_iter(sector.chunks(16).flat_map(|block| blocks.cbc(&[], block)))
                }
            });
        }
        plain
    }

    /// Whether it can be keyed.
    pub fn is_sound(self) -> bool {
        let (bytes, keys) =
            (usize::from(self.key_bytes), if self.mode == Mode::Xts { 2 } else { 1 });
        self.cipher.block_bytes() == 16 && bytes % keys == 0 && self.cipher.takes(bytes / keys)
    }
}

/// The password is the slot's key, and the salt its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stripes {
    /// How the slot is encrypted.
    pub disk: Disk,
    /// What diffuses the sum after each stripe but the last.
    pub function: Function,
    /// The bytes of a stripe, which are those of the volume's key.
    pub bytes: u8,
    /// How many stripes there are.
    pub count: u32,
}

impl Stripes {
    /// The bytes of the slot, in whole sectors.
    pub fn slot_bytes(self) -> usize {
        (usize::from(self.bytes) * self.count as usize).next_multiple_of(SECTOR)
    }
}

impl Derivation for Stripes {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let (mut sum, mut message) = (vec![0; self.bytes.into()], Vec::new());
        for (number, stripe) in
            (1..=self.count).zip(self.disk.decrypted(password, salt).chunks(sum.len()))
        {
            xor(&mut sum, stripe);
            for (place, piece) in
                (0u32..).zip(sum.chunks_mut(self.function.bytes())).filter(|_| number < self.count)
            {
                message.clear();
                message.extend(place.to_be_bytes().iter().chain(&*piece));
                piece.copy_from_slice(&self.function.digest(&message)[..piece.len()]);
            }
        }
        sum
    }

    fn cost(&self) -> Cost {
        Cost::of_time(4e-9 * self.slot_bytes() as f64)
    }

    fn cheapest(&self) -> Kdf {
        Self { count: 70, ..*self }.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        self.slot_bytes()..=self.slot_bytes()
    }

    fn check(&self) -> Result<(), Malformed> {
        super::within("the count of stripes", self.count, &(1..=4000))?;
        super::within("the key's length", self.bytes.into(), &(16..=64))?;
        self.disk
            .is_sound()
            .then_some(())
            .ok_or(Malformed::Rule("its cipher takes no key of that length"))
    }
}
