//! What the store calls a hash.
//!
//! An id cannot be converted without its hash, so nothing here may ever change for a released scheme.

use saltmine_formats::kdf::des::Des;
use saltmine_formats::kdf::digest::Form;
use saltmine_formats::kdf::long_hash::LongHash;
use saltmine_formats::kdf::prehashed::Prehashed;
use saltmine_formats::kdf::rc4_check::{Document, Rc4Check};
use saltmine_formats::kdf::{pbkdf2, smix};
use saltmine_formats::{Hash, Kdf};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// What the store calls a hash: a digest of its scheme's name, costs, salt and digest, and of any content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct HashId(#[serde(with = "hex")] pub(super) [u8; 16]);

/// What tells `kdf` from the other work of its scheme, as stores spell it.
pub fn stored_costs(kdf: Kdf) -> [u32; 6] {
    let padded = |numbers: &[u32]| std::array::from_fn(|i| numbers.get(i).copied().unwrap_or(0));
    match kdf {
        Kdf::Digest(digest) => padded(&[(digest.form == Form::Widened).into()]),
        Kdf::Des(Des::Extended { rounds, salt }) => padded(&[rounds, salt]),
        Kdf::Des(des) => padded(&[des.salt()]),
        Kdf::Crypt(crypt) => padded(&[crypt.rounds]),
        Kdf::Bcrypt(bcrypt) => padded(&[bcrypt.cost, bcrypt.variant as u32]),
        Kdf::Smix(smix::Smix { parameters: costs, output }) => {
            let bytes = if let smix::Output::Scrypt(bytes) = output { bytes.into() } else { 0 };
            [costs.flavour as u32, costs.log_n, costs.r, costs.p, costs.t, bytes]
        }
        Kdf::Argon2(costs) => [costs.m, costs.t, costs.p, costs.version, costs.digest_bytes, 0],
        Kdf::Pbkdf2(pbkdf2::Pbkdf2 { rounds, output, .. }) => match output {
            pbkdf2::Output::Bytes { start, length } => {
                padded(&[rounds, length.into(), start.into()])
            }
            _ => padded(&[rounds]),
        },
        Kdf::Finalist(finalist) => {
            let [first, second, third] = finalist.parameters.numbers;
            padded(&[first, second, third, finalist.parameters.digest_bytes as u32])
        }
        // A scheme's name leaves out its pepper, and some schemes have several functions.
        Kdf::Expression(expression) => {
            let text = Sha256::digest(expression.to_string());
            let words = text.as_chunks().0.iter().take(4).map(|&word| u32::from_le_bytes(word));
            padded(&Vec::from_iter([expression.steps()].into_iter().chain(words)))
        }
        Kdf::Prehashed(Prehashed::MongoDb(cost) | Prehashed::Passlib(cost)) => padded(&[cost]),
        Kdf::SunMd5(sun) => padded(&[sun.rounds]),
        Kdf::Rehash(rehash) => padded(&[rehash.rounds, rehash.function.bytes() as u32]),
        Kdf::LongHash(LongHash::SevenZip(cost) | LongHash::Rar3(cost)) => padded(&[cost]),
        Kdf::LongHash(LongHash::OpenPgp { function, bytes, .. }) => {
            padded(&[bytes, function.bytes() as u32])
        }
        Kdf::AesKdf(aes) => padded(&[aes.rounds]),
        Kdf::BcryptPbkdf(bcrypt) => padded(&[bcrypt.rounds]),
        Kdf::Rc4Check(Rc4Check { document, key_bytes }) => padded(&[
            key_bytes.into(),
            matches!(document, Document::Pdf { is_owners: true, .. }).into(),
        ]),
        Kdf::FirstBlock(first) => padded(&[first.key_bytes.into()]),
        Kdf::Stripes(_) | Kdf::Pdf6(_) | Kdf::ZipCrypto(_) | Kdf::Oracle10(_) | Kdf::Custom(_) => {
            [0; 6]
        }
    }
}

/// A digest of `hash`, for one `purpose`.
pub(super) fn digest_of(
    purpose: &[u8],
    Hash { scheme, setting, digest, verifier }: &Hash,
) -> [u8; 32] {
    let costs = stored_costs(setting.kdf).map(u32::to_le_bytes);
    let content = verifier.as_ref().map(|verifier| verifier.identity(setting, digest));
    let parts = [scheme.name.as_bytes(), costs.as_flattened(), &setting.salt, digest];
    let mut sha = Sha256::new_with_prefix(purpose);
    for part in parts.into_iter().chain(content.as_deref()) {
        sha.update((part.len() as u32).to_le_bytes());
        sha.update(part);
    }
    sha.finalize().into()
}

impl HashId {
    /// The name of `hash`.
    pub fn of(hash: &Hash) -> Self {
        let whole = digest_of(b"", hash);
        Self(std::array::from_fn(|i| whole[i]))
    }

    pub(crate) fn bytes(self) -> [u8; 16] {
        self.0
    }
}
