//! ZIP's traditional cipher, as in section 6.1 of PKWARE's APPNOTE.TXT.

use crate::{Cost, Derivation, Kdf, Malformed};
use std::ops::RangeInclusive;

/// The random bytes before each file. The last is known, and so checks a password.
pub const HEADER_BYTES: usize = 12;
/// As many check bytes as a filter compares.
pub const MOST_HEADERS: u32 = 8;

/// CRC-32 of each byte.
pub const CRC_TABLE: [u32; 256] = {
    let (mut table, mut step) = ([0; 256], 0);
    while step < 8 * 256 {
        let crc = if step % 8 == 0 { step as u32 / 8 } else { table[step / 8] };
        table[step / 8] = crc >> 1 ^ ((crc & 1) * 0xedb8_8320);
        step += 1;
    }
    table
};

/// The cipher's state, which the password and then each byte of plain text stir.
#[derive(Clone, Copy)]
pub struct Keys([u32; 3]);

impl Keys {
    /// The state before any password.
    pub const FIRST: Self = Self([0x1234_5678, 0x2345_6789, 0x3456_7890]);

    /// The state after these further `bytes`.
    #[inline]
    pub fn after(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |keys, &byte| keys.stirred(byte))
    }

    #[inline(always)]
    fn stirred(self, byte: u8) -> Self {
        let crc = |crc: u32, byte: u8| crc >> 8 ^ CRC_TABLE[usize::from(crc as u8 ^ byte)];
        let first = crc(self.0[0], byte);
        let second = self.0[1].wrapping_add(first & 0xff).wrapping_mul(134_775_813).wrapping_add(1);
        Self([first, second, crc(self.0[2], (second >> 24) as u8)])
    }

    #[inline(always)]
    fn mask(self) -> u8 {
        let odd_or_even = self.0[2] | 2;
        (odd_or_even.wrapping_mul(odd_or_even ^ 1) >> 8) as u8
    }

    /// The next byte of plain text.
    #[inline(always)]
    pub fn decrypt(&mut self, byte: u8) -> u8 {
        let plain = byte ^ self.mask();
        *self = self.stirred(plain);
        plain
    }

    /// Its inverse.
    pub fn encrypt(&mut self, plain: u8) -> u8 {
        plain ^ std::mem::replace(self, self.stirred(plain)).mask()
    }
}

/// The salt is the encrypted headers of some files, and the digest their check bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZipCrypto {
    /// How many there are.
    pub headers: u32,
}

impl Derivation for ZipCrypto {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let keyed = Keys::FIRST.after(password);
        let check_byte = |header: &[u8]| {
            let mut keys = keyed;
            header.iter().fold(0, |_, &byte| keys.decrypt(byte))
        };
        salt.chunks(HEADER_BYTES).map(check_byte).collect()
    }

    fn cost(&self) -> Cost {
        Cost::of_time(20e-9 + 60e-9 * f64::from(self.headers))
    }

    /// With enough check bytes that no planted password is found by chance.
    fn cheapest(&self) -> Kdf {
        Self { headers: 4 }.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        let bytes = HEADER_BYTES * self.headers as usize;
        bytes..=bytes
    }

    fn check(&self) -> Result<(), Malformed> {
        super::within("the count of files", self.headers, &(1..=MOST_HEADERS))
    }
}
