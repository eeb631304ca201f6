//! Parallel, version 1: the XOR of many SHA-512 hashes, none of which waits for another.

use super::upgrades::{first_key, loops, next_key, sha512};
use super::{Design, Kind, Numbers, Parameters};
use crate::{Cost, CostScale};
use std::ops::RangeInclusive;

/// The design.
pub struct Parallel;

/// The hashes of one round.
pub fn hashes(t: u32) -> u64 {
    loops(t).saturating_mul(1920)
}

impl Design for Parallel {
    const KIND: Kind = Kind::Parallel;
    const SCALE: CostScale = CostScale { range: 0..=106, usual: 10 };
    const COSTS: &[(&str, RangeInclusive<u32>)] = &[("t", 0..=106), ("u", 0..=126)];
    const TIME_COST: Option<usize> = None;
    const MAX_DIGEST: usize = 64;

    fn numbers(t: u32) -> Numbers {
        [t, 0, 0]
    }

    fn cost([t, upgrades, _]: Numbers) -> Cost {
        Cost { seconds: hashes(t) as f64 * loops(upgrades) as f64 * 0.2e-6, memory: 0 }
    }

    fn reference(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let ([t, upgrades, _], mut key) = (parameters.numbers, first_key(password, salt));
        for _ in 0..loops(upgrades) {
            let mut sum = [0; 64];
            for number in 0..hashes(t) {
                let hash = sha512(&[&number.to_be_bytes(), &key]);
                sum.iter_mut().zip(hash).for_each(|(sum, byte)| *sum ^= byte);
            }
            key = next_key(parameters, &sum, &key);
        }
        key[..parameters.digest_bytes].into()
    }
}
