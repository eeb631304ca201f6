//! A command line as it is kept for resuming and merging. Hints, words and masks in it may be sealed.

use super::seal::Envelope;
use crate::{Account, Accounts};
use saltmine_candidates::Fingerprint;
use saltmine_system::files::os_string;
use std::ffi::{OsStr, OsString};
use zeroize::Zeroizing;

/// The arguments of a run, and the fingerprint of its guesses.
#[derive(Clone, Debug)]
pub struct CommandLine {
    /// The arguments. If it is sealed, placeholders stand for their secrets.
    pub arguments: Vec<OsString>,
    /// The fingerprint, unless it is sealed or the guesses come from a pipe.
    pub fingerprint: Option<Fingerprint>,
    pub(crate) sealed: Option<Envelope>,
}

pub(super) fn joined(arguments: &[OsString]) -> Vec<u8> {
    arguments.join(OsStr::new("\0")).into_encoded_bytes()
}

pub(super) fn split(joined: &[u8]) -> Vec<OsString> {
    joined.split(|&byte| byte == 0).map(|bytes| os_string(bytes.into())).collect()
}

impl CommandLine {
    /// One that is kept as it is.
    pub fn new(arguments: Vec<OsString>, fingerprint: Option<Fingerprint>) -> Self {
        Self { arguments, fingerprint, sealed: None }
    }

    /// The same under the hashes of `accounts`, with just `public` to be read without them.
    pub fn sealed(&self, public: Vec<OsString>, accounts: &Accounts) -> Self {
        let fingerprint = self.fingerprint.unwrap_or_default().0.to_le_bytes();
        let secret = Zeroizing::new([&fingerprint[..], &joined(&self.arguments)].concat());
        let mut places = Vec::from_iter(accounts.list.iter().filter_map(Account::target));
        places.sort_unstable();
        places.dedup();
        let envelope = Envelope::new(&secret, places.iter().map(|&place| &accounts.hashes[place]));
        Self { arguments: public, fingerprint: None, sealed: Some(envelope) }
    }

    /// Whether some of it can be read only with its files.
    pub fn is_sealed(&self) -> bool {
        self.sealed.is_some()
    }

    /// All of it, unless it is sealed and too few of its hashes are left in `accounts`.
    pub fn opened(&self, accounts: &Accounts) -> Option<Self> {
        let Some(envelope) = &self.sealed else { return Some(self.clone()) };
        let secret = envelope.open(accounts, 0..accounts.hashes.len())?;
        let (fingerprint, arguments) = secret.split_first_chunk()?;
        let fingerprint = Some(Fingerprint(u64::from_le_bytes(*fingerprint)));
        Some(Self::new(split(arguments), fingerprint.filter(|known| known.0 != 0)))
    }
}
