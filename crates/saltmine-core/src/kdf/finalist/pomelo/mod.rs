//! POMELO, version 2: a feedback register over all of its memory, with two lookups in each step.

mod reference;

use super::{Design, Kind, Numbers, Parameters};
use crate::{Cost, CostScale};
use std::ops::RangeInclusive;

/// The unit of its memory.
pub type Element = [u64; 4];

/// How far back the feedback reaches, and so how many elements the input fills.
pub const REACH: usize = 13;
/// The first number of the first half.
pub const FIRST_RANDOM: u64 = 123_456_789;

/// The design.
pub struct Pomelo;

/// How many elements the memory has.
pub fn elements(m: u32) -> usize {
    256 << m
}

/// The next number of the first half, whose addresses no password changes.
#[inline(always)]
pub fn next_random(random: u64) -> u64 {
    random.wrapping_mul(5).rotate_left(19) ^ 3_141_592_653_589_793_238
}

/// The first elements.
pub fn input(digest_bytes: usize, password: &[u8], salt: &[u8]) -> [Element; REACH] {
    let mut bytes = [0; 32 * REACH];
    bytes[..password.len() + salt.len()].copy_from_slice(&[password, salt].concat());
    bytes[384..386].copy_from_slice(&(password.len() as u16).to_le_bytes());
    bytes[386] = salt.len() as u8;
    bytes[387..389].copy_from_slice(&(digest_bytes as u16).to_le_bytes());
    bytes[392..394].fill(1);
    (394..bytes.len()).for_each(|i| bytes[i] = bytes[i - 1].wrapping_add(bytes[i - 2]));
    bytemuck::cast(bytes)
}

/// The digest, from the last `elements`.
pub fn output(digest_bytes: usize, elements: &[Element]) -> Vec<u8> {
    let bytes: &[u8] = bytemuck::cast_slice(elements);
    bytes[bytes.len() - digest_bytes..].into()
}

impl Design for Pomelo {
    const KIND: Kind = Kind::Pomelo;
    const SCALE: CostScale = CostScale { range: 0..=25, usual: 11 };
    const SIGNIFICANT_BYTES: Option<usize> = Some(256);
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
