//! Arranges the hashes: into groups that are hashed together, and those into classes.

use crate::kernels::Kernels;
use foldhash::HashSet;
use rayon::prelude::*;
use saltmine_core::{Fingerprint, Kdf, Salt, Setting};
use saltmine_formats::{Cost, Hash, Scheme, Verifier};
use std::collections::BTreeMap;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// Stands for a whole digest.
type Summary = [u8; 8];

fn summary(digest: &[u8]) -> Summary {
    xxh3_64(digest).to_le_bytes()
}

/// The targets that share an encoder, work and salt, whatever their schemes. One hash tests them all.
pub struct Group {
    pub salt: Salt,
    /// The hashes' places, in rising order.
    targets: Box<[u32]>,
    /// Each hash's digest with its place, sorted.
    by_digest: Box<[(Summary, u32)]>,
    /// Those of the locked files among them, each after its place.
    verifiers: Box<[(usize, Arc<dyn Verifier>)]>,
}

impl Group {
    fn new(hashes: &[Hash], places: impl Iterator<Item = usize> + Clone) -> Self {
        let targets = Box::from_iter(places.clone().map(|place| place as u32));
        let digests = Vec::from_iter(targets.iter().map(|&place| &hashes[place as usize].digest));
        let summaries = digests.iter().map(|digest| summary(digest));
        let mut by_digest = Box::from_iter(summaries.zip(targets.iter().copied()));
        by_digest.par_sort_unstable();
        let verifiers =
            places.filter_map(|place| Some((place, hashes[place].verifier.clone()?))).collect();
        let setting = Setting::clone(&hashes[targets[0] as usize].setting);
        Self { salt: Salt::new(setting, &digests), targets, by_digest, verifiers }
    }

    pub fn targets(&self) -> impl ExactSizeIterator<Item = usize> {
        self.targets.iter().map(|&target| target as usize)
    }

    pub fn target(&self, place: usize) -> usize {
        self.targets[place] as usize
    }

    pub fn targets_with(&self, digest: &[u8]) -> impl Iterator<Item = usize> + use<'_> {
        let wanted = summary(digest);
        let rest = &self.by_digest[self.by_digest.partition_point(|(known, _)| *known < wanted)..];
        rest.iter()
            .take_while(move |(known, _)| *known == wanted)
            .map(|(_, target)| *target as usize)
    }

    pub fn verifier(&self, target: usize) -> Option<&dyn Verifier> {
        self.verifiers.iter().find(|(own, _)| *own == target).map(|(_, verifier)| &**verifier)
    }
}

/// Groups of one family whose time and memory are each within a factor of two. They share batches,
/// and move through the guesses together at a pace of their own.
#[derive(Clone)]
pub struct Class {
    pub kernels: Kernels,
    /// That of its first hash, which names it.
    pub scheme: &'static Scheme,
    /// The highest among the groups.
    pub cost: Cost,
    /// The highest of their filters'.
    pub false_rate: f64,
    /// Whether its hashes only stand by, in case their archives have several passwords.
    pub follows: bool,
    /// In rising order, in which equal costs and salt lengths stand together.
    pub groups: Vec<usize>,
}

impl Class {
    /// Whether so many wrong guesses are hits that confirming them takes time and memory.
    pub fn has_weak_filter(&self) -> bool {
        self.false_rate > 1e-7
    }

    /// One that has no groups yet, for those like `hash`.
    pub fn like(hash: &Hash) -> Self {
        let (kernels, cost) = (Kernels::of_hash(hash), hash.cost());
        Self {
            kernels,
            scheme: hash.scheme,
            cost,
            false_rate: 0.0,
            follows: false,
            groups: Vec::new(),
        }
    }
}

/// The encoder's fingerprint, the work, whether it has a lock, and whether it follows.
type Kind = (u64, Kdf, bool, bool);

/// Numbers sort far faster than what they stand for. If two salts had the same, their hashes might
/// only fall into more groups than they need.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// Its place among the sorted kinds.
    kind: u32,
    salt_length: u32,
    salt: u64,
}

/// Plans for the hashes at the places `open`. The cheapest class comes first.
pub fn plan(
    hashes: &[Hash],
    open: Vec<usize>,
    siblings: &[Arc<[usize]>],
) -> (Vec<Group>, Vec<Class>) {
    let followers = super::siblings::followers(siblings);
    let kind = |&target: &usize| -> Kind {
        let Hash { scheme, setting, .. } = &hashes[target];
        let encoder = Fingerprint::of(scheme.extras.encoder.name).0;
        (encoder, setting.kdf, setting.lock.is_some(), followers.contains(&target))
    };
    let is_same = |&first: &usize, &next: &usize| {
        let [a, b] = [first, next].map(|target| &hashes[target]);
        Arc::ptr_eq(&a.setting, &b.setting)
            && std::ptr::eq(a.scheme, b.scheme)
            && followers.is_empty()
    };
    // Hashes without a salt come in long rows, and a row is sorted as one.
    let rows = Vec::from_iter(open.chunk_by(is_same));
    let mut kinds = Vec::from_iter(rows.iter().map(|row| kind(&row[0])).collect::<HashSet<Kind>>());
    kinds.sort_unstable();
    let key = |target: usize| {
        let (salt, kind) = (&hashes[target].setting.salt, kind(&target));
        let kind = kinds.partition_point(|other| *other < kind) as u32;
        Key { kind, salt_length: salt.len() as u32, salt: Fingerprint::of(salt).0 }
    };
    let mut sorted: Vec<_> = rows.into_par_iter().map(|row| (key(row[0]), row)).collect();
    sorted.par_sort_unstable();

    let are_alike = |(a, first): &(Key, &[usize]), (b, second): &(Key, &[usize])| {
        let (.., has_lock, _) = kinds[a.kind as usize];
        a == b
            && (a.salt_length == 0 && !has_lock
                || hashes[first[0]].setting == hashes[second[0]].setting)
    };
    let stretches: Vec<_> = sorted.chunk_by(are_alike).collect();
    let group = |alike: &&[(Key, &[usize])]| {
        Group::new(hashes, alike.iter().flat_map(|(_, row)| *row).copied())
    };
    let groups: Vec<Group> = stretches.par_iter().map(group).collect();

    let (mut classes, mut first) = (BTreeMap::new(), 0);
    for alike in stretches.chunk_by(|a, b| a[0].0.kind == b[0].0.kind) {
        let (Key { kind, .. }, example) = alike[0][0];
        let (.., follows) = kinds[kind as usize];
        let own @ Class { kernels, cost, .. } =
            Class { follows, ..Class::like(&hashes[example[0]]) };
        let key = (
            cost.seconds.log2().floor() as i32,
            cost.memory.checked_ilog2(),
            kernels.key(),
            follows,
        );
        let (class, places) = (classes.entry(key).or_insert(own), first..first + alike.len());
        class.cost.seconds = class.cost.seconds.max(cost.seconds);
        class.cost.memory = class.cost.memory.max(cost.memory);
        let rates = groups[places.clone()].iter().map(|group| group.salt.filter.false_rate());
        class.false_rate = rates.fold(class.false_rate, f64::max);
        first = places.end;
        class.groups.extend(places);
    }
    (groups, classes.into_values().collect())
}
