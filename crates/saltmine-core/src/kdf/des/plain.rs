//! crypt's DES in plain form, straight from the tables of FIPS 46-3.

use super::tables::{self, EXPANSION, INITIAL_PERMUTATION, KEY_SCHEDULE, PERMUTATION};

/// The bits that `table` names of a value that is `width` bits wide.
fn select(value: u64, width: u8, table: &[u8]) -> u64 {
    table.iter().fold(0, |selected, bit| selected << 1 | value >> (width - bit) & 1)
}

fn feistel(half: u64, round_key: u64, salt: u32) -> u64 {
    let expanded = select(half, 32, &EXPANSION);
    // The salt's lowest bit swaps the first bits of the expansion's halves, and so on.
    let swaps = (expanded ^ expanded >> 24) & u64::from(salt.reverse_bits() >> 8);
    let inputs = expanded ^ swaps ^ swaps << 24 ^ round_key;
    let sbox = |i: usize| u64::from(tables::sbox(i, (inputs >> (42 - 6 * i) & 63) as usize));
    select((0..8).fold(0, |outputs, i| outputs << 4 | sbox(i)), 32, &PERMUTATION)
}

/// The key that crypt makes of the low seven bits of a password's first 8 bytes.
pub fn key_of(password: &[u8]) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|i| password.get(i).map_or(0, |byte| byte << 1)))
}

/// Encrypts `block` so many `times` over.
pub fn encrypt(key: u64, block: u64, salt: u32, times: u32) -> u64 {
    let round_keys = KEY_SCHEDULE.map(|bits| select(key, 64, &bits));
    // Between encryptions, the initial permutation undoes the final one.
    let block = select(block, 64, &INITIAL_PERMUTATION);
    let (mut left, mut right) = (block >> 32, block & 0xffff_ffff);
    for _ in 0..times {
        for round_key in round_keys {
            (left, right) = (right, left ^ feistel(right, round_key, salt));
        }
        (left, right) = (right, left);
    }
    let block = left << 32 | right;
    let undone = |(i, bit): (usize, u8)| (block >> (63 - i) & 1) << (64 - bit);
    INITIAL_PERMUTATION.into_iter().enumerate().map(undone).sum()
}
