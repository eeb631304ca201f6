//! Puts the shards' results together.

use super::{Ending, Job, kind_of, read_status};
use crate::run::Joiner;
use crate::store::{Finds, Mark, Record};
use crate::{Accounts, End, HashId, Outcome, Recovery, Result, Store, Target};
use foldhash::HashMap;
use saltmine_candidates::{Fingerprint, Shard};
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
        let mut records = self.records(&[])?;
        Ok(accounts.ids.iter().map(|id| records.remove(id)?.recovery()).collect())
    }

    fn records(&self, copies: &[Self]) -> Result<HashMap<HashId, Record>> {
        let mut all = Vec::new();
        for job in copies.iter().chain([self]) {
            all.extend(Finds::of(&job.folder).read()?);
        }
        // Of several guesses that open one hash, the earliest comes last, and stays.
        all.sort_by(|(_, a), (_, b)| (b.guesses, &b.reason).cmp(&(a.guesses, &a.reason)));
        Ok(all.into_iter().collect())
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
        let (mut records, mut kinds) = (self.records(copies)?, HashMap::default());
        let target = |(id, hash)| match (records.remove(id), flaw) {
            (Some(record), _) => record.into(),
            (None, Some(flaw)) => Target::Refused(flaw.into()),
            (None, None) => kinds
                .entry(kind_of(hash))
                .or_insert_with_key(|kind| withstood(&endings, kind))
                .clone(),
        };
        let mut targets: Vec<Target> =
            accounts.ids.iter().zip(&accounts.hashes).map(target).collect();
        join_parts(accounts, &mut targets);
        self.save(accounts, &targets, store)?;
        if !self.description.is_repeatable {
            for (place, record) in store.records(&accounts.ids)? {
                targets[place] = record.into();
            }
        }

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
        outcome.progress.recovered = outcome.targets.iter().filter_map(Target::recovery).count();
        let ended = endings.iter().map(|ending| ending.time).max().filter(|_| flaw.is_none());
        Ok(Merged { outcome, missing, has_changed, ended })
    }

    fn save(&self, accounts: &Accounts, targets: &[Target], store: &mut Store) -> Result<()> {
        let (mut recoveries, mut verdicts, mut marks) = (Vec::new(), Vec::new(), Vec::new());
        for ((target, hash), &id) in targets.iter().zip(&accounts.hashes).zip(&accounts.ids) {
            match (target.clone(), &self.description.order) {
                (Target::Recovered(found) | Target::Known(found), _) => {
                    recoveries.push((hash, found))
                }
                (Target::KnownWeak { reason, guesses }, _) => {
                    verdicts.push((hash, Recovery { password: Vec::new(), reason, guesses }));
                }
                (Target::Withstood(position @ 1..), Some((source, order))) => {
                    let (variant, proof) = (Fingerprint(*order), Fingerprint(*order));
                    marks.push((id, Mark { source, variant, position, proof }));
                }
                _ => {}
            }
        }
        store.add_origins(accounts)?;
        store.save(recoveries.iter().map(|(hash, found)| (*hash, found)), marks, Duration::ZERO)?;
        let kept = std::mem::replace(&mut store.keeps_passwords, false);
        let added = store.add(verdicts.iter().map(|(hash, found)| (*hash, found)));
        store.keeps_passwords = kept;
        added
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
            (Some(Err(cause)), _) => return Target::Refused(cause.clone()),
            _ => {
                return Target::Refused(format!(
                    "shard {number} recovered it, and that file is lost"
                ));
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
            targets[target] = Target::Known(recovery);
            joiner.waiting.push(target);
        }
    }
}
