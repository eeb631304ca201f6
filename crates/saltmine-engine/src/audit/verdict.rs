//! What an outcome means for each account.

use super::depth::Depth;
use super::guesses::{COMMON, MERGED};
use super::reason::Reasons;
use super::sharing::Sharings;
use super::{Guesses, Settling, Sharing};
use crate::store::{Index, Mark, StoredMark};
use crate::{Account, Accounts, Credential, Limits, Outcome, Recovery, Result, Store, Target};
use rayon::prelude::*;
use saltmine_formats::Hash;
use std::sync::Arc;

/// An account's standing, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// No password is needed.
    Empty,
    /// Its password was recovered, or is stored so that anyone can read it.
    Weak,
    /// Too few guesses were made, or it is not certain what they should be hashed as.
    Untested,
    /// Its scheme is certain, and it withstood the first 1,000 guesses or all that were asked for.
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

/// Why an account is weak or untested, in words for people.
#[derive(Clone)]
pub enum Reason<'a> {
    /// Its own.
    Own(&'a str),
    /// One that was worked out for many.
    Shared(Arc<str>),
}

impl std::ops::Deref for Reason<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Own(text) => text,
            Self::Shared(text) => text,
        }
    }
}

/// What the audit found about one account.
#[derive(Clone)]
pub struct Verdict<'a> {
    /// The account.
    pub account: &'a Account,
    /// The place of its hash, unless it has none or its scheme is in doubt.
    pub target: Option<usize>,
    /// Its standing.
    pub status: Status,
    /// The guesses that it took to recover, or that it withstood. The former gives the password
    /// away, unless it is [rounded](crate::Recovery::rounded).
    pub guesses: u64,
    /// Why it is weak or untested.
    pub reason: Option<Reason<'a>>,
    /// Its password, if that is known.
    pub password: Option<&'a [u8]>,
    /// How many characters that has.
    pub length: Option<u16>,
    /// Who else has its password.
    pub sharing: Option<Sharing>,
}

/// The outcome of all earlier audits of `accounts`, as the store has it. The last was `asked` for so many guesses.
pub fn recall(accounts: &Accounts, store: &Store, asked: Option<u64>) -> Result<Outcome> {
    let (mut withstood, mut damaged) = (vec![0; accounts.ids.len()], Vec::new());
    let index = Index::new(&accounts.ids);
    store.marks(&accounts.hashes, &index, |target, StoredMark { mark, .. }| {
        damaged.extend((mark == Mark::DAMAGED).then_some(target));
        if [COMMON, MERGED].contains(&mark.source)
            && mark.stop.revision == accounts.hashes[target].scheme.extras.revision
        {
            withstood[target] = mark.stop.position.max(withstood[target]);
        }
    })?;
    let limits = Limits::new(None);
    let target = |(hash, guesses): (&Hash, u64)| {
        Target::unrecovered(guesses, limits.check(hash.cost()).err())
    };
    let mut targets: Vec<Target> = accounts.hashes.iter().zip(withstood).map(target).collect();
    damaged.into_iter().for_each(|place| targets[place] = Target::Damaged);
    let mut outcome = Outcome { targets, asked, ..Outcome::default() };
    outcome.add_known(store.records(&accounts.hashes, &index)?);
    Ok(outcome)
}

/// One verdict for each account, in their order.
pub fn verdicts<'a>(
    accounts: &'a Accounts,
    outcome: &'a Outcome,
    guesses: &Guesses,
) -> Vec<Verdict<'a>> {
    let settling = Settling::new(accounts, &outcome.targets);
    let targets = accounts.list.iter().map(|account| Some(settling.of(account)?.target));
    let password = |account: &'a Account, target: Option<usize>| {
        let recovery = account.plain_password().or_else(|| outcome.targets[target?].recovery());
        recovery.map(|found| &found.password[..])
    };
    let secrets = accounts.list.iter().zip(targets.clone());
    let secrets = secrets.map(|(account, target)| (password(account, target), target));
    let sharings = Sharings::new(accounts.hashes.len(), secrets);
    let Depth { needed, shortfall } = Depth::new(&accounts.hashes, outcome, targets.flatten());
    let shortfall = Reason::Shared(shortfall.into());
    let reasons = Reasons::new(guesses, outcome.targets.iter().filter_map(Target::recovery));
    let encoding = guesses.encoding;

    let verdict = |account: &'a Account| {
        let reading = settling.of(account);
        let own = reading.map(|reading| reading.target);
        let sharing = sharings.of(password(account, own), own);
        let target =
            reading.filter(|reading| reading.doubt.is_none()).map(|reading| reading.target);
        let plain = |status, guesses, reason: Option<&'a str>| {
            let reason = reason.map(Reason::Own);
            Verdict {
                account,
                target,
                status,
                guesses,
                reason,
                password: None,
                length: None,
                sharing,
            }
        };
        let weak = |recovery: &'a Recovery, reason: &'a str| Verdict {
            password: Some(&recovery.password),
            length: Some(encoding.characters(&recovery.password) as u16),
            ..plain(Status::Weak, recovery.guesses, Some(reason))
        };
        let Some(reading) = reading else {
            let how = account.warning().filter(|_| account.kind == crate::Kind::Archive);
            return match &account.credential {
                Credential::Plain(recovery) => weak(recovery, &recovery.reason),
                Credential::Reversible => plain(Status::Weak, 0, Some(Credential::REVERSIBLE)),
                Credential::Empty => plain(Status::Empty, 0, how.or(Some(Credential::EMPTY))),
                Credential::Untestable(cause) => plain(Status::Untested, 0, Some(cause)),
                Credential::NoHash | Credential::Hash { .. } => plain(Status::NoHash, 0, how),
            };
        };
        match (&outcome.targets[reading.target], reading.doubt) {
            (Target::Refused(cause), _) => plain(Status::Untested, 0, Some(cause)),
            (Target::Damaged, _) => plain(Status::Untested, 0, Some(Target::DAMAGE)),
            (&Target::Withstood(made), _) if made < needed => {
                Verdict { reason: Some(shortfall.clone()), ..plain(Status::Untested, made, None) }
            }
            (&Target::Withstood(made), Some(doubt)) => {
                plain(Status::Untested, made, Some(doubt.cause()))
            }
            (&Target::Withstood(made), None) => plain(Status::Held, made, None),
            (Target::KnownWeak(known), _) => {
                plain(Status::Weak, known.guesses, Some(&known.reason))
            }
            (Target::Recovered(recovery) | Target::Known(recovery), _) => weak(
                recovery,
                reasons.of(recovery, account, sharings.has_several_owners(reading.target)),
            ),
        }
    };
    accounts.list.par_iter().map(verdict).collect()
}
