//! What tells the uses of DES apart, in the form that kernels take.

use super::rounds;
use saltmine_core::kdf::des::{Des, LM_HALF, LM_PLAINTEXT, tables};

/// For each bit of the digest read as a little-endian number, the bit of the last block that the
/// final permutation puts there.
pub const DIGEST_BITS: [u8; 64] = {
    let mut bits = [0; 64];
    let mut i = 0;
    while i < 64 {
        bits[i] = rounds::inverse(tables::INITIAL_PERMUTATION)[i ^ 7] as u8;
        i += 1;
    }
    bits
};

/// Where the salt and the number of encryptions come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// One encryption, and no salt.
    Once,
    /// The setting has 12 bits of salt.
    Crypt,
    /// It has the encryptions and 24 bits of salt. A GPU folds long passwords.
    Extended,
    /// The password gives the salt, and the digest's first 6 bits are cleared.
    Tripcode,
}

impl Form {
    pub const fn salt_bits(self) -> usize {
        match self {
            Self::Once => 0,
            Self::Crypt | Self::Tripcode => 12,
            Self::Extended => 24,
        }
    }

    /// The bits of a digest's key that count.
    pub fn key_mask(self) -> u64 {
        if self == Self::Tripcode { !0xfc } else { !0 }
    }
}

/// What tells such schemes apart.
pub struct Cipher {
    pub form: Form,
    pub key_bytes: u8,
    /// The key schedule, as bits of the password read as a little-endian number.
    pub schedule: [[u8; 48]; 16],
    /// The first block after the initial permutation, its first bit lowest.
    pub first_block: u64,
}

static LM: Cipher = Cipher::new(Form::Once, LM_HALF as u8, LM_PLAINTEXT);
pub static CRYPT: Cipher = Cipher::of_crypt(Form::Crypt);
static EXTENDED: Cipher = Cipher::of_crypt(Form::Extended);
static TRIPCODE: Cipher = Cipher::of_crypt(Form::Tripcode);

impl Cipher {
    /// The one that gives the first block of the digests of `family`.
    pub fn of(family: Des) -> &'static Self {
        match family {
            Des::Crypt(_) | Des::Big(_) => &CRYPT,
            Des::Extended { .. } | Des::Sixteen(_) => &EXTENDED,
            Des::Tripcode => &TRIPCODE,
            Des::Lm | Des::LmHalf => &LM,
        }
    }

    /// crypt's: a block of zeros, and a key from the low seven bits of 8 bytes.
    const fn of_crypt(form: Form) -> Self {
        Self::new(form, 8, [0; 8])
    }

    /// The key's 56 bits come from 7 whole bytes, or from the low bits of 8.
    const fn new(form: Form, key_bytes: u8, plaintext: [u8; 8]) -> Self {
        let (mut schedule, bits_a_byte) = (tables::KEY_SCHEDULE, 56 / key_bytes);
        let mut i = 0;
        while i < 16 * 48 {
            let with_parity = schedule[i / 48][i % 48] - 1;
            let bit = with_parity - with_parity / 8;
            schedule[i / 48][i % 48] = bit / bits_a_byte * 8 + bits_a_byte - 1 - bit % bits_a_byte;
            i += 1;
        }
        let (mut first_block, mut i) = (0, 0);
        while i < 64 {
            first_block |= (u64::from_le_bytes(plaintext) >> i & 1) << DIGEST_BITS[i];
            i += 1;
        }
        Self { form, key_bytes, schedule, first_block }
    }

    /// LM cuts two keys from a guess, and puts them in upper case.
    pub fn keys_a_guess(&self) -> usize {
        if self.form == Form::Once { 2 } else { 1 }
    }
}

/// The bytes that count of a password's part that begins at `offset`, each in its place.
#[inline]
pub fn pack(part: &[u8], offset: usize) -> u64 {
    part.iter().zip(offset..8).map(|(&byte, place)| u64::from(byte) << (8 * place)).sum()
}
