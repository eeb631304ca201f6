//! Arranges the hashes: into groups that are hashed together, and those into tracks.

use super::tile::Tile;
use saltmine_candidates::Chunk;
use saltmine_schemes::search::{Salt, key_of};
use saltmine_schemes::{Cost, Hash, Scheme};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The targets that share a scheme, cost and salt. One hash tests them all.
pub struct Group {
    pub salt: Salt,
    /// Each digest with its hash's place, sorted.
    targets: Vec<(Vec<u8>, usize)>,
    /// Whether guesses of its own come before the candidates.
    pub has_own_guesses: bool,
}

impl Group {
    pub fn targets(&self) -> impl ExactSizeIterator<Item = usize> {
        self.targets.iter().map(|(_, target)| *target)
    }

    pub fn targets_with(&self, digest: &[u8]) -> impl Iterator<Item = usize> {
        let rest = &self.targets[self.targets.partition_point(|(known, _)| **known < *digest)..];
        rest.iter().take_while(move |(known, _)| known == digest).map(|(_, target)| *target)
    }
}

/// Groups of one scheme whose time and memory are each within a factor of two. They share batches, and move
/// through the candidates together at a pace of their own.
pub struct Class {
    pub scheme: &'static dyn Scheme,
    /// The highest among the groups.
    pub cost: Cost,
    /// Equal costs and salt lengths stand together.
    pub groups: Vec<usize>,
    pub own_guesses: Option<Tile>,
}

/// Plans for the hashes at the places `open`.
pub fn plan(
    hashes: &[Hash],
    mut open: Vec<usize>,
    own_guesses: &[(usize, Vec<u8>)],
) -> (Vec<Group>, Vec<Class>) {
    let key = |target: usize| {
        let Hash { scheme, setting, .. } = &hashes[target];
        (scheme.about().name, setting.parameters, setting.salt.len(), &setting.salt)
    };
    open.sort_unstable_by_key(|&target| (key(target), &hashes[target].digest));

    let mut groups: Vec<Group> = Vec::new();
    let mut classes: BTreeMap<(i32, Option<u32>, &str), Class> = BTreeMap::new();
    let mut homes = vec![None; hashes.len()];
    for targets in open.chunk_by(|&a, &b| key(a) == key(b)) {
        let Hash { scheme, setting, .. } = &hashes[targets[0]];
        let cost = scheme.cost(setting);
        let class_key =
            (cost.seconds.log2().floor() as i32, cost.memory.checked_ilog2(), scheme.about().name);
        let new_class = || Class { scheme: *scheme, cost, groups: Vec::new(), own_guesses: None };
        let class = classes.entry(class_key).or_insert_with(new_class);
        class.cost.seconds = class.cost.seconds.max(cost.seconds);
        class.cost.memory = class.cost.memory.max(cost.memory);
        class.groups.push(groups.len());
        targets.iter().for_each(|&target| homes[target] = Some((class_key, groups.len())));
        groups.push(Group {
            salt: Salt::new(setting.clone(), targets.iter().map(|&t| key_of(&hashes[t].digest))),
            targets: targets
                .iter()
                .map(|&target| (hashes[target].digest.clone(), target))
                .collect(),
            has_own_guesses: false,
        });
    }

    let mut own: Vec<_> = (own_guesses.iter())
        .filter_map(|(target, guess)| {
            homes[*target].map(|(class, group)| (class, group, &guess[..]))
        })
        .collect();
    own.sort_unstable();
    own.dedup();
    for own in own.chunk_by(|a, b| a.0 == b.0) {
        let chunk = Chunk::of_words(own.iter().map(|(_, _, guess)| *guess));
        let owner = |guess: usize| own[chunk.position(guess) as usize].1;
        let owners: Arc<[usize]> = (0..chunk.guesses.count()).map(owner).collect();
        owners.iter().for_each(|&group| groups[group].has_own_guesses = true);
        classes
            .entry(own[0].0)
            .and_modify(|class| class.own_guesses = Tile::new(chunk, owners, true));
    }
    (groups, classes.into_values().collect())
}
