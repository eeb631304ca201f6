//! Key derivations: the work that turns a password into a digest, as typed values. Each comes with
//! its *reference*, the plainest correct code, which confirms hits and which every kernel must match.

pub mod aes_kdf;
pub mod argon2;
pub mod bcrypt;
pub mod bcrypt_pbkdf;
pub mod crypt;
pub mod custom;
pub mod des;
pub mod digest;
pub mod expression;
pub mod finalist;
pub mod first_block;
mod function;
pub mod long_hash;
pub mod oracle10;
pub mod pbkdf2;
pub mod pdf6;
pub mod prehashed;
pub mod rc4_check;
pub mod rehash;
pub mod smix;
pub mod stripes;
pub mod sunmd5;
pub mod zipcrypto;

use crate::{Cost, Locked, Malformed};
use std::ops::{Deref, RangeInclusive};
use std::sync::Arc;

/// What each kind of [`Kdf`] tells of itself.
pub trait Derivation {
    /// The digest, by the reference. Costs and salt must be [sound](Setting::check).
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8>;

    /// What one guess takes.
    fn cost(&self) -> Cost;

    /// The same work at a low, fixed cost. Those that agree in this are a *family*, and share kernels.
    fn cheapest(&self) -> Kdf;

    /// How many bytes its salt may have.
    fn salt_lengths(&self) -> RangeInclusive<usize>;

    /// Refuses costs that cannot be computed.
    fn check(&self) -> Result<(), Malformed> {
        Ok(())
    }

    /// Its costs, for people. Empty if they are fixed.
    fn describe(&self) -> String {
        String::new()
    }

    /// The same with its second cost, which adds time and no memory, at `step` from its least sound
    /// value. There is none past the last step, or if administrators can set only one cost.
    fn with_time_cost(&self, _step: u32) -> Option<Kdf> {
        None
    }

    /// How many bytes of a password count, if not all.
    fn significant_bytes(&self) -> Option<usize> {
        None
    }

    /// Whether small letters count as capitals.
    fn ignores_case(&self) -> bool {
        false
    }

    /// Whether it outruns the host's spelling of guesses. Its searches then take
    /// [formulas](crate::Formula), and larger batches.
    fn is_fast(&self) -> bool {
        false
    }

    /// Whether the [key](crate::key_of) of its digest follows from a part of the password, so that
    /// any number of wrong guesses may be hits.
    fn is_keyed_by_a_part(&self) -> bool {
        false
    }

    /// The share of wrong guesses that give the right digest, where that only says that something looks sound.
    fn leniency(&self) -> f64 {
        0.0
    }
}

macro_rules! kdfs {
    ($($module:ident::$kind:ident),+) => {
        /// A description of the work. Targets whose settings are equal are hashed once.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kdf {
            $(#[doc = concat!("See [`", stringify!($module), "`].")] $kind($module::$kind),)+
        }

        impl Deref for Kdf {
            type Target = dyn Derivation;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$kind(work) => work,)+
                }
            }
        }

        $(impl From<$module::$kind> for Kdf {
            fn from(work: $module::$kind) -> Self {
                Self::$kind(work)
            }
        }

        impl $module::$kind {
            /// What `kdf` holds, which must be of this kind.
            #[inline]
            pub fn of(kdf: Kdf) -> Self {
                let Kdf::$kind(work) = kdf else { panic!("{kdf:?} is no {}", stringify!($kind)) };
                work
            }
        })+
    };
}

kdfs!(
    digest::Digest,
    des::Des,
    crypt::Crypt,
    bcrypt::Bcrypt,
    smix::Smix,
    argon2::Argon2,
    pbkdf2::Pbkdf2,
    finalist::Finalist,
    zipcrypto::ZipCrypto,
    expression::Expression,
    oracle10::Oracle10,
    prehashed::Prehashed,
    sunmd5::SunMd5,
    rehash::Rehash,
    long_hash::LongHash,
    aes_kdf::AesKdf,
    bcrypt_pbkdf::BcryptPbkdf,
    stripes::Stripes,
    pdf6::Pdf6,
    rc4_check::Rc4Check,
    first_block::FirstBlock,
    custom::Custom
);

/// Everything besides the password that goes into a digest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Setting {
    /// The work.
    pub kdf: Kdf,
    /// The salt, as that takes it.
    pub salt: Vec<u8>,
    /// The file that the work gives a key for. The digest then only says whether that opens it.
    pub lock: Option<Arc<Locked>>,
}

impl Setting {
    /// One that has yet to be [checked](Self::check).
    pub fn new(kdf: impl Into<Kdf>, salt: impl Into<Vec<u8>>) -> Self {
        Self { kdf: kdf.into(), salt: salt.into(), lock: None }
    }

    /// Refuses what cannot be computed. Whether it costs too much is for the caller to judge.
    pub fn check(&self) -> Result<(), Malformed> {
        self.kdf.check()?;
        self.further().try_for_each(Self::check)?;
        match (self.salt.len(), self.kdf.salt_lengths().into_inner()) {
            (found, (least, _)) if found < least => {
                Err(Malformed::TooShort { field: "salt", least })
            }
            (found, (_, most)) if found > most => Err(Malformed::TooLong { field: "salt", most }),
            _ => Ok(()),
        }
    }

    /// The digest of `password`, by the reference.
    pub fn derive(&self, password: &[u8]) -> Vec<u8> {
        match &self.lock {
            Some(locked) => locked.digest(password, &locked.keys(password, self)).into(),
            None => self.kdf.derive(password, &self.salt),
        }
    }

    /// The derivations that its lock needs after its own.
    pub fn further(&self) -> impl Iterator<Item = &Self> {
        self.lock.iter().flat_map(|locked| &locked.further).map(|salt| &salt.setting)
    }

    /// What one guess takes, with those.
    pub fn cost(&self) -> Cost {
        self.further().map(|setting| setting.kdf.cost()).fold(self.kdf.cost(), |all, one| Cost {
            seconds: all.seconds + one.seconds,
            memory: all.memory.max(one.memory),
        })
    }

    /// Every digest that some system writes for `password` under this setting, the usual one first.
    pub fn digests(&self, password: &[u8]) -> impl Iterator<Item = Vec<u8>> {
        let twin = if let Kdf::Digest(digest) = self.kdf { digest.twin() } else { None };
        let of_twin = twin.map(|twin| twin.derive(password, &self.salt));
        [self.derive(password)].into_iter().chain(of_twin)
    }
}

fn within(cost: &'static str, value: u32, range: &RangeInclusive<u32>) -> Result<(), Malformed> {
    let (least, most) = (*range.start(), *range.end());
    range.contains(&value).then_some(()).ok_or(Malformed::OutOfRange { cost, least, most })
}
