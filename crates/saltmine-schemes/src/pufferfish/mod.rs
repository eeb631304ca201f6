//! Pufferfish, as its second-round code has it: bcrypt's schedule, on 64-bit words and larger boxes.

mod fast;
mod native;
mod reference;

use crate::finalist::{Design, Numbers, Parameters, Staged, Task};
use crate::primitives::blowfish::PI;
use crate::{About, Cost, CostScale, Reading, text};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha512;
use std::array::from_fn;
use std::ops::RangeInclusive;

/// How often the text is encrypted.
const ENCRYPTIONS: usize = 64;

type Text = [[u64; 2]; 2];

pub struct Pufferfish;

/// The words of one of the four boxes.
fn box_words(m: u32) -> usize {
    32 << m
}

fn expansions(t: u32) -> u64 {
    1 + (2 << t)
}

fn first_subkeys() -> [u64; 18] {
    from_fn(|i| u64::from(PI[2 * i]) << 32 | u64::from(PI[2 * i + 1]))
}

fn first_text() -> Text {
    bytemuck::cast::<_, Text>(*b"Drab as a fool, aloof as a bard.")
        .map(|block| block.map(u64::from_be))
}

fn hmac(key: &[u8], text: &[u8]) -> [u8; 64] {
    let mac = Hmac::<Sha512>::new_from_slice(key).expect("any length");
    mac.chain_update(text).finalize().into_bytes().into()
}

/// Where the chain of HMACs that fills the boxes begins.
fn first_link(password: &[u8], salt: &[u8]) -> [u8; 64] {
    hmac(&hmac(&first_subkeys()[0].to_le_bytes(), salt), password)
}

/// The key, given the last word that the chain put into a box.
fn key_of(last_word: u64, password: &[u8]) -> [u64; 8] {
    bytemuck::cast(hmac(&last_word.to_le_bytes(), password))
}

fn output(key: &[u64; 8], text: Text) -> [u8; 64] {
    hmac(bytemuck::bytes_of(key), bytemuck::bytes_of(&text.map(|block| block.map(u64::to_be))))
}

impl Design for Pufferfish {
    const ABOUT: &About = &About {
        name: "pufferfish",
        summary: "a research design",
        prefixes: &["$pufferfish$", native::PREFIX],
        significant_bytes: None,
        costs: Some(CostScale { range: 0..=11, usual: 8 }),
    };
    const VERSION: &str = "v=1$";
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

    fn read_native(text: &str) -> Option<Result<Reading<'_>, String>> {
        text.strip_prefix(native::PREFIX).map(native::read)
    }

    fn read_digest(text: &str, hash: &str) -> Result<Vec<u8>, String> {
        let is_native = hash.starts_with(native::PREFIX);
        text::any_digest(&if is_native { native::in_standard_digits(text) } else { text.into() })
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct State {
    /// The chain's latest HMAC, in SHA-512's words.
    link: [u64; 8],
    key: [u64; 8],
    subkeys: [u64; 18],
    /// The running block of an expansion.
    block: [u64; 2],
    text: Text,
}

/// The last number of a task: the chain comes first, and the expansions once the key is known.
const CHAIN: u32 = 0;
const EXPAND: u32 = 1;

impl Staged for Pufferfish {
    type State = State;

    fn start(_: Parameters, password: &[u8], salt: &[u8]) -> State {
        let link = bytemuck::cast::<_, [u64; 8]>(first_link(password, salt)).map(u64::from_be);
        State { link, key: [0; 8], subkeys: first_subkeys(), block: [0; 2], text: first_text() }
    }

    fn tasks([t, m, _]: Numbers) -> impl Iterator<Item = Task> {
        [[t, m, CHAIN], [t, m, EXPAND]].into_iter()
    }

    fn between(_: Parameters, _: Task, password: &[u8], state: &mut State) {
        state.key = key_of(state.link[0].swap_bytes(), password);
    }

    fn finish(_: Parameters, state: &State) -> Vec<u8> {
        output(&state.key, state.text).into()
    }
}
