//! Pufferfish, as its second-round code has it: bcrypt's schedule, on 64-bit words and larger boxes.

mod reference;

use super::{Design, Kind, Numbers, Parameters};
use crate::kdf::bcrypt::PI;
use crate::{Cost, CostScale};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha512;
use std::array::from_fn;
use std::ops::RangeInclusive;

/// How often the text is encrypted.
pub const ENCRYPTIONS: usize = 64;

/// The two blocks that are encrypted.
pub type Text = [[u64; 2]; 2];

/// The design.
pub struct Pufferfish;

/// The words of one of the four boxes.
pub fn box_words(m: u32) -> usize {
    32 << m
}

/// How often the key is expanded.
pub fn expansions(t: u32) -> u64 {
    1 + (2 << t)
}

/// The subkeys before any expansion.
pub fn first_subkeys() -> [u64; 18] {
    from_fn(|i| u64::from(PI[2 * i]) << 32 | u64::from(PI[2 * i + 1]))
}

/// The text before any encryption.
pub fn first_text() -> Text {
    bytemuck::cast::<_, Text>(*b"Drab as a fool, aloof as a bard.")
        .map(|block| block.map(u64::from_be))
}

fn hmac(key: &[u8], text: &[u8]) -> [u8; 64] {
    let mac = Hmac::<Sha512>::new_from_slice(key).expect("any length");
    mac.chain_update(text).finalize().into_bytes().into()
}

/// Where the chain of HMACs that fills the boxes begins.
pub fn first_link(password: &[u8], salt: &[u8]) -> [u8; 64] {
    hmac(&hmac(&first_subkeys()[0].to_le_bytes(), salt), password)
}

/// The key, given the last word that the chain put into a box.
pub fn key_of(last_word: u64, password: &[u8]) -> [u64; 8] {
    bytemuck::cast(hmac(&last_word.to_le_bytes(), password))
}

/// The digest, from the encrypted `text`.
pub fn output(key: &[u64; 8], text: Text) -> [u8; 64] {
    hmac(bytemuck::bytes_of(key), bytemuck::bytes_of(&text.map(|block| block.map(u64::to_be))))
}

impl Design for Pufferfish {
    const KIND: Kind = Kind::Pufferfish;
    const SCALE: CostScale = CostScale { range: 0..=11, usual: 8 };
    const COSTS: &[(&str, RangeInclusive<u32>)] = &[("t", 0..=30), ("m", 0..=11)];
    const MAX_SALT: usize = 251;

    fn numbers(m: u32) -> Numbers {
        [5, m, 0]
    }

    fn cost([t, m, _]: Numbers) -> Cost {
        let words = 4 * box_words(m) as u64;
        Cost { seconds: words as f64 * (expansions(t) as f64 * 30e-9 + 0.1e-6), memory: 8 * words }
    }

    fn reference(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8> {
        reference::hash(parameters, password, salt)
    }
}
