//! bcrypt, over RustCrypto's Blowfish.

mod key;
mod pi;

pub use key::{Key, Variant};
pub use pi::PI;

use crate::{Cost, Derivation, Kdf, Malformed};
use blowfish::Blowfish;
use std::ops::RangeInclusive;

/// The costs that there are.
pub const COSTS: RangeInclusive<u32> = 4..=31;
/// The last of the 24 bytes that are computed is not stored.
pub const DIGEST_BYTES: usize = 23;

/// A cost, and a way of reading the password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bcrypt {
    /// There are 2^`cost` rounds.
    pub cost: u32,
    /// What its prefix stands for.
    pub variant: Variant,
}

fn bcrypt(key: &Key, salt: &[u8], cost: u32) -> Vec<u8> {
    let bytes = |words: &[u32]| -> Vec<u8> { words.iter().flat_map(|w| w.to_be_bytes()).collect() };
    let mut guarded = key.words;
    guarded[0] ^= key.guard;
    let mut state = Blowfish::bc_init_state();
    state.salted_expand_key(salt, &bytes(&guarded));
    let key = bytes(&key.words);
    for _ in 0..1u64 << cost {
        state.bc_expand_key(&key);
        state.bc_expand_key(salt);
    }

    let words = b"OrpheanBeholderScryDoubt".as_chunks().0.iter().map(|&w| u32::from_be_bytes(w));
    let mut text: Vec<u32> = words.collect();
    for block in text.as_chunks_mut().0 {
        *block = (0..64).fold(*block, |block, _| state.bc_encrypt(block));
    }
    bytes(&text)
}

impl Derivation for Bcrypt {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        bcrypt(&Key::new(password, self.variant), salt, self.cost)[..DIGEST_BYTES].into()
    }

    fn cost(&self) -> Cost {
        Cost::of_time(50e-6 * f64::from(self.cost).exp2())
    }

    fn cheapest(&self) -> Kdf {
        Self { cost: *COSTS.start(), variant: Variant::Correct }.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        16..=16
    }

    fn check(&self) -> Result<(), Malformed> {
        super::within("the cost", self.cost, &COSTS)
    }

    fn describe(&self) -> String {
        format!("cost {}", self.cost)
    }

    fn significant_bytes(&self) -> Option<usize> {
        Some(key::BYTES)
    }
}
