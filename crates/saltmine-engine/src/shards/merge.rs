//! Puts the shards' results together.

use super::{Ending, Job, kind_of, read_status};
use crate::run::Joiner;
use crate::store::{Advance, Finds, Index, Ledger, Mark, Marker, Record, Stop, Stored};
use crate::{Accounts, End, HashId, Outcome, Recovery, Result, Store, Target};
use foldhash::{HashMap, HashSet};
use saltmine_candidates::Shard;
use std::time::{Duration, SystemTime};

const MISSING: &str = "a shard is missing, so some guesses were not made";
const CHANGED: &str = "the files have changed since the shards read them";

/// What the shards of a job found together.
pub struct Merged {
    /// As if from one run. Unless the job is whole, no hash is said to have withstood anything.
    pub outcome: Outcome,
    /// The numbers of the shards that have not run to their end.
    pub missing: Vec<u64>,
    /// Whether the accounts' hashes are no longer the job's.
    pub has_changed: bool,
    /// When the last shard ended, if the job is whole.
    pub ended: Option<SystemTime>,
}

impl Job {
    /// What its shards have recovered so far of `accounts`' hashes, by their places.
    pub fn recovered(&self, accounts: &Accounts) -> Result<Vec<Option<Recovery>>> {
        Ok(self.records(&[], accounts)?.into_iter().map(|record| record?.recovery()).collect())
    }

    /// One for each of `accounts`' hashes, if it was recovered.
    fn records(&self, copies: &[Self], accounts: &Accounts) -> Result<Vec<Option<Record>>> {
        let mut all: HashMap<HashId, Vec<Stored>> = HashMap::default();
        for job in copies.iter().chain([self]) {
            Finds::of(&job.folder)
                .read()?
                .into_iter()
                .for_each(|find| all.entry(find.id).or_default().push(find));
        }
        // Of several guesses that open one hash, the earliest stays.
        let rank = |record: &Record| match record {
            Record::Whole(recovery) => (false, recovery.guesses, recovery.reason.clone()),
            Record::Verdict(known) => (true, known.guesses, known.reason.clone()),
        };
        let earliest =
            |(id, hash)| all.get(id)?.iter().map(|find| find.open(hash)).min_by_key(rank);
        Ok(accounts.ids.iter().zip(&accounts.hashes).map(earliest).collect())
    }

    fn ending(&self, number: u64, copies: &[Self]) -> Result<Option<Ending>> {
        let mut endings = Vec::new();
        for job in copies.iter().chain([self]) {
            endings.extend(read_status(&job.status_path(number))?.and_then(|status| status.ending));
        }
        Ok(endings.into_iter().max_by_key(|ending| ending.time))
    }

    /// Adds what the shards found to `store`. `copies` are folders of the same job from machines that
    /// shared none. It changes no shard's files, and may be done at any time and any number of times.
    pub fn merge(&self, copies: &[Self], accounts: &Accounts, store: &mut Store) -> Result<Merged> {
        // Endings first: a shard has told of all its recoveries before it ends.
        let (mut endings, mut missing) = (Vec::new(), Vec::new());
        for number in 1..=self.description.shards {
            match self.ending(number, copies)? {
                Some(ending) => endings.push(ending),
                None => missing.push(number),
            }
        }
        let has_changed = !self.is_about(accounts);
        let flaw = has_changed.then_some(CHANGED).or((!missing.is_empty()).then_some(MISSING));
        let damaged: HashSet<&HashId> = endings.iter().flat_map(|ending| &ending.damaged).collect();
        let mut kinds = HashMap::default();
        let target = |((id, hash), record): ((_, _), Option<Record>)| match (record, flaw) {
            (Some(record), _) => record.into(),
            _ if damaged.contains(id) => Target::Damaged,
            (None, Some(flaw)) => Target::Refused(flaw.to_owned().into()),
            (None, None) => kinds
                .entry(kind_of(hash))
                .or_insert_with_key(|kind| withstood(&endings, kind))
                .clone(),
        };
        let hashes = accounts.ids.iter().zip(&accounts.hashes);
        let mut targets: Vec<Target> =
            hashes.zip(self.records(copies, accounts)?).map(target).collect();
        join_parts(accounts, &mut targets);
        let index = Index::new(&accounts.ids);
        self.save(accounts, &index, &targets, store)?;

        let is_cut = endings.iter().any(|ending| ending.end == End::OutOfTime);
        let mut outcome = Outcome {
            end: match flaw {
                Some(_) => End::Interrupted,
                None if is_cut => End::OutOfTime,
                None => End::Finished,
            },
            skipped: endings.iter().map(|ending| ending.skipped).sum(),
            targets,
            ..Outcome::default()
        };
        let longest = endings.iter().map(|ending| ending.seconds).fold(0.0, f64::max);
        outcome.progress.elapsed = Duration::try_from_secs_f64(longest).unwrap_or_default();
        outcome.progress.hashes = endings.iter().map(|ending| ending.hashes).sum();
        outcome.add_known(store.records(&accounts.hashes, &index)?);
        let ended = endings.iter().map(|ending| ending.time).max().filter(|_| flaw.is_none());
        Ok(Merged { outcome, missing, has_changed, ended })
    }

    fn save(
        &self,
        accounts: &Accounts,
        index: &Index,
        targets: &[Target],
        store: &mut Store,
    ) -> Result<()> {
        let order =
            self.description.command().opened(accounts).and_then(|command| command.fingerprint);
        let order = self.description.order.as_ref().map(|(source, _)| source).zip(order);
        let withstood = |place: usize| {
            let (&Target::Withstood(position), Some((source, order))) = (&targets[place], order)
            else {
                return None;
            };
            let revision = accounts.hashes[place].scheme.extras.revision;
            Some(Mark { source, variant: order, stop: Stop { position, proof: order, revision } })
        };
        let markers =
            &[Marker { is_public: false, mark: Box::new(withstood) }, Marker::of_damage(targets)];
        let ledger = &mut Ledger::new(&accounts.hashes, index);
        let advance = Advance {
            ledger,
            markers,
            is_recovered: Some(&|place| targets[place].recovery().is_some()),
        };
        let all = accounts.hashes.iter().zip(targets);
        store.add_origins(accounts)?;
        store.save(
            all.clone().filter_map(|(hash, target)| Some((hash, target.recovery()?))),
            Some(advance),
            Duration::ZERO,
        )?;
        store.add_verdicts(all.filter_map(|(hash, target)| match target {
            Target::KnownWeak(known) => Some((hash, &known.reason[..], known.guesses)),
            _ => None,
        }))
    }
}

/// What became of the unrecovered hashes of one kind: they withstood the guesses before the first
/// that some shard did not make.
fn withstood(endings: &[Ending], kind: &str) -> Target {
    let (mut first_unmade, mut made) = (u64::MAX, 0u64);
    for (number, ending) in (1..).zip(endings) {
        match (ending.withstood.get(kind), Shard::new(number, endings.len() as u64)) {
            (Some(&Ok(own)), Some(shard)) => {
                first_unmade = first_unmade.min(shard.position_after(own));
                made = made.saturating_add(own);
            }
            (Some(Err(cause)), _) => return Target::Refused(cause.clone().into()),
            _ => {
                return Target::Refused(
                    format!("shard {number} has left no result for it; run that shard again")
                        .into(),
                );
            }
        }
    }
    Target::Withstood(first_unmade.min(made))
}

/// The parts of one LM or bigcrypt hash may have gone to different shards.
fn join_parts(accounts: &Accounts, targets: &mut [Target]) {
    let mut joiner = Joiner::new(&accounts.splits, targets);
    while !joiner.waiting.is_empty() {
        for (target, recovery) in joiner.join(&accounts.hashes, targets) {
            targets[target] = Target::Known(recovery.into());
            joiner.waiting.push(target);
        }
    }
}
