//! Secrets under keys that are derived from the audited hashes. The store holds no such hash, so
//! only who has the files can open them.

use super::HashId;
use super::id::digest_of;
use crate::Accounts;
use chacha20poly1305::aead::{Aead, AeadInOut, KeyInit};
use chacha20poly1305::{ChaCha20Poly1305, Nonce, Tag};
use foldhash::HashMap;
use saltmine_candidates::Fingerprint;
use saltmine_formats::Hash;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::cell::Cell;
use zeroize::Zeroizing;

const NONCE_BYTES: usize = 12;
/// Secrets are padded to a multiple of this, which hides a password's length.
const PADDING: usize = 128;
/// How many ways there are to open an envelope, at most.
const MOST_LOCKS: usize = 64;
/// How many hashes without a salt one way needs, since each may be guessed.
const UNSALTED_TO_A_LOCK: usize = 8;

/// Bytes that are wiped from memory when dropped.
pub type Secret = Zeroizing<Vec<u8>>;

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has randomness");
    bytes
}

#[derive(Clone)]
pub struct Key(Zeroizing<[u8; 32]>);

impl Key {
    /// The key of `hash`. Its [`HashId`] tells nothing of it.
    pub fn of(hash: &Hash) -> Self {
        Self(digest_of(b"saltmine seal", hash).into())
    }

    fn of_all<'a>(hashes: impl IntoIterator<Item = &'a Hash>) -> Self {
        let and = |all: Sha256, hash| all.chain_update(*Self::of(hash).0);
        let all = hashes.into_iter().fold(Sha256::new_with_prefix("saltmine envelope"), and);
        Self(Zeroizing::new(all.finalize().into()))
    }

    fn cipher(&self) -> ChaCha20Poly1305 {
        ChaCha20Poly1305::new((&*self.0).into())
    }

    pub fn seal(&self, secret: &[u8]) -> Vec<u8> {
        let (nonce, padded) =
            (random::<NONCE_BYTES>(), (secret.len() + 1).next_multiple_of(PADDING));
        let mut sealed = Vec::with_capacity(NONCE_BYTES + padded + size_of::<Tag>());
        [&nonce[..], secret, &[0x80]].into_iter().for_each(|part| sealed.extend_from_slice(part));
        sealed.resize(NONCE_BYTES + padded, 0);
        let body = (&mut sealed[NONCE_BYTES..]).into();
        let tag = self.cipher().encrypt_inout_detached(&Nonce::from(nonce), &[], body);
        sealed.extend(tag.expect("no secret has 256 GiB"));
        sealed
    }

    /// There is nothing if it is another key's, or damaged.
    pub fn open(&self, sealed: &[u8]) -> Option<Secret> {
        let (nonce, sealed) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        let mut secret = Zeroizing::new(self.cipher().decrypt(&Nonce::from(*nonce), sealed).ok()?);
        let length = secret.iter().rposition(|&byte| byte != 0)?;
        secret.truncate(length);
        Some(secret)
    }

    /// `fingerprint`, such that a guess at what it stands for cannot be checked without this key.
    pub fn blind(&self, fingerprint: Fingerprint) -> Fingerprint {
        let digest =
            Sha256::new_with_prefix(*self.0).chain_update(fingerprint.0.to_le_bytes()).finalize();
        Fingerprint(u64::from_le_bytes(std::array::from_fn(|i| digest[i])))
    }
}

/// Blinds fingerprints under a key, if it has one. Most come many times.
#[derive(Clone)]
pub struct Blinder {
    key: Option<Key>,
    recent: [Cell<(Fingerprint, Fingerprint)>; 64],
}

impl Blinder {
    pub fn new(key: Option<Secret>) -> Self {
        let key = key.and_then(|key| Some(Key(<[u8; 32]>::try_from(&key[..]).ok()?.into())));
        Self { key, recent: std::array::from_fn(|_| Cell::default()) }
    }

    /// One with a new key, and that in an envelope under `hashes`.
    pub fn sealed_under<'a>(hashes: impl Iterator<Item = &'a Hash> + Clone) -> (Self, Envelope) {
        let key = Secret::new(random::<32>().into());
        let envelope = Envelope::new(&key, hashes);
        (Self::new(Some(key)), envelope)
    }

    /// Zero stands for nothing, and stays.
    pub fn blind(&self, fingerprint: Fingerprint) -> Fingerprint {
        let Some(key) = self.key.as_ref().filter(|_| fingerprint.0 != 0) else {
            return fingerprint;
        };
        let recent = &self.recent[fingerprint.0 as usize % self.recent.len()];
        if recent.get().0 != fingerprint {
            recent.set((fingerprint, key.blind(fingerprint)));
        }
        recent.get().1
    }

    /// Whether what is `stored` is `fingerprint`, blinded or not.
    pub fn is(&self, stored: Fingerprint, fingerprint: Fingerprint) -> bool {
        stored == fingerprint || stored == self.blind(fingerprint)
    }
}

/// A secret that the hashes of some files open, even after many of those have changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Envelope {
    locks: Vec<Lock>,
    #[serde(with = "hex")]
    body: Vec<u8>,
}

/// An envelope's key, sealed under some hashes together.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Lock {
    ids: Vec<HashId>,
    #[serde(with = "hex")]
    key: Vec<u8>,
}

/// A thief has no salt, and so cannot even guess a hash that has one.
fn is_salted(hash: &Hash) -> bool {
    hash.setting.salt.len() >= 4
}

impl Envelope {
    /// `secret` under `hashes`, of which the first are the least likely to be guessed.
    pub fn new<'a>(secret: &[u8], hashes: impl Iterator<Item = &'a Hash> + Clone) -> Self {
        let chosen = Self::chosen(hashes);
        let together = match chosen.first() {
            Some(hash) if is_salted(hash) => 1,
            _ => (chosen.len() / 2).clamp(1, UNSALTED_TO_A_LOCK),
        };
        Self::under(secret, chosen.chunks_exact(together))
    }

    /// Those of `hashes` that it would use.
    pub fn chosen<'a>(hashes: impl Iterator<Item = &'a Hash> + Clone) -> Vec<&'a Hash> {
        let salted = Vec::from_iter(hashes.clone().filter(|hash| is_salted(hash)).take(MOST_LOCKS));
        if salted.is_empty() {
            hashes.take(MOST_LOCKS * UNSALTED_TO_A_LOCK).collect()
        } else {
            salted
        }
    }

    /// One that needs no hash, for what an older store held readably.
    pub fn unlocked(secret: &[u8]) -> Self {
        Self::under(secret, [&[][..]].into_iter())
    }

    pub fn is_unlocked(&self) -> bool {
        self.locks.iter().any(|lock| lock.ids.is_empty())
    }

    fn under<'a>(secret: &[u8], sets: impl Iterator<Item = &'a [&'a Hash]>) -> Self {
        let key = Key(random().into());
        let lock = |hashes: &[&Hash]| Lock {
            ids: hashes.iter().map(|hash| HashId::of(hash)).collect(),
            key: Key::of_all(hashes.iter().copied()).seal(&*key.0),
        };
        Self { locks: sets.map(lock).collect(), body: key.seal(secret) }
    }

    /// Its secret, if enough of its hashes are at `places` of `accounts`' hashes.
    pub fn open(&self, accounts: &Accounts, places: impl Iterator<Item = usize>) -> Option<Secret> {
        let ids = self.locks.iter().flat_map(|lock| &lock.ids);
        let mut hashes: HashMap<HashId, Option<&Hash>> = ids.map(|id| (*id, None)).collect();
        for place in places {
            hashes
                .entry(accounts.ids[place])
                .and_modify(|hash| *hash = Some(&accounts.hashes[place]));
        }
        self.open_by(|id| hashes[&id])
    }

    /// The same, if `hash_of` knows enough of them.
    pub fn open_by<'a>(&self, hash_of: impl Fn(HashId) -> Option<&'a Hash>) -> Option<Secret> {
        self.locks.iter().find_map(|lock| {
            let own: Vec<&Hash> = lock.ids.iter().map(|id| hash_of(*id)).collect::<Option<_>>()?;
            let key = Key::of_all(own).open(&lock.key)?;
            Key(<[u8; 32]>::try_from(&key[..]).ok()?.into()).open(&self.body)
        })
    }

    /// The same without the locks that need a hash which `is_erased`.
    pub fn without(mut self, is_erased: impl Fn(HashId) -> bool) -> Self {
        self.locks.retain(|lock| !lock.ids.iter().copied().any(&is_erased));
        self
    }

    /// Its locks as one line of JSON, and then its body.
    pub fn to_bytes(&self) -> Vec<u8> {
        let locks = serde_json::to_vec(&self.locks).expect("they are plain data");
        [&locks[..], b"\n", &self.body].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (locks, body) = bytes.split_at(memchr::memchr(b'\n', bytes)?);
        Some(Self { locks: serde_json::from_slice(locks).ok()?, body: body[1..].into() })
    }
}
