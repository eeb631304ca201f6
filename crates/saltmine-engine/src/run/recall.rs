//! What the store knows of some hashes before a run.

use super::api::{Outcome, Target};
use super::attack::{Attack, Source};
use crate::store::{Mark, Record};
use crate::{HashId, Limits, Result, Store};
use foldhash::HashSet;
use rayon::prelude::*;
use saltmine_candidates::Shard;
use saltmine_formats::Hash;

pub struct Recall {
    pub ids: Vec<HashId>,
    /// The outcome if no guess were made.
    pub outcome: Outcome,
    /// The places of the hashes that are to be attacked.
    pub open: Vec<usize>,
    /// For each source and hash, the position before which it has withstood every guess.
    pub starts: Vec<Vec<u64>>,
    /// What the store knows and a repeatable attack must not, each with its hash's place.
    pub withheld: Vec<(usize, Record)>,
}

impl Recall {
    pub fn new(hashes: &[Hash], attack: &Attack, limits: Limits, store: &Store) -> Result<Self> {
        let ids: Vec<HashId> = hashes.par_iter().map(HashId::of).collect();
        let mut starts: Vec<Vec<u64>> =
            attack.sources.iter().map(|_| vec![0; hashes.len()]).collect();
        let (mut damaged, sources) = (Vec::new(), &attack.sources);
        let markers: Vec<_> = sources.iter().map(Source::marker).collect();
        store.marks(&ids, |target, stored| {
            damaged.extend((stored == Mark::DAMAGED).then_some(target));
            let source = sources.iter().position(|source| source.name == Some(stored.source));
            let Some(source) = source.filter(|_| attack.continues) else { return };
            let (hash, start) = (&hashes[target], &mut starts[source][target]);
            let expected = markers[source](target, hash, stored.position);
            if expected.is_some_and(|mark| mark == stored || mark.blinded(hash) == stored) {
                *start = stored.position.min(sources[source].limit).max(*start);
            }
        })?;
        let refusal = |hash: &Hash| limits.check(hash.cost()).err();
        let shard = attack.sources[0].shard;
        let target = |(hash, &start): (&Hash, &u64)| {
            Target::unrecovered(shard.count_before(start), refusal(hash))
        };
        let mut targets: Vec<Target> = hashes.iter().zip(&starts[0]).map(target).collect();
        damaged.into_iter().for_each(|place| targets[place] = Target::Damaged);
        let mut withheld = store.records(hashes, &ids)?;
        if !attack.is_repeatable {
            withheld.drain(..).for_each(|(place, record)| targets[place] = record.into());
        }
        let is_over = |&place: &usize| {
            targets[place].recovery().is_some() || targets[place] == Target::Damaged
        };
        let ended = attack.alternatives.iter().filter(|set| set.iter().any(is_over));
        let moot: HashSet<usize> = ended.flat_map(|set| set.iter().copied()).collect();
        let is_open = |place: &usize| {
            !is_over(place) && !moot.contains(place) && refusal(&hashes[*place]).is_none()
        };
        let open: Vec<usize> = (0..hashes.len()).filter(is_open).collect();
        let mut outcome = Outcome {
            continued: open.iter().filter(|&&place| starts[0][place] > 0).count(),
            asked: Some(sources[0].limit).filter(|&limit| limit < u64::MAX),
            shard: Some(shard).filter(|shard| *shard != Shard::WHOLE),
            ..Outcome::default()
        };
        outcome.progress.recovered = targets.iter().filter_map(Target::recovery).count();
        Ok(Self { ids, outcome: Outcome { targets, ..outcome }, open, starts, withheld })
    }
}
