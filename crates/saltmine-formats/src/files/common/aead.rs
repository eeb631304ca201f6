//! AES in the modes that authenticate.

use aes::cipher::consts::{U12, U15};
use aes::{Aes128, Aes192, Aes256};
use eax::Eax;
use eax::aead::{AeadInOut, KeyInit};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use ocb3::Ocb3;
use saltmine_core::cipher::Cipher;
use std::io::Read;

pub const TAG_BYTES: usize = 16;
pub const GCM_NONCE_BYTES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aead {
    Eax,
    Ocb,
    Gcm,
}

fn is_authentic<A: AeadInOut + KeyInit>(
    key: &[u8],
    nonce: &[u8],
    beside: &[u8],
    sealed: &[u8],
) -> Option<()> {
    let (text, tag) = sealed.split_last_chunk::<TAG_BYTES>()?;
    let (cipher, nonce, tag) =
        (A::new_from_slice(key).ok()?, nonce.try_into().ok()?, tag[..].try_into().ok()?);
    cipher.decrypt_inout_detached(nonce, beside, text.to_vec().as_mut_slice().into(), tag).ok()
}

impl Aead {
    /// Whether `key` gives the tag at the end of `sealed`, which also covers what stands `beside` it.
    pub fn opens(self, key: &[u8], nonce: &[u8], beside: &[u8], sealed: &[u8]) -> bool {
        let check = match (self, key.len(), nonce.len()) {
            (Self::Gcm, ..) => {
                return gcm_opens(key, nonce, beside, &mut { sealed }, sealed.len() as u64);
            }
            (Self::Eax, 16, _) => is_authentic::<Eax<Aes128>>,
            (Self::Eax, 24, _) => is_authentic::<Eax<Aes192>>,
            (Self::Eax, ..) => is_authentic::<Eax<Aes256>>,
            (Self::Ocb, 16, 12) => is_authentic::<Ocb3<Aes128, U12>>,
            (Self::Ocb, 16, _) => is_authentic::<Ocb3<Aes128, U15>>,
            (Self::Ocb, 24, _) => is_authentic::<Ocb3<Aes192, U15>>,
            (Self::Ocb, ..) => is_authentic::<Ocb3<Aes256, U15>>,
        };
        check(key, nonce, beside, sealed).is_some()
    }
}

/// GCM's counter with this `number`. The tag has 1, and the text begins at 2.
pub fn gcm_counter(nonce: &[u8], number: u128) -> u128 {
    nonce.iter().fold(0, |high, &byte| high << 8 | u128::from(byte)) << 32 | number
}

/// The same for GCM over a stream of so many `bytes`, its tag included.
pub fn gcm_opens(
    key: &[u8],
    nonce: &[u8],
    beside: &[u8],
    sealed: &mut dyn Read,
    bytes: u64,
) -> bool {
    let (cipher, mut hash_key, length) =
        (Cipher::Aes.keyed(key), [0; 16], bytes.saturating_sub(TAG_BYTES as u64));
    cipher.encrypt(&mut hash_key);
    let (mut hash, mut piece, mut text) =
        (GHash::new(&hash_key.into()), Vec::new(), (&mut *sealed).take(length));
    hash.update_padded(beside);
    while let Ok(1..) = (&mut text).take(1 << 16).read_to_end(&mut piece) {
        hash.update_padded(&std::mem::take(&mut piece));
    }
    hash.update_padded([8 * beside.len() as u64, 8 * length].map(u64::to_be_bytes).as_flattened());
    let mut tag = [0; TAG_BYTES];
    sealed.read_exact(&mut tag).is_ok()
        && cipher.ctr(gcm_counter(nonce, 1), &hash.finalize()) == tag
}
