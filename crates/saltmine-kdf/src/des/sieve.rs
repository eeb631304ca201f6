//! Rules out nearly all slices at once, by the half of the block that the last round leaves alone.

use super::{DIGEST_BITS, Form};
use saltmine_core::{Cube, Salt};

/// Cubes of that half's 32 bits, one of which every wanted digest lies in. Past `most` of them, it
/// is the one cube that holds everything.
pub fn sieve(salt: &Salt, form: Form, most: usize) -> Vec<Cube> {
    let half = |key: u64| {
        let moved = |(i, bit): (usize, u8)| (key >> i & 1) << bit >> 32;
        DIGEST_BITS.into_iter().enumerate().map(moved).sum()
    };
    let cubes = salt.filter.cubes(most).filter(|cubes| !cubes.is_empty());
    let halved =
        |Cube { care, value }| Cube { care: half(care & form.key_mask()), value: half(value) };
    cubes.map_or(vec![Cube::default()], |cubes| cubes.into_iter().map(halved).collect())
}
