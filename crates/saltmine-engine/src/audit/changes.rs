//! What has changed since the last audit of the same accounts.

use super::{Status, Verdict};
use crate::{Account, Accounts, HashId, PastAudit, PastVerdict, Result, Store};

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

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
    /// The accounts that are gone.
    pub removed: Vec<PastVerdict>,
}

/// The last audit of each of some files.
pub struct History {
    /// Each file's accounts by their places, and its last audit.
    files: Vec<(Range<usize>, Option<PastAudit>)>,
}

fn id_of(account: &Account, accounts: &Accounts) -> Option<HashId> {
    account.target().map(|target| accounts.ids[target])
}

/// The places of each file's accounts.
fn stretches(accounts: &Accounts) -> impl Iterator<Item = (&Path, Range<usize>)> {
    accounts.files.iter().scan(0, |start, file| {
        let count = accounts.list[*start..]
            .iter()
            .take_while(|account| Arc::ptr_eq(&account.file, file))
            .count();
        *start += count;
        Some((&**file, *start - count..*start))
    })
}

/// Finds each of the accounts at `places` among those `before`, and returns which of these are left.
fn pair_off(
    accounts: &Accounts,
    places: Range<usize>,
    before: &[PastVerdict],
    pasts: &mut [Option<Past>],
) -> Vec<bool> {
    let mut is_left = vec![true; before.len()];
    // A name may come twice, so those with the same hash are paired off first.
    for change in [Change::Same, Change::PasswordChanged] {
        let id = |id: Option<HashId>| id.filter(|_| change == Change::Same);
        let old_key = |place: usize| (before[place].name.as_deref(), id(before[place].id));
        let new_key = |place: usize| {
            let account = &accounts.list[places.start + place];
            (account.name.as_deref(), id(id_of(account, accounts)))
        };
        let can_pair = |place: &usize| {
            is_left[*place] && (change == Change::Same || before[*place].name.is_some())
        };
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
                pasts[place] = Some(Past { change, status: Some(before[other].status) });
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
        Ok(Self { files: stretches(accounts).map(last).collect::<Result<_>>()? })
    }

    /// The known passwords that the files of `accounts` hold or once held, under any of their names.
    pub fn passwords(&self, accounts: &Accounts, store: &Store) -> Result<Vec<Vec<u8>>> {
        let earlier = self.audits().map(|audit| &*audit.path);
        store.passwords_from(
            &accounts.files.iter().map(|file| &**file).chain(earlier).collect::<Vec<_>>(),
        )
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
        let mut changes =
            Changes { since, accounts: vec![None; accounts.list.len()], removed: Vec::new() };
        for (places, audit) in &self.files {
            let Some(audit) = audit else { continue };
            let (before, pasts) =
                (store.verdicts_of(audit)?, &mut changes.accounts[places.clone()]);
            let is_left = pair_off(accounts, places.clone(), &before, pasts);
            pasts.iter_mut().for_each(|past| {
                _ = past.get_or_insert(Past { change: Change::New, status: None })
            });
            changes.removed.extend(
                before.into_iter().zip(is_left).filter_map(|(old, is_left)| is_left.then_some(old)),
            );
        }
        Ok(Some(changes))
    }

    /// Stores `verdicts` as the audit that the next is compared with.
    pub fn add(
        time: SystemTime,
        accounts: &Accounts,
        verdicts: &[Verdict<'_>],
        store: &mut Store,
    ) -> Result<()> {
        let past = |verdict: &Verdict<'_>| PastVerdict {
            name: verdict.account.name.clone(),
            id: id_of(verdict.account, accounts),
            status: verdict.status,
        };
        store.add_audit(
            time,
            stretches(accounts).map(|(path, places)| (path, verdicts[places].iter().map(past))),
        )
    }
}
