//! What an outcome means for each account.

use super::Guesses;
use super::guesses::{COMMON, MERGED};
use super::reason::Reasons;
use crate::{Account, Accounts, Credential, Limits, Outcome, Result, Store, Target};
use foldhash::HashMap;
use rayon::prelude::*;
use saltmine_schemes::Hash;

/// An account's standing, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// No password is needed.
    Empty,
    /// Its password was recovered.
    Weak,
    /// No guess could be made.
    Untested,
    /// None of the guesses made was right.
    Held,
    /// No password opens it.
    NoHash,
}

impl Status {
    /// All of them, in order.
    pub const ALL: [Self; 5] = [Self::Empty, Self::Weak, Self::Untested, Self::Held, Self::NoHash];

    /// Its word in reports.
    pub fn name(self) -> &'static str {
        ["empty", "weak", "untested", "held", "no-hash"][self as usize]
    }

    /// The status with this word.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.name() == name)
    }

    /// Whether the account can be opened by guessing.
    pub fn is_finding(self) -> bool {
        self <= Self::Weak
    }
}

/// Accounts that have one password, as their hashes or their recoveries show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sharing {
    /// The set's number, from 1.
    pub set: u32,
    /// How many accounts it has.
    pub accounts: u32,
}

/// What the audit found about one account.
#[derive(Clone)]
pub struct Verdict<'a> {
    /// The account.
    pub account: &'a Account,
    /// Its standing.
    pub status: Status,
    /// The guesses that it took to recover, or that it withstood. The former gives the password
    /// away, unless it is [rounded](crate::Recovery::rounded).
    pub guesses: u64,
    /// Why it is weak or untested.
    pub reason: Option<&'a str>,
    /// Its password, if that is known.
    pub password: Option<&'a [u8]>,
    /// How many characters that has.
    pub length: Option<u16>,
    /// Who else has its password.
    pub sharing: Option<Sharing>,
}

/// The outcome of all earlier audits of `accounts`, as the store has it.
pub fn recall(accounts: &Accounts, store: &Store) -> Result<Outcome> {
    let mut withstood = vec![0; accounts.ids.len()];
    store.marks(&accounts.ids, |target, mark| {
        if [COMMON, MERGED].contains(&mark.source) {
            withstood[target] = mark.position.max(withstood[target]);
        }
    })?;
    let limits = Limits::new(None);
    let target = |(hash, guesses): (&Hash, u64)| {
        Target::unrecovered(guesses, limits.check(hash.scheme.cost(&hash.setting)).err())
    };
    let mut targets: Vec<Target> = accounts.hashes.iter().zip(withstood).map(target).collect();
    store
        .records(&accounts.ids)?
        .into_iter()
        .for_each(|(place, record)| targets[place] = record.into());
    Ok(Outcome { targets, ..Outcome::default() })
}

/// One verdict for each account, in their order.
pub fn verdicts<'a>(
    accounts: &'a Accounts,
    outcome: &'a Outcome,
    guesses: &Guesses,
) -> Vec<Verdict<'a>> {
    let mut owners = vec![0; accounts.hashes.len()];
    accounts.list.iter().filter_map(Account::target).for_each(|target| owners[target] += 1);
    let sharings = sharings(&owners, outcome);
    let reasons = Reasons::new(guesses, outcome.targets.iter().filter_map(Target::recovery));
    let encoding = guesses.encoding;
    let verdict = |account: &'a Account| {
        let sharing = account.target().and_then(|target| sharings.get(&target).copied());
        let plain = |status, guesses, reason| Verdict {
            account,
            status,
            guesses,
            reason,
            password: None,
            length: None,
            sharing,
        };
        let target = match &account.credential {
            Credential::Empty => return plain(Status::Empty, 0, Some("no password is needed")),
            Credential::NoHash => return plain(Status::NoHash, 0, None),
            Credential::Untestable(cause) => return plain(Status::Untested, 0, Some(cause)),
            Credential::Hash { target, .. } => *target,
        };
        match &outcome.targets[target] {
            Target::Refused(cause) => plain(Status::Untested, 0, Some(cause)),
            Target::Withstood(0) => {
                plain(Status::Untested, 0, Some("the time ran out before its first common guess"))
            }
            Target::Withstood(guesses) => plain(Status::Held, *guesses, None),
            Target::KnownWeak { reason, guesses } => plain(Status::Weak, *guesses, Some(reason)),
            Target::Recovered(recovery) | Target::Known(recovery) => Verdict {
                password: Some(&recovery.password),
                length: Some(encoding.characters(&recovery.password) as u16),
                ..plain(
                    Status::Weak,
                    recovery.guesses,
                    Some(reasons.of(recovery, account, owners[target] > 1)),
                )
            },
        }
    };
    accounts.list.par_iter().map(verdict).collect()
}

/// The set of each hash whose password several accounts have. `owners` counts each hash's accounts.
fn sharings(owners: &[u32], outcome: &Outcome) -> HashMap<usize, Sharing> {
    let mut by_password: HashMap<&[u8], usize> = HashMap::default();
    let leader = |(target, known)| match Target::recovery(known) {
        Some(recovery) => *by_password.entry(&recovery.password).or_insert(target),
        None => target,
    };
    let leaders: Vec<usize> = outcome.targets.iter().enumerate().map(leader).collect();
    let mut sizes = vec![0; owners.len()];
    leaders.iter().zip(owners).for_each(|(&leader, owners)| sizes[leader] += owners);
    let (mut sharings, mut sets) = (HashMap::<usize, Sharing>::default(), 0);
    for (target, &leader) in leaders.iter().enumerate().filter(|(_, leader)| sizes[**leader] > 1) {
        sets += u32::from(leader == target);
        let sharing = sharings
            .get(&leader)
            .copied()
            .unwrap_or(Sharing { set: sets, accounts: sizes[leader] });
        sharings.insert(target, sharing);
    }
    sharings
}
