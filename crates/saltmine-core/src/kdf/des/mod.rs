//! The schemes that encrypt a fixed block with DES, keyed by the password.

pub mod plain;
pub mod tables;
pub mod tripcode;

use crate::{Cost, Derivation, Kdf, Malformed};
use des::cipher::{BlockCipherEncrypt, KeyInit};
use std::ops::RangeInclusive;

/// How often crypt encrypts.
pub const ENCRYPTIONS: u32 = 25;
/// The bytes of a password that each half of LM takes.
pub const LM_HALF: usize = 7;
/// What LM encrypts.
pub const LM_PLAINTEXT: [u8; 8] = *b"KGS!@#$%";
/// The most digests that bigcrypt strings together.
pub const MOST_SEGMENTS: usize = 16;

/// A use of DES. Its salt changes the cipher itself, and so is part of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Des {
    /// crypt's: the first 8 bytes, under a salt of 12 bits.
    Crypt(u32),
    /// bigcrypt's: that again for each further 8 bytes, salted by the digest before.
    Big(u32),
    /// crypt16's: fewer encryptions for the first 8 bytes, and fewer still for the next 8.
    Sixteen(u32),
    /// BSDi's, into whose key the whole password is folded.
    Extended {
        /// How many encryptions there are.
        rounds: u32,
        /// 24 bits.
        salt: u32,
    },
    /// crypt's, with a salt from the password and the digest's first 6 bits cleared.
    Tripcode,
    /// LAN Manager's two halves, each keyed by seven upper-cased bytes.
    Lm,
    /// One of those. A search tries both halves of a guess on it.
    LmHalf,
}

/// BSDi's key, where `encrypt` gives a key encrypted under itself.
pub fn fold(password: &[u8], encrypt: impl Fn(u64) -> u64) -> u64 {
    password.chunks(8).map(plain::key_of).reduce(|key, next| encrypt(key) ^ next).unwrap_or(0)
}

/// bigcrypt's salt after a `digest`, which is that one's first two characters.
pub fn salt_after(digest: &[u8]) -> u32 {
    let bits = u32::from(u16::from_be_bytes([digest[0], digest[1]]));
    bits >> 10 | (bits >> 4 & 63) << 6
}

fn crypt(password: &[u8], salt: u32) -> u64 {
    plain::encrypt(plain::key_of(password), 0, salt, ENCRYPTIONS)
}

fn lm_half(half: &[u8]) -> u64 {
    let upper = &half[..half.len().min(LM_HALF)].to_ascii_uppercase();
    let bits = u64::from_be_bytes(std::array::from_fn(|i| upper.get(i).copied().unwrap_or(0)));
    let key: [u8; 8] = std::array::from_fn(|i| (bits >> (56 - 7 * i)) as u8);
    let mut block = LM_PLAINTEXT.into();
    des::Des::new(&key.into()).encrypt_block(&mut block);
    u64::from_be_bytes(block.into())
}

impl Des {
    /// Its salt, and zero if it has none of its own.
    #[inline]
    pub fn salt(self) -> u32 {
        match self {
            Self::Crypt(salt)
            | Self::Big(salt)
            | Self::Sixteen(salt)
            | Self::Extended { salt, .. } => salt,
            Self::Tripcode | Self::Lm | Self::LmHalf => 0,
        }
    }

    /// The encryptions for one block of the digest.
    pub fn encryptions(self) -> u32 {
        match self {
            Self::Crypt(_) | Self::Big(_) | Self::Tripcode => ENCRYPTIONS,
            Self::Sixteen(_) => 20,
            Self::Extended { rounds, .. } => rounds,
            Self::Lm | Self::LmHalf => 1,
        }
    }

    /// The same under another `salt`, if it takes one.
    pub fn with_salt(self, salt: u32) -> Self {
        match self {
            Self::Crypt(_) => Self::Crypt(salt),
            Self::Big(_) => Self::Big(salt),
            Self::Sixteen(_) => Self::Sixteen(salt),
            Self::Extended { rounds, .. } => Self::Extended { rounds, salt },
            unsalted => unsalted,
        }
    }
}

impl Derivation for Des {
    fn derive(&self, password: &[u8], _: &[u8]) -> Vec<u8> {
        let blocks = match *self {
            Self::Crypt(salt) => vec![crypt(password, salt)],
            Self::Big(salt) => {
                let mut blocks = vec![crypt(password, salt)];
                for (last, segment) in password.chunks(8).take(MOST_SEGMENTS).skip(1).enumerate() {
                    blocks.push(crypt(segment, salt_after(&blocks[last].to_be_bytes())));
                }
                blocks
            }
            Self::Sixteen(salt) => {
                let halves =
                    [(password, self.encryptions()), (password.get(8..).unwrap_or_default(), 5)];
                halves
                    .map(|(half, times)| plain::encrypt(plain::key_of(half), 0, salt, times))
                    .into()
            }
            Self::Extended { rounds, salt } => {
                let key = fold(password, |key| plain::encrypt(key, key, 0, 1));
                vec![plain::encrypt(key, 0, salt, rounds)]
            }
            Self::Tripcode => {
                let key = tripcode::in_shift_jis(password);
                vec![crypt(&key, tripcode::salt_of(&key)) << 6 >> 6]
            }
            Self::Lm => {
                vec![lm_half(password), lm_half(password.get(LM_HALF..).unwrap_or_default())]
            }
            Self::LmHalf => vec![lm_half(password)],
        };
        blocks.into_iter().flat_map(u64::to_be_bytes).collect()
    }

    fn cost(&self) -> Cost {
        Cost::of_time(match self {
            Self::Lm | Self::LmHalf => 0.2e-6,
            _ => 0.12e-6 * f64::from(self.encryptions()),
        })
    }

    fn cheapest(&self) -> Kdf {
        let least = if let Self::Extended { .. } = self {
            Self::Extended { rounds: 3, salt: 0 }
        } else {
            *self
        };
        // A planted password should meet several rounds, and a salt that swaps some bits.
        least.with_salt(0xa5a).into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=0
    }

    fn check(&self) -> Result<(), Malformed> {
        let salt_bits = if let Self::Extended { .. } = self { 24 } else { 12 };
        let is_sound = self.salt() >> salt_bits == 0 && (1..1 << 24).contains(&self.encryptions());
        is_sound.then_some(()).ok_or(Malformed::Rule("its salt or its count is out of range"))
    }

    fn describe(&self) -> String {
        if let Self::Extended { rounds, .. } = self {
            format!("rounds={rounds}")
        } else {
            String::new()
        }
    }

    fn significant_bytes(&self) -> Option<usize> {
        match self {
            Self::Crypt(_) => Some(8),
            Self::Big(_) => Some(8 * MOST_SEGMENTS),
            Self::Sixteen(_) => Some(16),
            Self::Lm => Some(2 * LM_HALF),
            Self::LmHalf => Some(LM_HALF),
            Self::Extended { .. } | Self::Tripcode => None,
        }
    }

    fn ignores_case(&self) -> bool {
        matches!(self, Self::Lm | Self::LmHalf)
    }

    fn is_fast(&self) -> bool {
        matches!(self, Self::Crypt(_) | Self::Tripcode | Self::LmHalf)
    }

    fn is_keyed_by_a_part(&self) -> bool {
        matches!(self, Self::Big(_) | Self::Sixteen(_) | Self::Lm)
    }
}
