//! md5crypt, sha-crypt and phpass, which hash the last digest again with the password in each round.

use crate::{Cost, Derivation, Kdf, Malformed};
use md5::{Digest, Md5};
use sha2::{Sha256, Sha512};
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
    /// AIX's copy of `$1$`, which hashes no prefix.
    Aix,
    /// MySQL's copy of `$5$`, with a longer salt.
    MySql,
    /// Drupal's copy of phpass, with SHA-512, of which it keeps 258 bits.
    Drupal,
}

impl Kind {
    /// The bytes of salt that it takes at most.
    pub const fn longest_salt(self) -> usize {
        match self {
            Self::Sha256 | Self::Sha512 => 16,
            Self::MySql => 20,
            _ => 8,
        }
    }

    /// What md5crypt hashes of its own prefix.
    pub const fn md5_prefix(self) -> &'static [u8] {
        match self {
            Self::Apr1 => b"$apr1$",
            Self::Aix => b"",
            _ => b"$1$",
        }
    }

    /// Whether each round hashes just the last digest and the password.
    pub const fn has_even_rounds(self) -> bool {
        matches!(self, Self::Phpass | Self::Drupal)
    }

    fn rounds(self) -> RangeInclusive<u32> {
        match self {
            Self::Md5 | Self::Apr1 | Self::Aix => MD5_ROUNDS..=MD5_ROUNDS,
            Self::Sha256 | Self::Sha512 | Self::MySql => SHA_ROUNDS,
            Self::Phpass | Self::Drupal => 1 << 7..=1 << 30,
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

fn md5crypt(password: &[u8], prefix: &[u8], salt: &[u8]) -> Vec<u8> {
    let alternate = Md5::digest([password, salt, password].concat());
    let mut message = [password, prefix, salt].concat();
    message.extend(alternate.iter().cycle().take(password.len()));
    let mut bits = password.len();
    while bits > 0 {
        message.push(if bits & 1 == 1 { 0 } else { password[0] });
        bits >>= 1;
    }
    mixed_rounds::<Md5>(&message, password, salt, MD5_ROUNDS)
}

/// RustCrypto's would cut the salt.
fn mysql(password: &[u8], salt: &[u8], rounds: u32) -> Vec<u8> {
    let cycled = |digest: &[u8], like: &[u8]| {
        Vec::from_iter(digest.iter().copied().cycle().take(like.len()))
    };
    let alternate = Sha256::digest([password, salt, password].concat());
    let mut message = [password, salt, &cycled(&alternate, password)].concat();
    let mut bits = password.len();
    while bits > 0 {
        message.extend(if bits & 1 == 1 { &alternate[..] } else { password });
        bits >>= 1;
    }
    let repeats = 16 + usize::from(Sha256::digest(&message)[0]);
    let sequence = |text: &[u8], times: usize| cycled(&Sha256::digest(text.repeat(times)), text);
    mixed_rounds::<Sha256>(
        &message,
        &sequence(password, password.len()),
        &sequence(salt, repeats),
        rounds,
    )
}

fn even_rounds<D: Digest>(password: &[u8], salt: &[u8], rounds: u32) -> Vec<u8> {
    let after = |first: &[u8]| D::new_with_prefix(first).chain_update(password).finalize();
    (0..rounds).fold(after(salt), |digest, _| after(&digest)).to_vec()
}

fn mixed_rounds<D: Digest>(message: &[u8], password: &[u8], salt: &[u8], rounds: u32) -> Vec<u8> {
    let mut digest = D::digest(message);
    for round in 0..rounds {
        let (first, last) =
            if round % 2 == 1 { (password, &digest[..]) } else { (&digest[..], password) };
        let mut hasher = D::new_with_prefix(first);
        if round % 3 != 0 {
            hasher.update(salt);
        }
        if round % 7 != 0 {
            hasher.update(password);
        }
        digest = hasher.chain_update(last).finalize();
    }
    digest.to_vec()
}

impl Derivation for Crypt {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let rounds = || sha_crypt::Params::new(self.rounds).expect("checked rounds");
        match self.kind {
            Kind::Md5 | Kind::Apr1 | Kind::Aix => md5crypt(password, self.kind.md5_prefix(), salt),
            Kind::Sha256 => sha_crypt::sha256_crypt(password, salt, rounds()).into(),
            Kind::Sha512 => sha_crypt::sha512_crypt(password, salt, rounds()).into(),
            Kind::MySql => mysql(password, salt, self.rounds),
            Kind::Phpass => even_rounds::<Md5>(password, salt, self.rounds),
            Kind::Drupal => {
                let digest = even_rounds::<Sha512>(password, salt, self.rounds);
                [&digest[..32], &[digest[32] & 3]].concat()
            }
        }
    }

    fn cost(&self) -> Cost {
        let round_seconds = match self.kind {
            Kind::Md5 | Kind::Apr1 | Kind::Aix => 120e-9,
            Kind::Sha256 | Kind::MySql | Kind::Phpass => 100e-9,
            Kind::Sha512 | Kind::Drupal => 300e-9,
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
            Kind::Md5 | Kind::Apr1 | Kind::Aix => String::new(),
            _ => format!("{} rounds", self.rounds),
        }
    }
}
