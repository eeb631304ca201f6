//! What has changed since the last audit of the same accounts.

use super::{Status, Verdict};
use crate::store::{PastVerdict, Trace};
use crate::{Account, Accounts, HashId, PastAudit, Result, Store};
use rayon::prelude::*;
use saltmine_formats::Hash;
use std::ops::Range;
use std::path::Path;
use std::time::SystemTime;
use zeroize::Zeroizing;

/// What has become of an account's entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It was not there.
    New,
    /// It had another hash.
    PasswordChanged,
    /// It had this hash.
    Same,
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
}

/// The last audit of each of some files.
pub struct History {
    /// Each file's accounts by their places, and its last audit.
    files: Vec<(Range<usize>, Option<PastAudit>)>,
}

fn id_of(account: &Account, accounts: &Accounts) -> Option<HashId> {
    account.target().map(|target| accounts.ids[target])
}

/// Finds each of the accounts that are there `now` among those `before`, and returns which of these are left.
fn pair_off(now: &[Trace], before: &[(Trace, Status)], pasts: &mut [Option<Past>]) -> Vec<bool> {
    let mut is_left = vec![true; before.len()];
    // A name may come twice, so those with the same hash are paired off first.
    for change in [Change::Same, Change::PasswordChanged] {
        let key =
            |trace: Trace| if change == Change::Same { Some(trace.entry) } else { trace.name };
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
    /// The last audits before `time`.
    pub fn before(time: SystemTime, accounts: &Accounts, store: &Store) -> Result<Self> {
        let last = |(path, places): (&Path, Range<usize>)| {
            let ids: Vec<HashId> = accounts.list[places.clone()]
                .iter()
                .filter_map(|account| id_of(account, accounts))
                .collect();
            Ok((places, store.audit_before(time, path, &ids)?))
        };
        Ok(Self { files: accounts.stretches().map(last).collect::<Result<_>>()? })
    }

    /// The known passwords of `accounts`, and those that their files once held under any of their
    /// names, if those were stored readably.
    pub fn passwords(&self, accounts: &Accounts, store: &Store) -> Result<Zeroizing<Vec<Vec<u8>>>> {
        let earlier = self.audits().map(|audit| &*audit.path);
        let paths = Vec::from_iter(accounts.files.iter().map(|file| &**file).chain(earlier));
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

    /// How `accounts` differ from those audits, if there were any.
    pub fn changes(&self, accounts: &Accounts, store: &Store) -> Result<Option<Changes>> {
        let Some(since) = self.time() else { return Ok(None) };
        let pasts = vec![None; accounts.list.len()];
        let mut changes = Changes { since, accounts: pasts, removed: 0, removed_names: Vec::new() };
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

    /// Stores `verdicts` as the audit that the next is compared with. It was asked for so many `guesses`.
    pub fn add<'a>(
        time: SystemTime,
        guesses: Option<u64>,
        accounts: &'a Accounts,
        verdicts: &'a [Verdict<'a>],
        store: &mut Store,
    ) -> Result<()> {
        let past = |verdict: &'a Verdict<'a>| PastVerdict {
            name: verdict.account.name.as_deref(),
            id: id_of(verdict.account, accounts),
            status: verdict.status,
        };
        let file = |(path, places): (&'a Path, Range<usize>)| {
            (
                path,
                verdicts[places.clone()].iter().map(past),
                hashes_to_lock(accounts, &verdicts[places]),
            )
        };
        store.add_audit(time, guesses, accounts.stretches().map(file))
    }
}

/// The distinct hashes of `verdicts`. The weak ones come last, so that they are used only for lack of others.
fn hashes_to_lock<'a>(accounts: &'a Accounts, verdicts: &[Verdict<'_>]) -> Vec<&'a Hash> {
    let key =
        |verdict: &Verdict<'_>| Some((verdict.status == Status::Weak, verdict.account.target()?));
    let mut keys = Vec::from_iter(verdicts.iter().filter_map(key));
    keys.sort_unstable();
    keys.dedup();
    let has_others = keys.iter().filter(|(is_weak, _)| !is_weak).count() > 3;
    keys.retain(|&(is_weak, target)| {
        !(is_weak && has_others && accounts.hashes[target].setting.salt.is_empty())
    });
    keys.into_iter().map(|(_, target)| &accounts.hashes[target]).collect()
}
