//! ZIP's traditional cipher, as in section 6.1 of PKWARE's APPNOTE.TXT.

use crate::{Cost, Derivation, Kdf, Malformed, deflate};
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

#[inline(always)]
fn crc(sum: u32, byte: u8) -> u32 {
    sum >> 8 ^ CRC_TABLE[usize::from(sum as u8 ^ byte)]
}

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

/// What is read of the last header's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Content {
    /// Nothing.
    Unread,
    /// All of it, for its CRC-32.
    Stored,
    /// Its start, which gives zero if it [may be deflated](deflate::may_begin).
    Deflated,
}

/// The salt is the encrypted headers of some files and then any content. The digest is their check
/// bytes, and then four bytes for the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZipCrypto {
    /// How many there are.
    pub headers: u32,
    /// What follows them.
    pub content: Content,
}

impl ZipCrypto {
    /// The most headers that leave the filter room for content.
    pub const MOST_BESIDE_CONTENT: u32 = MOST_HEADERS - 4;

    /// One of so many `headers` alone.
    pub const fn of_headers(headers: u32) -> Self {
        Self { headers, content: Content::Unread }
    }

    /// The digest under the `keyed` state of a password.
    pub fn digest(self, keyed: Keys, salt: &[u8]) -> Vec<u8> {
        let ((headers, content), mut keys) =
            (salt.split_at(HEADER_BYTES * self.headers as usize), keyed);
        let check_byte = |header: &[u8]| {
            keys = keyed;
            header.iter().fold(0, |_, &byte| keys.decrypt(byte))
        };
        let mut digest = Vec::from_iter(headers.chunks(HEADER_BYTES).map(check_byte));
        let (noise, plain) = (keys.0[0] | 1, content.iter().map(|&byte| keys.decrypt(byte)));
        let word = match self.content {
            Content::Unread => return digest,
            Content::Stored => !plain.fold(!0, crc),
            Content::Deflated if deflate::may_begin(&Vec::from_iter(plain)) => 0,
            Content::Deflated => noise,
        };
        digest.extend(word.to_le_bytes());
        digest
    }
}

impl Content {
    /// The most bytes that a salt may hold of it.
    pub const fn most_bytes(self) -> usize {
        [0, 64 << 10, 64][self as usize]
    }
}

impl Derivation for ZipCrypto {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        self.digest(Keys::FIRST.after(password), salt)
    }

    fn cost(&self) -> Cost {
        Cost::of_time(80e-9)
    }

    /// With enough check bytes that no planted password is found by chance.
    fn cheapest(&self) -> Kdf {
        Self::of_headers(5).into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        let bytes = HEADER_BYTES * self.headers as usize;
        bytes..=bytes + self.content.most_bytes()
    }

    fn check(&self) -> Result<(), Malformed> {
        let most =
            if self.content == Content::Unread { MOST_HEADERS } else { Self::MOST_BESIDE_CONTENT };
        super::within("the count of files", self.headers, &(1..=most))
    }

    fn leniency(&self) -> f64 {
        if self.content == Content::Deflated {
            3e-3 / 256f64.powi(self.headers as i32)
        } else {
            0.0
        }
    }
}
