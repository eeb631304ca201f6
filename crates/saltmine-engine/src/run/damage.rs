//! Tells a damaged hash from an accident, where a guess gives just the first 8 bytes of its digest.

use super::plan::Group;
use foldhash::HashMap;
use saltmine_core::key_of;
use saltmine_formats::Hash;

/// Up to so many pairs of a guess and a hash, 8 bytes agree by chance in one job of 16,000.
const FEW_PAIRS: f64 = (1u64 << 50) as f64;
/// So many more bytes agree by chance in one such case of 16,000 or more.
const TELLING_BYTES: usize = 3;

/// A digest that begins like that of a target of `group`, and is not it.
pub struct NearMiss {
    pub group: usize,
    pub digest: Vec<u8>,
    /// About how many guesses came before.
    pub guesses: u64,
}

/// The places of the `hashes` that `misses` show to be damaged.
pub fn damaged(misses: &[NearMiss], groups: &[Group], hashes: &[Hash]) -> Vec<usize> {
    let mut by_group: HashMap<usize, HashMap<u64, &NearMiss>> = HashMap::default();
    for miss in misses {
        by_group.entry(miss.group).or_default().insert(key_of(&miss.digest), miss);
    }
    let mut damaged = Vec::new();
    for (group, misses) in by_group {
        damaged.extend(groups[group].targets().filter(|&target| {
            let digest = &hashes[target].digest;
            misses.get(&key_of(digest)).is_some_and(|miss| {
                let agreeing =
                    digest.iter().zip(&miss.digest).skip(8).filter(|(a, b)| a == b).count();
                let is_no_accident = miss.guesses as f64 * (hashes.len() as f64) < FEW_PAIRS
                    || agreeing >= TELLING_BYTES.max(digest.len() / 8);
                **digest != *miss.digest && is_no_accident
            })
        }));
    }
    damaged
}
