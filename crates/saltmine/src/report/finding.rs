//! The kinds of finding, which matter most, and which standards speak of them.

use super::Report;
use saltmine_engine::audit::{Status, Verdict};
use saltmine_engine::{Accounts, Kind, Recovery, Standing};
use saltmine_formats::Advice;
use serde::Serialize;
use std::cmp::Reverse;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    Weak,
    Empty,
    Shared,
    Outdated,
    LowCost,
    Untested,
}

impl Finding {
    pub const ALL: [Self; 6] =
        [Self::Weak, Self::Empty, Self::Shared, Self::Outdated, Self::LowCost, Self::Untested];

    /// Its word in `--fail-on`.
    pub fn name(self) -> &'static str {
        ["weak", "empty", "shared", "outdated", "low-cost", "untested"][self as usize]
    }

    /// Those of one account. A former password that is shared is no longer anybody's.
    pub fn of(verdict: &Verdict<'_>, accounts: &Accounts) -> impl Iterator<Item = Self> + use<> {
        let by_status = match verdict.status {
            Status::Weak => Some(Self::Weak),
            Status::Empty => Some(Self::Empty),
            Status::Untested => Some(Self::Untested),
            Status::Held | Status::NoHash => None,
        };
        let by_advice = |advice| {
            if matches!(advice, Advice::LowCost(_)) { Self::LowCost } else { Self::Outdated }
        };
        let shared =
            verdict.sharing.filter(|_| verdict.account.kind != Kind::History).map(|_| Self::Shared);
        [by_status, shared, verdict.advice(accounts).map(by_advice)].into_iter().flatten()
    }

    /// What it is, and its clauses of NIST SP 800-63B-4, PCI DSS 4.0.1 and CIS Controls 8.
    fn clauses(self) -> (&'static str, [Option<&'static str>; 3]) {
        let unique = Some("5.2: use unique passwords");
        let (unreadable, at_rest) = (
            Some("8.3.2: stored passwords are unreadable"),
            Some("3.11: encrypt sensitive data at rest"),
        );
        match self {
            Self::Weak => (
                "A password that is guessed, breached or readable",
                [
                    Some(
                        "3.1.1.2: refuse common and breached passwords, and force a change after a compromise",
                    ),
                    Some("8.3.6, if it has under 12 characters, or lacks letters or digits"),
                    unique,
                ],
            ),
            Self::Empty => (
                "No password is needed",
                [
                    Some("3.1.1.2: a least length"),
                    Some("8.3.1: all access is authenticated"),
                    unique,
                ],
            ),
            Self::Shared => (
                "One password for several accounts",
                [
                    Some("3.1.1: a password is secret"),
                    Some("8.2.2: shared credentials are an exception"),
                    unique,
                ],
            ),
            Self::Outdated => (
                "An outdated way of storing it",
                [Some("3.1.1.2: salt it, and use a password hash"), unreadable, at_rest],
            ),
            Self::LowCost => (
                "A hash whose cost is too low",
                [Some("3.1.1.2: a cost as high as is practical"), unreadable, at_rest],
            ),
            Self::Untested => ("Not tested, so nothing is shown", [None; 3]),
        }
    }
}

#[derive(Serialize)]
pub struct Standard {
    pub finding: Finding,
    pub meaning: &'static str,
    pub accounts: usize,
    pub nist_sp_800_63b_4: Option<&'static str>,
    pub pci_dss_4: Option<&'static str>,
    pub cis_controls_8: Option<&'static str>,
}

impl Report<'_> {
    pub(super) fn standards(&self) -> [Standard; 6] {
        Finding::ALL.map(|finding| {
            let (meaning, [nist_sp_800_63b_4, pci_dss_4, cis_controls_8]) = finding.clauses();
            let accounts = self.counts.findings[finding as usize];
            Standard { finding, meaning, accounts, nist_sp_800_63b_4, pci_dss_4, cis_controls_8 }
        })
    }

    /// What may be told of the standing of the account at `place`. Its age or its rights would single it out.
    pub(super) fn standing(&self, place: usize) -> Standing {
        if self.flags.anonymise {
            Standing::default()
        } else {
            self.verdicts[place].account.standing
        }
    }

    /// The places of the weak and empty accounts, the most harmful first. It rests on what is shown alone.
    pub(super) fn by_harm(&self) -> Vec<usize> {
        let mut places =
            Vec::from_iter(self.places().filter(|&place| self.verdicts[place].status.is_finding()));
        places.sort_by_cached_key(|&place| {
            let (Verdict { account, status, guesses, sharing, .. }, standing) =
                (&self.verdicts[place], self.standing(place));
            let is_unusable =
                account.locked || standing.lacks_shell || standing.has_ended(self.context.today);
            let later = [
                self.context.accepted.of(account).is_some(),
                account.kind == Kind::History,
                is_unusable,
                !standing.is_privileged,
            ];
            (
                later,
                *status,
                Recovery::rounded(*guesses),
                Reverse(sharing.map(|sharing| sharing.accounts)),
            )
        });
        places
    }
}
