//! What the store knows of some hashes before a run.

use super::api::{Outcome, Target};
use super::attack::{Attack, Source};
use crate::store::{Index, Mark, Record};
use crate::{Limits, Result, Store};
use foldhash::HashSet;
use saltmine_candidates::Shard;
use saltmine_formats::Hash;

pub struct Recall {
    /// The outcome if no guess were made.
    pub outcome: Outcome,
    /// The places of the hashes that are to be attacked.
    pub open: Vec<usize>,
    /// For each source and hash, the position before which it has withstood every guess. A source
    /// that none has met has an empty list.
    pub starts: Vec<Vec<u64>>,
    /// What the store knows and a repeatable attack must not, each with its hash's place.
    pub withheld: Vec<(usize, Record)>,
}

impl Recall {
    pub fn new(
        hashes: &[Hash],
        index: &Index,
        attack: &Attack,
        limits: Limits,
        store: &Store,
    ) -> Result<Self> {
        let mut starts: Vec<Vec<u64>> = vec![Vec::new(); attack.sources.len()];
        let (mut damaged, sources) = (Vec::new(), &attack.sources);
        let markers: Vec<_> = sources.iter().map(Source::marker).collect();
        store.marks(hashes, index, |target, stored| {
            damaged.extend((stored.mark == Mark::DAMAGED).then_some(target));
            let source = sources.iter().position(|source| source.name == Some(stored.mark.source));
            let Some(source) = source.filter(|_| attack.continues) else { return };
            let (position, starts) = (stored.mark.stop.position, &mut starts[source]);
            if markers[source](target, hashes[target].scheme.extras.revision, position)
                .is_some_and(|mark| stored.agrees_with(mark))
            {
                starts.resize(hashes.len(), 0);
                starts[target] = position.min(sources[source].limit).max(starts[target]);
            }
        })?;
        let start = |place: usize| starts[0].get(place).copied().unwrap_or(0);
        let refusal = |hash: &Hash| limits.check(hash.cost()).err();
        let shard = attack.sources[0].shard;
        let target = |(place, hash): (usize, &Hash)| {
            Target::unrecovered(shard.count_before(start(place)), refusal(hash))
        };
        let mut targets: Vec<Target> = hashes.iter().enumerate().map(target).collect();
        damaged.into_iter().for_each(|place| targets[place] = Target::Damaged);
        let mut withheld = store.records(hashes, index)?;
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
        let mut open = Vec::with_capacity(hashes.len());
        open.extend((0..hashes.len()).filter(is_open));
        let mut outcome = Outcome {
            continued: open.iter().filter(|&&place| start(place) > 0).count(),
            asked: Some(sources[0].limit).filter(|&limit| limit < u64::MAX),
            shard: Some(shard).filter(|shard| *shard != Shard::WHOLE),
            ..Outcome::default()
        };
        outcome.progress.recovered = targets.iter().filter_map(Target::recovery).count();
        Ok(Self { outcome: Outcome { targets, ..outcome }, open, starts, withheld })
    }
}
