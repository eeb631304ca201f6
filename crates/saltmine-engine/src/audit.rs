//! The audit: which guesses to make, and what their outcome means for each account.

use crate::{Account, Accounts, Attack, Credential, Outcome, Target};
use saltmine_candidates::CommonPasswords;

const OWN_NAME: &str = "the account's own name";

/// Each account's name, then the built-in list.
pub fn attack(accounts: &Accounts) -> Attack<'static> {
    let name = |account: &Account| account.target().zip(account.name.clone());
    Attack {
        own_guesses: accounts.list.iter().filter_map(name).collect(),
        own_reason: "another account's name",
        ..Attack::new(&CommonPasswords, "a common password")
    }
}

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
    /// Its word in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Weak => "weak",
            Self::Untested => "untested",
            Self::Held => "held",
            Self::NoHash => "no-hash",
        }
    }
}

/// What the audit found about one account.
#[derive(Clone)]
pub struct Verdict<'a> {
    /// The account.
    pub account: &'a Account,
    /// Its hash's scheme, if it has a sound one.
    pub scheme: Option<&'static str>,
    /// Its standing.
    pub status: Status,
    /// The guesses that it took to recover, or that it withstood.
    pub guesses: u64,
    /// Why it is weak or untested.
    pub reason: Option<&'a str>,
    /// Its password, if it is weak.
    pub password: Option<&'a [u8]>,
}

/// One verdict for each account, in their order.
pub fn verdicts<'a>(accounts: &'a Accounts, outcome: &'a Outcome) -> Vec<Verdict<'a>> {
    let verdict = |account: &'a Account| {
        let about = account.target().map(|target| accounts.hashes[target].scheme.about());
        let scheme = about.map(|about| about.name);
        let plain = |status, reason| Verdict {
            account,
            scheme,
            status,
            guesses: 0,
            reason,
            password: None,
        };
        match &account.credential {
            Credential::Empty => plain(Status::Empty, Some("no password is needed")),
            Credential::NoHash => plain(Status::NoHash, None),
            Credential::Untestable(cause) => plain(Status::Untested, Some(cause)),
            Credential::Hash { target, .. } => match &outcome.targets[*target] {
                Target::Refused(cause) => plain(Status::Untested, Some(cause)),
                Target::Withstood(0) => {
                    plain(Status::Untested, Some("the audit ended before its first guess"))
                }
                &Target::Withstood(guesses) => Verdict { guesses, ..plain(Status::Held, None) },
                Target::Recovered(recovery) | Target::Known(recovery) => {
                    let password = &recovery.password[..];
                    let name = about
                        .zip(account.name.as_ref())
                        .map(|(about, name)| about.significant(name));
                    let (reason, guesses) = match password {
                        [] => ("the empty password", recovery.guesses),
                        _ if name == Some(password) => (OWN_NAME, 1),
                        _ => (&recovery.reason[..], recovery.guesses),
                    };
                    Verdict {
                        guesses,
                        password: Some(password),
                        ..plain(Status::Weak, Some(reason))
                    }
                }
            },
        }
    };
    accounts.list.iter().map(verdict).collect()
}
