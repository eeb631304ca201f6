//! The hashes of one archive's files, which most likely have one password.

use super::api::Target;
use crate::Recovery;
use foldhash::{HashMap, HashSet};
use saltmine_formats::Hash;
use std::sync::Arc;

/// The places of the hashes that only stand by in case their archive has several passwords.
pub fn followers(sets: &[Arc<[usize]>]) -> HashSet<usize> {
    sets.iter().flat_map(|set| &set[1..]).copied().collect()
}

/// What follows from a recovery for the other hashes of its archive.
#[derive(Default)]
pub struct Consequences {
    pub recoveries: Vec<(usize, Recovery)>,
    /// Those of several files, each of which has turned out to have its own password.
    pub moot: Vec<usize>,
}

/// The set that each hash is in.
pub struct Siblings<'a>(HashMap<usize, &'a [usize]>);

impl<'a> Siblings<'a> {
    pub fn new(sets: &'a [Arc<[usize]>]) -> Self {
        Self(sets.iter().flat_map(|set| set.iter().map(|&target| (target, &set[..]))).collect())
    }

    /// Tries the password of each of the `recovered` on its siblings.
    pub fn follow(&self, recovered: &[usize], hashes: &[Hash], targets: &[Target]) -> Consequences {
        let mut all = Consequences::default();
        for (set, recovery) in
            recovered.iter().filter_map(|place| self.0.get(place).zip(targets[*place].recovery()))
        {
            let mut left = Vec::new();
            for &other in set.iter().filter(|&&other| targets[other].recovery().is_none()) {
                match hashes[other].matches(&recovery.password) {
                    true => all.recoveries.push((other, recovery.clone())),
                    false => left.push(other),
                }
            }
            if left.iter().all(|&other| hashes[other].is_dispensable()) {
                all.moot.extend(left);
            }
        }
        all
    }
}
