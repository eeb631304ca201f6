//! A recovered password, and the forms in which it is stored.

use super::HashId;
use super::seal::Key;
use saltmine_formats::Hash;
use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, Zeroizing};

const UNSEALABLE: &str = "recovered by an earlier run, whose record is damaged";

/// A password, and how it was found. It is wiped from memory when dropped.
#[derive(Clone, PartialEq, Eq)]
pub struct Recovery {
    /// The password, cut to the bytes that its scheme counts.
    pub password: Vec<u8>,
    /// Why it is weak, as the attack that found it put it.
    pub reason: String,
    /// Its rank in that attack's order, counted from 1. Zero if it is not known.
    pub guesses: u64,
}

impl Recovery {
    /// `guesses` rounded down to its first digit, and to 1 below ten. The order is public, so the
    /// exact number would give the password away.
    pub fn rounded(guesses: u64) -> u64 {
        match guesses.checked_ilog10() {
            None | Some(0) => guesses.min(1),
            Some(zeros) => guesses - guesses % 10u64.pow(zeros),
        }
    }

    /// The same find, of another `password`.
    pub(crate) fn of(&self, password: Vec<u8>) -> Self {
        Self { password, reason: self.reason.clone(), guesses: self.guesses }
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.password.zeroize();
    }
}

/// Leaves the password out, so that it cannot reach a log.
impl std::fmt::Debug for Recovery {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Recovery({})", self.reason)
    }
}

/// How much a store keeps of a recovery, the least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keeping {
    /// That the hash is weak, and why.
    Verdicts,
    /// The password too, under a key that only the hash gives.
    #[default]
    Sealed,
    /// The hash and its password, as they are.
    Readable,
}

/// What is known of a weak hash without its password.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weakness {
    /// Why it is weak.
    pub reason: String,
    /// About how many guesses it took.
    pub guesses: u64,
}

/// A recovery, of which perhaps only the verdict was kept.
#[derive(Clone)]
pub enum Record {
    Whole(Recovery),
    Verdict(Weakness),
}

impl Record {
    pub fn recovery(self) -> Option<Recovery> {
        match self {
            Self::Whole(recovery) => Some(recovery),
            Self::Verdict(_) => None,
        }
    }
}

/// A recovery as it rests in a store, or in a shard's file.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    pub id: HashId,
    pub password: Option<Vec<u8>>,
    pub reason: String,
    pub guesses: u64,
    /// In place of those three, unless it is empty: the guesses in 8 bytes, the reason, and a zero
    /// before any password.
    #[serde(default, with = "hex")]
    pub sealed: Vec<u8>,
}

impl Drop for Stored {
    fn drop(&mut self) {
        self.password.zeroize();
    }
}

impl Stored {
    pub fn new(hash: &Hash, recovery: &Recovery, keeping: Keeping) -> Self {
        let (id, Recovery { password, reason, guesses }) = (HashId::of(hash), recovery);
        let secret = match keeping {
            Keeping::Readable => {
                let (password, reason) = (Some(password.clone()), reason.clone());
                return Self { id, password, reason, guesses: *guesses, sealed: Vec::new() };
            }
            Keeping::Sealed => {
                [&guesses.to_le_bytes()[..], reason.as_bytes(), &[0], password].concat()
            }
            Keeping::Verdicts => {
                [&Recovery::rounded(*guesses).to_le_bytes(), reason.as_bytes()].concat()
            }
        };
        let sealed = Key::of(hash).seal(&Zeroizing::new(secret));
        Self { id, password: None, reason: String::new(), guesses: 0, sealed }
    }

    /// What it says of its `hash`.
    pub fn open(&self, hash: &Hash) -> Record {
        let record = |password: Option<&[u8]>, reason: String, guesses: u64| match password {
            Some(password) => {
                Record::Whole(Recovery { password: password.into(), reason, guesses })
            }
            None => Record::Verdict(Weakness { reason, guesses }),
        };
        if self.sealed.is_empty() {
            return record(self.password.as_deref(), self.reason.clone(), self.guesses);
        }
        let secret = Key::of(hash).open(&self.sealed);
        let Some((guesses, rest)) = secret.as_ref().and_then(|secret| secret.split_first_chunk())
        else {
            return record(None, UNSEALABLE.into(), 0);
        };
        let mut parts = rest.splitn(2, |&byte| byte == 0);
        let reason = String::from_utf8_lossy(parts.next().unwrap_or_default()).into();
        record(parts.next(), reason, u64::from_le_bytes(*guesses))
    }
}
