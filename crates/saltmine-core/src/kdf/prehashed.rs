//! A slow hash of a quick one, which takes some of the salt and which the host computes.

use super::bcrypt::{Bcrypt, Variant};
use super::digest::Function;
use super::pbkdf2::{Output, Pbkdf2};
use crate::{Cost, Derivation, Kdf, Malformed, Setting};
use data_encoding::{BASE64, HEXLOWER};
use std::ops::RangeInclusive;

/// The slow hash's own salt. What follows it is for the quick one.
pub const SALT_BYTES: usize = 16;

/// Which two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Prehashed {
    /// SCRAM-SHA-1's server key at so many iterations, of MD5 over the account's name and the password.
    MongoDb(u32),
    /// bcrypt at this cost, of an HMAC that is keyed by the salt as it is written.
    Passlib(u32),
}

impl Prehashed {
    /// The slow hash.
    pub fn slow(self) -> Kdf {
        match self {
            Self::MongoDb(rounds) => {
                Pbkdf2 { function: Function::Sha1, rounds, output: Output::ScramServerKey }.into()
            }
            Self::Passlib(cost) => Bcrypt { cost, variant: Variant::Correct }.into(),
        }
    }

    /// That with its share of `salt`.
    pub fn slow_setting(self, salt: &[u8]) -> Setting {
        Setting::new(self.slow(), &salt[..SALT_BYTES])
    }

    /// What the slow hash takes in place of `password`.
    pub fn quick(self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let own = &salt[SALT_BYTES..];
        let text = match self {
            Self::MongoDb(_) => {
                HEXLOWER.encode(&Function::Md5.digest(&[own, b":mongo:", password].concat()))
            }
            Self::Passlib(_) => BASE64.encode(&Function::Sha256.hmac(own, password)),
        };
        text.into_bytes()
    }
}

impl Derivation for Prehashed {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        self.slow_setting(salt).derive(&self.quick(password, salt))
    }

    fn cost(&self) -> Cost {
        self.slow().cost()
    }

    fn cheapest(&self) -> Kdf {
        match self {
            Self::MongoDb(_) => Self::MongoDb(10).into(),
            Self::Passlib(_) => Self::Passlib(4).into(),
        }
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        SALT_BYTES..=SALT_BYTES + 1024
    }

    fn check(&self) -> Result<(), Malformed> {
        self.slow().check()
    }

    fn describe(&self) -> String {
        self.slow().describe()
    }
}
