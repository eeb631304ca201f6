//! md5crypt, sha-crypt and phpass, which hash the last digest again with the password in each round.

use crate::{Cost, Derivation, Kdf, Malformed};
use md5::{Digest, Md5};
use std::ops::RangeInclusive;

/// md5crypt's rounds, which no setting changes.
pub const MD5_ROUNDS: u32 = 1000;
/// Those that sha-crypt allows.
pub const SHA_ROUNDS: RangeInclusive<u32> = 1000..=999_999_999;

/// What goes into the first round, and by which function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// `$1$`.
    Md5,
    /// Apache's copy of that, which hashes another prefix.
    Apr1,
    /// `$5$`, as in Ulrich Drepper's "Unix crypt using SHA-256 and SHA-512".
    Sha256,
    /// `$6$`.
    Sha512,
    /// phpass's portable hash, whose rounds are all alike.
    Phpass,
}

impl Kind {
    /// The bytes of salt that it takes at most.
    pub const fn longest_salt(self) -> usize {
        if matches!(self, Self::Sha256 | Self::Sha512) { 16 } else { 8 }
    }

    /// What md5crypt hashes of its own prefix.
    pub const fn md5_prefix(self) -> &'static [u8] {
        if matches!(self, Self::Apr1) { b"$apr1$" } else { b"$1$" }
    }

    fn rounds(self) -> RangeInclusive<u32> {
        match self {
            Self::Md5 | Self::Apr1 => MD5_ROUNDS..=MD5_ROUNDS,
            Self::Sha256 | Self::Sha512 => SHA_ROUNDS,
            Self::Phpass => 1 << 7..=1 << 30,
        }
    }
}

/// A loop, and its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Crypt {
    /// Which loop.
    pub kind: Kind,
    /// How many rounds it has.
    pub rounds: u32,
}

fn md5crypt(password: &[u8], prefix: &[u8], salt: &[u8]) -> [u8; 16] {
    let alternate = Md5::digest([password, salt, password].concat());
    let mut message = [password, prefix, salt].concat();
    message.extend(alternate.iter().cycle().take(password.len()));
    let mut bits = password.len();
    while bits > 0 {
        message.push(if bits & 1 == 1 { 0 } else { password[0] });
        bits >>= 1;
    }

    let mut digest = Md5::digest(message);
    for round in 0..MD5_ROUNDS {
        let (first, last) =
            if round % 2 == 1 { (password, &digest[..]) } else { (&digest[..], password) };
        let mut hasher = Md5::new_with_prefix(first);
        if round % 3 != 0 {
            hasher.update(salt);
        }
        if round % 7 != 0 {
            hasher.update(password);
        }
        digest = hasher.chain_update(last).finalize();
    }
    digest.into()
}

impl Derivation for Crypt {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let rounds = || sha_crypt::Params::new(self.rounds).expect("checked rounds");
        match self.kind {
            Kind::Md5 | Kind::Apr1 => md5crypt(password, self.kind.md5_prefix(), salt).into(),
            Kind::Sha256 => sha_crypt::sha256_crypt(password, salt, rounds()).into(),
            Kind::Sha512 => sha_crypt::sha512_crypt(password, salt, rounds()).into(),
            Kind::Phpass => {
                let after =
                    |first: &[u8]| Md5::new_with_prefix(first).chain_update(password).finalize();
                (0..self.rounds).fold(after(salt), |digest, _| after(&digest)).to_vec()
            }
        }
    }

    fn cost(&self) -> Cost {
        let round_seconds = match self.kind {
            Kind::Md5 | Kind::Apr1 => 120e-9,
            Kind::Sha256 | Kind::Phpass => 100e-9,
            Kind::Sha512 => 300e-9,
        };
        Cost::of_time(f64::from(self.rounds) * round_seconds)
    }

    fn cheapest(&self) -> Kdf {
        Self { rounds: *self.kind.rounds().start(), ..*self }.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=self.kind.longest_salt()
    }

    fn check(&self) -> Result<(), Malformed> {
        super::within("the count of rounds", self.rounds, &self.kind.rounds())
    }

    fn describe(&self) -> String {
        match self.kind {
            Kind::Md5 | Kind::Apr1 => String::new(),
            _ => format!("{} rounds", self.rounds),
        }
    }
}
