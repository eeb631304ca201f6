//! Password hash schemes.
//!
//! A [`Scheme`] reads and writes its own text, computes one hash plainly
//! ([`reference`](Scheme::reference)), and offers a fast [`Searcher`](search::Searcher) for each
//! kind of device. [`Hash::parse`] finds the scheme that a stored hash belongs to.
//!
//! ```
//! use saltmine_schemes::Hash;
//!
//! let (hash, _warning) = Hash::parse("$1$$I2o9Z7NcvQAKp7wyCTlia0")?;
//! assert_eq!(hash.scheme.about().name, "md5crypt");
//! assert!(hash.matches(b"password"));
//! # Ok::<(), saltmine_schemes::Unreadable>(())
//! ```

mod aliases;
mod argon2;
mod battcrypt;
mod bcrypt;
mod bigcrypt;
mod bitslice;
mod bsdicrypt;
mod catena;
mod crypt_loop;
mod derive;
mod descrypt;
mod finalist;
mod hash;
mod lm;
mod lyra2;
mod makwa;
mod md5crypt;
mod parallel;
mod pbkdf2;
mod phpass;
mod pomelo;
mod primitives;
mod pufferfish;
mod rar5;
mod raw;
mod scheme;
mod scram;
mod scrypt;
pub mod search;
mod shacrypt;
mod smix;
mod text;
mod tripcode;
mod unsupported;
mod yescrypt;

pub use aliases::aliases;
pub use hash::{Hash, Unreadable};
pub use scheme::{About, Advice, Cost, CostScale, Reading, Scheme, Setting};

use finalist::Finalist;

/// The longest password that is tried, in bytes. libxcrypt accepts 511.
pub const MAX_PASSWORD: usize = 512;

/// Every scheme. Tests, benchmarks and the command line all take them from here.
// Unit tests get none, or they would spend minutes building all the SIMD code a second time.
pub static SCHEMES: &[&dyn Scheme] = if cfg!(test) { &[] } else { ALL };

const ALL: &[&dyn Scheme] = &[
    &descrypt::DesCrypt,
    &md5crypt::MD5CRYPT,
    &md5crypt::APR1,
    &shacrypt::SHA256CRYPT,
    &shacrypt::SHA512CRYPT,
    &bcrypt::Bcrypt,
    &yescrypt::YESCRYPT,
    &yescrypt::GOST_YESCRYPT,
    &scrypt::Scrypt,
    &argon2::ARGON2D,
    &argon2::ARGON2I,
    &argon2::ARGON2ID,
    &rar5::Rar5,
    &pbkdf2::PBKDF2_SHA1,
    &pbkdf2::PBKDF2_SHA256,
    &pbkdf2::PBKDF2_SHA512,
    &scram::Scram,
    &phpass::Phpass,
    &bcrypt::BcryptSha256,
    &raw::NT,
    &lm::LM,
    &lm::LM_HALF,
    &raw::MD5,
    &raw::SHA1,
    &raw::SHA256,
    &raw::SHA512,
    &raw::SSHA,
    &raw::SSHA256,
    &raw::SSHA512,
    &bigcrypt::BigCrypt,
    &bsdicrypt::BsdiCrypt,
    &tripcode::Tripcode,
    &Finalist::<pomelo::Pomelo>::SCHEME,
    &Finalist::<lyra2::Lyra2<false>>::SCHEME,
    &Finalist::<lyra2::Lyra2<true>>::SCHEME,
    &Finalist::<battcrypt::Battcrypt>::SCHEME,
    &Finalist::<catena::Catena<false>>::SCHEME,
    &Finalist::<catena::Catena<true>>::SCHEME,
    &Finalist::<makwa::Makwa>::SCHEME,
    &Finalist::<parallel::Parallel>::SCHEME,
    &Finalist::<pufferfish::Pufferfish>::SCHEME,
];

/// The scheme with this name, or with this one of its [`aliases`].
pub fn named(name: &str) -> Option<&'static dyn Scheme> {
    let is_it = |known: &str| known.eq_ignore_ascii_case(name);
    // Readers ask by name for each line, and the aliases take far longer to go through.
    let by_name = SCHEMES.iter().find(|scheme| is_it(scheme.about().name));
    by_name.or_else(|| SCHEMES.iter().find(|scheme| aliases(**scheme).any(is_it))).copied()
}
