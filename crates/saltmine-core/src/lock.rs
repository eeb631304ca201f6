//! A locked file whose key is slow to derive. A device derives each guess's key, and the host tries it.

use crate::{Salt, Setting};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::{fmt, io};

/// What a kind of file does before and after its key derivations. `keys` are their results so far,
/// end to end.
pub trait Lock: Send + Sync {
    /// What the next derivation takes as its password.
    fn input<'a>(&self, password: &'a [u8], _keys: &'a [u8]) -> Cow<'a, [u8]> {
        password.into()
    }

    /// The exact test. It meets every guess, so it must reject most from a block or two. An error
    /// is a file that can no longer be read.
    fn opens(&self, password: &[u8], keys: &[u8]) -> io::Result<bool>;

    /// A few bytes that tell it from other content under the same salt. Stores know it by these.
    fn identity(&self) -> Vec<u8>;

    /// The line that hashcat or John the Ripper takes for it, if either has one.
    fn line(&self, _setting: &Setting) -> Option<String> {
        None
    }
}

/// A [`Lock`], with the derivations that follow its setting's own.
pub struct Locked {
    /// The lock.
    pub lock: Box<dyn Lock>,
    /// Those derivations. They have no targets.
    pub further: Vec<Salt>,
    /// The lock's [identity](Lock::identity).
    pub identity: Vec<u8>,
}

impl Locked {
    /// The digest of a password that opens its lock.
    pub const OPENED: [u8; 8] = [0; 8];

    /// `lock`, which takes the keys of `further` after its setting's own.
    pub fn new(lock: impl Lock + 'static, further: Vec<Setting>) -> Arc<Self> {
        let further = further.into_iter().map(|setting| Salt::new(setting, &[[]; 0])).collect();
        Arc::new(Self { identity: lock.identity(), lock: Box::new(lock), further })
    }

    /// The keys of `password` under its `setting`, by the references.
    pub fn keys(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let all = [setting].into_iter().chain(self.further.iter().map(|salt| &salt.setting));
        all.fold(Vec::new(), |keys, Setting { kdf, salt, .. }| {
            [&keys[..], &kdf.derive(&self.lock.input(password, &keys), salt)].concat()
        })
    }

    /// Any other password's digest follows from all of its keys, so one can be planted to test a
    /// device. A file that cannot be read makes a hit, whose confirmation then says so.
    pub fn digest(&self, password: &[u8], keys: &[u8]) -> [u8; 8] {
        match self.lock.opens(password, keys) {
            Ok(false) => xxhash_rust::xxh3::xxh3_64(keys).to_le_bytes(),
            _ => Self::OPENED,
        }
    }
}

impl fmt::Debug for Locked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a lock")
    }
}

impl Ord for Locked {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity.cmp(&other.identity)
    }
}

impl PartialOrd for Locked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Locked {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for Locked {}

impl Hash for Locked {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity.hash(state);
    }
}
