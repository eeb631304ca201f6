//! What has changed since the last audit of the same accounts.

use super::Status;
use crate::store::{Envelope, NewAudit, PastVerdict, Trace, content_of};
use crate::{Account, Accounts, HashId, PastAudit, Result, Store, Totals};
use rayon::prelude::*;
use saltmine_formats::Hash;
use std::ops::Range;
use std::time::{Duration, SystemTime};
use zeroize::Zeroizing;

/// An audit that ended so long ago is an earlier day's, even if a daily one runs late.
const ANOTHER_DAY: Duration = Duration::from_secs(20 * 3600);
/// How many hashes are compared to recognise a file under a new name.
const SAMPLE: usize = 500;

/// What has become of an account's entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It was not there.
    New,
    /// It had another hash.
    PasswordChanged,
    /// It had this hash.
    Same,
    /// It was there, and only its status is known.
    Untold,
}

/// An account beside the last audit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Past {
    /// What has become of it.
    pub change: Change,
    /// Its standing then.
    pub status: Option<Status>,
}

/// The accounts beside the last audit.
#[derive(Clone, Debug)]
pub struct Changes {
    /// When that was.
    pub since: SystemTime,
    /// One for each account, unless its file was not audited before.
    pub accounts: Vec<Option<Past>>,
    /// How many accounts are gone.
    pub removed: usize,
    /// Their names, where enough of their file's hashes are left to unseal them.
    pub removed_names: Vec<Vec<u8>>,
    /// The totals of that audit, after those of some before it.
    pub trend: Vec<Totals>,
}

/// An earlier audit of each of some files.
pub struct History {
    /// Each file's accounts by their places, and its audit.
    files: Vec<(Range<usize>, Option<PastAudit>)>,
}

fn id_of(account: &Account, accounts: &Accounts) -> Option<HashId> {
    account.target().map(|target| accounts.ids[target])
}

/// Finds each of the accounts that are there `now` among those `before`, and returns which of these are left.
fn pair_off(now: &[Trace], before: &[(Trace, Status)], pasts: &mut [Option<Past>]) -> Vec<bool> {
    let mut is_left = vec![true; before.len()];
    for (place, (trace, (old, status))) in now.iter().zip(before).enumerate() {
        if trace.entry == old.entry {
            (is_left[place], pasts[place]) =
                (false, Some(Past { change: Change::Same, status: Some(*status) }));
        }
    }
    // A name may come twice, so those with the same hash are paired off first.
    for change in [Change::Same, Change::PasswordChanged] {
        let key = |trace: Trace| {
            if change == Change::Same { Some(trace.entry) } else { trace.name.map(i64::from) }
        };
        let (old_key, new_key) =
            (|place: usize| key(before[place].0), |place: usize| key(now[place]));
        let can_pair = |place: &usize| is_left[*place] && old_key(*place).is_some();
        let mut old: Vec<usize> = (0..before.len()).filter(can_pair).collect();
        let mut new: Vec<usize> =
            (0..pasts.len()).filter(|&place| pasts[place].is_none()).collect();
        rayon::join(
            || old.sort_by_key(|&place| old_key(place)),
            || new.sort_by_key(|&place| new_key(place)),
        );
        let mut old = old.into_iter().peekable();
        for place in new {
            while old.next_if(|&other| old_key(other) < new_key(place)).is_some() {}
            if let Some(other) = old.next_if(|&other| old_key(other) == new_key(place)) {
                is_left[other] = false;
                pasts[place] = Some(Past { change, status: Some(before[other].1) });
            }
        }
    }
    is_left
}

impl History {
    /// The audits that one which ends at `time` is compared with: each file's last of an earlier day, or
    /// else the last in which it was different. Running again so loses no comparison.
    pub fn before(time: SystemTime, accounts: &Accounts, store: &Store) -> Result<Self> {
        Self::choose(time, accounts, store, |own, audits| {
            let is_old = |audit: &PastAudit| audit.time + ANOTHER_DAY <= time;
            audits.iter().position(is_old).or_else(|| {
                let content = content_of(
                    own.iter().map(|account| (account.name.as_deref(), id_of(account, accounts))),
                );
                audits.iter().position(|audit| audit.content != content)
            })
        })
    }

    /// The last audits.
    pub fn latest(accounts: &Accounts, store: &Store) -> Result<Self> {
        Self::choose(SystemTime::now(), accounts, store, |_, _| Some(0))
    }

    /// For each file, the audit that `pick` takes of its own, or else of its copies', or else the first of those.
    fn choose(
        time: SystemTime,
        accounts: &Accounts,
        store: &Store,
        pick: impl Fn(&[Account], &[PastAudit]) -> Option<usize>,
    ) -> Result<Self> {
        let picked = |places: &Range<usize>, audits: &[PastAudit]| {
            audits.first()?;
            audits.get(pick(&accounts.list[places.clone()], audits)?).cloned()
        };
        let (mut files, mut lasts, mut samples) = (Vec::new(), Vec::new(), Vec::new());
        for (path, places) in accounts.stretches() {
            let audits = store.audits_before(time, path)?;
            let own = picked(&places, &audits);
            let ids =
                accounts.list[places.clone()].iter().filter_map(|account| id_of(account, accounts));
            let count = if own.is_none() { ids.clone().count() } else { 0 };
            samples.push(ids.step_by(count.div_ceil(SAMPLE).max(1)).take(count).collect());
            lasts.push(audits.into_iter().next());
            files.push((places, own));
        }
        for (((places, own), last), copies) in
            files.iter_mut().zip(lasts).zip(store.audits_of_copies(time, &samples)?)
        {
            // Files that are audited side by side may share their hashes, and are no copies of each other.
            let copies = Vec::from_iter(
                copies
                    .into_iter()
                    .filter(|copy| last.as_ref().is_none_or(|last| copy.time < last.time)),
            );
            *own = own
                .take()
                .or_else(|| picked(places, &copies))
                .or(last)
                .or(copies.into_iter().next());
        }
        Ok(Self { files })
    }

    /// The known passwords of `accounts`, and those that their files once held under any of their
    /// names, if those were stored readably.
    pub fn passwords(&self, accounts: &Accounts, store: &Store) -> Result<Zeroizing<Vec<Vec<u8>>>> {
        let earlier = self.audits().map(|audit| audit.path.as_path());
        let paths = Vec::from_iter(accounts.files.iter().map(|file| file.as_path()).chain(earlier));
        store.passwords_from(accounts, &paths)
    }

    /// The fewest guesses that they were asked to make, if each was given a number.
    pub fn guesses(&self) -> Option<u64> {
        self.files.iter().map(|(_, audit)| audit.as_ref()?.guesses).min().flatten()
    }

    fn audits(&self) -> impl Iterator<Item = &PastAudit> {
        self.files.iter().filter_map(|(_, audit)| audit.as_ref())
    }

    /// When the latest of them was.
    pub fn time(&self) -> Option<SystemTime> {
        self.audits().map(|audit| audit.time).max()
    }

    /// The totals at the times when all of them were audited.
    fn trend(&self) -> Vec<Totals> {
        let and = |all: Vec<Totals>, own: Vec<Totals>| {
            let sum = |Totals { time, accounts, findings }| {
                let own = own.iter().find(|own| own.time == time)?;
                Some(Totals {
                    time,
                    accounts: accounts + own.accounts,
                    findings: findings + own.findings,
                })
            };
            all.into_iter().filter_map(sum).collect()
        };
        self.audits().map(|audit| audit.trend.clone()).reduce(and).unwrap_or_default()
    }

    /// How `accounts` differ from those audits, if there were any.
    pub fn changes(&self, accounts: &Accounts, store: &Store) -> Result<Option<Changes>> {
        let Some(since) = self.time() else { return Ok(None) };
        let pasts = vec![None; accounts.list.len()];
        let mut changes = Changes {
            since,
            accounts: pasts,
            removed: 0,
            removed_names: Vec::new(),
            trend: self.trend(),
        };
        for (places, audit) in &self.files {
            let Some(audit) = audit else { continue };
            let (own, pasts) =
                (&accounts.list[places.clone()], &mut changes.accounts[places.clone()]);
            let trace =
                |account: &Account| audit.trace(account.name.as_deref(), id_of(account, accounts));
            let now: Vec<Trace> = own.par_iter().map(trace).collect();
            let is_left = pair_off(&now, &store.traces_of(audit)?, pasts);
            pasts.iter_mut().for_each(|past| {
                _ = past.get_or_insert(Past { change: Change::New, status: None })
            });
            if is_left.contains(&true) {
                let targets = own.iter().flat_map(Account::targets).copied();
                changes.removed += is_left.iter().filter(|is_left| **is_left).count();
                changes.removed_names.extend(store.names_in(audit, &is_left, accounts, targets)?);
            }
        }
        Ok(Some(changes))
    }

    /// Stores the `statuses` of `accounts` as an audit that was compared with these. It was asked for so many `guesses`.
    pub fn add<'a>(
        &'a self,
        time: SystemTime,
        guesses: Option<u64>,
        accounts: &'a Accounts,
        statuses: &'a [Status],
        store: &mut Store,
    ) -> Result<()> {
        let past = |(account, &status): (&'a Account, &Status)| PastVerdict {
            name: account.name.as_deref(),
            id: id_of(account, accounts),
            status,
        };
        let files = accounts.stretches().zip(&self.files).map(|((path, places), (_, baseline))| {
            let own = accounts.list[places.clone()].iter().zip(&statuses[places]);
            NewAudit {
                path,
                verdicts: own.clone().map(past),
                hashes: hashes_to_lock(accounts, own),
                baseline: baseline.as_ref(),
            }
        });
        store.add_audit(time, guesses, files)
    }
}

/// Some distinct hashes of the `own` accounts. The weak ones come last, so that they are used only for lack of others.
fn hashes_to_lock<'a>(
    accounts: &'a Accounts,
    own: impl ExactSizeIterator<Item = (&'a Account, &'a Status)>,
) -> Vec<&'a Hash> {
    let mut keys = Vec::with_capacity(own.len());
    keys.extend(
        own.filter_map(|(account, &status)| {
            Some((status == Status::Weak, account.target()? as u32))
        }),
    );
    keys.sort_unstable();
    keys.dedup();
    let has_others = keys.iter().filter(|(is_weak, _)| !is_weak).count() > 3;
    let hashes = keys.iter().map(|&(is_weak, target)| (is_weak, &accounts.hashes[target as usize]));
    let is_fit =
        |(is_weak, hash): &(bool, &Hash)| !(*is_weak && has_others && hash.setting.salt.is_empty());
    Envelope::chosen(hashes.filter(is_fit).map(|(_, hash)| hash))
}
