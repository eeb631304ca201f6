//! What the store knows of some hashes before a run.

use super::api::{Outcome, Target};
use super::attack::Attack;

use crate::{HashId, Limits, Result, Store};
use rayon::prelude::*;
use saltmine_candidates::Shard;
use saltmine_schemes::Hash;

pub struct Recall {
    pub ids: Vec<HashId>,
    /// The outcome if no guess were made.
    pub outcome: Outcome,
    /// The places of the hashes that are to be attacked.
    pub open: Vec<usize>,
    /// For each source and hash, the position before which it has withstood every guess.
    pub starts: Vec<Vec<u64>>,
}

impl Recall {
    pub fn new(hashes: &[Hash], attack: &Attack, limits: Limits, store: &Store) -> Result<Self> {
        let ids: Vec<HashId> = hashes.par_iter().map(HashId::of).collect();
        let mut starts: Vec<Vec<u64>> =
            attack.sources.iter().map(|_| vec![0; hashes.len()]).collect();
        if attack.continues {
            let markers: Vec<_> =
                attack.sources.iter().map(|source| (source.name, source.marker())).collect();
            store.marks(&ids, |target, stored| {
                let Some(source) =
                    markers.iter().position(|(name, _)| *name == Some(stored.source))
                else {
                    return;
                };
                let expected = markers[source].1(target, stored.position);
                if expected.is_some_and(|mark| {
                    (mark.variant, mark.proof) == (stored.variant, stored.proof)
                }) {
                    starts[source][target] = stored.position.min(attack.sources[source].limit);
                }
            })?;
        }
        let refusal = |hash: &Hash| limits.check(hash.scheme.cost(&hash.setting)).err();
        let shard = attack.sources[0].shard;
        let target = |(hash, &start): (&Hash, &u64)| {
            Target::unrecovered(shard.count_before(start), refusal(hash))
        };
        let mut targets: Vec<Target> = hashes.iter().zip(&starts[0]).map(target).collect();
        let records = if attack.is_repeatable { Vec::new() } else { store.records(&ids)? };
        records.into_iter().for_each(|(place, record)| targets[place] = record.into());
        let is_open = |&place: &usize| {
            targets[place].recovery().is_none() && refusal(&hashes[place]).is_none()
        };
        let open: Vec<usize> = (0..hashes.len()).filter(is_open).collect();
        let mut outcome = Outcome {
            continued: open.iter().filter(|&&place| starts[0][place] > 0).count(),
            shard: Some(shard).filter(|shard| *shard != Shard::WHOLE),
            ..Outcome::default()
        };
        outcome.progress.recovered = targets.iter().filter_map(Target::recovery).count();
        Ok(Self { ids, outcome: Outcome { targets, ..outcome }, open, starts })
    }
}
