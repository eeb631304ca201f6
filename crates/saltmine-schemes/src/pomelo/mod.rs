//! POMELO, version 2: a feedback register over all of its memory, with two lookups in each step.

mod fast;
mod reference;

use crate::finalist::{Design, Numbers, Parameters, Staged};
use crate::{About, Cost, CostScale};
use std::ops::RangeInclusive;

type Element = [u64; 4];

/// How far back the feedback reaches, and so how many elements the input fills.
const REACH: usize = 13;
const FIRST_RANDOM: u64 = 123_456_789;

pub struct Pomelo;

fn elements(m: u32) -> usize {
    256 << m
}

/// The next number of the first half, whose addresses no password changes.
#[inline(always)]
fn next_random(random: u64) -> u64 {
    random.wrapping_mul(5).rotate_left(19) ^ 3_141_592_653_589_793_238
}

fn input(digest_bytes: usize, password: &[u8], salt: &[u8]) -> [Element; REACH] {
    let mut bytes = [0; 32 * REACH];
    bytes[..password.len() + salt.len()].copy_from_slice(&[password, salt].concat());
    bytes[384..386].copy_from_slice(&(password.len() as u16).to_le_bytes());
    bytes[386] = salt.len() as u8;
    bytes[387..389].copy_from_slice(&(digest_bytes as u16).to_le_bytes());
    bytes[392..394].fill(1);
    (394..bytes.len()).for_each(|i| bytes[i] = bytes[i - 1].wrapping_add(bytes[i - 2]));
    bytemuck::cast(bytes)
}

fn output(digest_bytes: usize, elements: &[Element]) -> Vec<u8> {
    let bytes: &[u8] = bytemuck::cast_slice(elements);
    bytes[bytes.len() - digest_bytes..].into()
}

impl Design for Pomelo {
    const ABOUT: &About = &About {
        name: "pomelo",
        summary: "a research design",
        prefixes: &["$pomelo$"],
        significant_bytes: Some(256),
        costs: Some(CostScale { range: 0..=25, usual: 11 }),
    };
    const VERSION: &str = "v=2$";
    const COSTS: &[(&str, RangeInclusive<u32>)] = &[("t", 0..=25), ("m", 0..=25)];
    const MAX_DIGEST: usize = 256;
    const MAX_SALT: usize = 64;

    fn numbers(m: u32) -> Numbers {
        [2, m, 0]
    }

    fn cost([t, m, _]: Numbers) -> Cost {
        let steps = elements(m) as f64 * f64::from(1 + (1 << t));
        Cost { seconds: steps * 12e-9, memory: 32 * elements(m) as u64 }
    }

    fn reference(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8> {
        reference::hash(parameters, password, salt)
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct State {
    /// The first elements of memory, and in the end the last.
    ends: [Element; REACH],
    random: u64,
    padding: u64,
}

impl Staged for Pomelo {
    type State = State;

    fn start(parameters: Parameters, password: &[u8], salt: &[u8]) -> State {
        State {
            ends: input(parameters.digest_bytes, password, salt),
            random: FIRST_RANDOM,
            padding: 0,
        }
    }

    fn finish(parameters: Parameters, state: &State) -> Vec<u8> {
        output(parameters.digest_bytes, &state.ends)
    }
}
