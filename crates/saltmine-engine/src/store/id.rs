//! What the store calls a hash.

use saltmine_schemes::{Hash, Scheme, Setting};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// What the store calls a hash: a digest of its scheme, setting and digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct HashId(#[serde(with = "hex")] pub(super) [u8; 16]);

/// A digest of a hash, for one `purpose`.
pub(super) fn digest_of(
    purpose: &[u8],
    scheme: &dyn Scheme,
    setting: &Setting,
    digest: &[u8],
) -> [u8; 32] {
    let mut sha = Sha256::new_with_prefix(purpose);
    for part in [
        scheme.about().name.as_bytes(),
        setting.parameters.map(u32::to_le_bytes).as_flattened(),
        &setting.salt,
        digest,
    ] {
        sha.update((part.len() as u32).to_le_bytes());
        sha.update(part);
    }
    sha.finalize().into()
}

impl HashId {
    /// The name of `hash`.
    pub fn of(hash: &Hash) -> Self {
        Self::of_parts(hash.scheme, &hash.setting, &hash.digest)
    }

    pub(crate) fn bytes(self) -> [u8; 16] {
        self.0
    }

    pub(crate) fn of_parts(scheme: &dyn Scheme, setting: &Setting, digest: &[u8]) -> Self {
        let whole = digest_of(b"", scheme, setting, digest);
        Self(std::array::from_fn(|i| whole[i]))
    }
}
