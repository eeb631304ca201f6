//! Parallel, version 1: the XOR of many SHA-512 hashes, none of which waits for another.

mod fast;

use crate::finalist::upgrades::{Upgraded, first_key, loops, next_key, sha512};
use crate::finalist::{Design, Numbers, Parameters};
use crate::{About, Cost, CostScale};
use std::ops::RangeInclusive;

pub struct Parallel;

/// The hashes of one round.
fn hashes(t: u32) -> u64 {
    loops(t).saturating_mul(1920)
}

impl Design for Parallel {
    const ABOUT: &About = &About {
        name: "parallel",
        summary: "a research design",
        prefixes: &["$parallel$"],
        significant_bytes: None,
        costs: Some(CostScale { range: 0..=106, usual: 10 }),
    };
    const VERSION: &str = "v=1$";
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

/// In SHA-512's words.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct State {
    key: [u64; 8],
    sum: [u64; 8],
}

impl Upgraded for Parallel {
    type State = State;

    fn state_of(key: [u8; 64]) -> State {
        State { key: bytemuck::cast::<_, [u64; 8]>(key).map(u64::from_be), sum: [0; 8] }
    }

    fn key_after(parameters: Parameters, state: &State) -> [u8; 64] {
        let [sum, key]: [[u8; 64]; 2] =
            [state.sum, state.key].map(|words| bytemuck::cast(words.map(u64::to_be)));
        next_key(parameters, &sum, &key)
    }
}
