//! Arranges the hashes: into groups that are hashed together, and those into classes.

use crate::HashId;
use rayon::prelude::*;
use saltmine_candidates::Fingerprint;
use saltmine_schemes::search::Salt;
use saltmine_schemes::{Cost, Hash, Scheme};
use std::collections::BTreeMap;

/// The targets that share a scheme, cost and salt. One hash tests them all.
pub struct Group {
    pub salt: Salt,
    /// Each hash with its place, sorted.
    targets: Box<[(HashId, usize)]>,
}

impl Group {
    pub fn targets(&self) -> impl ExactSizeIterator<Item = usize> {
        self.targets.iter().map(|(_, target)| *target)
    }

    pub fn target(&self, place: usize) -> usize {
        self.targets[place].1
    }

    pub fn targets_with(&self, id: HashId) -> impl Iterator<Item = usize> {
        let rest = &self.targets[self.targets.partition_point(|(known, _)| *known < id)..];
        rest.iter().take_while(move |(known, _)| *known == id).map(|(_, target)| *target)
    }
}

/// Groups of one scheme whose time and memory are each within a factor of two. They share batches,
/// and move through the guesses together at a pace of their own.
pub struct Class {
    pub scheme: &'static dyn Scheme,
    /// The highest among the groups.
    pub cost: Cost,
    /// In rising order, in which equal costs and salt lengths stand together.
    pub groups: Vec<usize>,
}

/// Numbers sort far faster than what they stand for. If two salts had the same, their hashes might
/// only fall into more groups than they need.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// The scheme and its parameters, which decide the cost.
    kind: (u64, [u32; 6]),
    /// The salt's length and fingerprint.
    salt: (u32, u64),
}

/// Plans for the hashes at the places `open`. The cheapest class comes first.
pub fn plan(hashes: &[Hash], ids: &[HashId], open: Vec<usize>) -> (Vec<Group>, Vec<Class>) {
    let key = |target: usize| {
        let Hash { scheme, setting, .. } = &hashes[target];
        let [scheme, salt] =
            [scheme.about().name.as_bytes(), &setting.salt].map(|bytes| Fingerprint::of(bytes).0);
        Key { kind: (scheme, setting.parameters), salt: (setting.salt.len() as u32, salt) }
    };
    let mut sorted: Vec<_> = open.into_par_iter().map(|target| (key(target), target)).collect();
    sorted.par_sort_unstable();

    let group = |alike: &[(_, usize)]| {
        let mut targets: Box<[_]> =
            alike.iter().map(|&(_, target)| (ids[target], target)).collect();
        targets.sort_unstable();
        let digests: Vec<&[u8]> =
            alike.iter().map(|&(_, target)| &hashes[target].digest[..]).collect();
        let Hash { scheme, setting, .. } = &hashes[alike[0].1];
        Group { salt: Salt::of(*scheme, setting.clone(), &digests), targets }
    };
    let stretches: Vec<_> =
        sorted.chunk_by(|a, b| a.0 == b.0 && hashes[a.1].setting == hashes[b.1].setting).collect();
    let groups: Vec<Group> = stretches.par_iter().copied().map(group).collect();

    let mut classes: BTreeMap<(i32, Option<u32>, &str), Class> = BTreeMap::new();
    let mut first = 0;
    for alike in stretches.chunk_by(|a, b| a[0].0.kind == b[0].0.kind) {
        let Hash { scheme, setting, .. } = &hashes[alike[0][0].1];
        let cost = scheme.cost(setting);
        let class_key =
            (cost.seconds.log2().floor() as i32, cost.memory.checked_ilog2(), scheme.about().name);
        let class = classes.entry(class_key).or_insert_with(|| Class {
            scheme: *scheme,
            cost,
            groups: Vec::new(),
        });
        class.cost.seconds = class.cost.seconds.max(cost.seconds);
        class.cost.memory = class.cost.memory.max(cost.memory);
        class.groups.extend(first..first + alike.len());
        first += alike.len();
    }
    (groups, classes.into_values().collect())
}
