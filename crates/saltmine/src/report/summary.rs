//! The figures that sum a report up, and their sentences.

use super::finding::Finding;
use super::{Context, Ending, Report};
use crate::output::{self, count};
use indicatif::HumanCount;
use saltmine_engine::audit::{BreachList, Change, Changes, Past, Status, Verdict};
use saltmine_engine::{Accounts, Kind, Totals};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize)]
pub struct Counts {
    pub accounts: usize,
    pub weak: usize,
    pub empty: usize,
    pub held: usize,
    pub untested: usize,
    pub no_hash: usize,
    /// Of the weak and empty ones, how many are not users who can log in.
    pub findings_locked: usize,
    pub findings_machine: usize,
    pub findings_history: usize,
    /// And how many administer their systems.
    pub findings_privileged: usize,
    pub locked: usize,
    pub machine: usize,
    pub history: usize,
    pub privileged: usize,
    pub sharing: usize,
    pub breached: usize,
    /// The accounts that have a finding, and are accepted.
    pub accepted: usize,
    /// For each kind of finding, its accounts, and those of them that are not accepted.
    #[serde(skip)]
    pub findings: [usize; Finding::ALL.len()],
    #[serde(skip)]
    pub unaccepted: [usize; Finding::ALL.len()],
}

/// One audit of a trend.
#[derive(Serialize, Deserialize)]
pub struct Point {
    /// In RFC 3339.
    date: String,
    accounts: usize,
    /// The weak and empty ones.
    findings: usize,
}

impl Point {
    pub fn of(&Totals { time, accounts, findings }: &Totals) -> Self {
        Self { date: humantime::format_rfc3339_seconds(time).to_string(), accounts, findings }
    }

    pub fn totals(&self) -> Option<Totals> {
        Some(Totals {
            time: humantime::parse_rfc3339(&self.date).ok()?,
            accounts: self.accounts,
            findings: self.findings,
        })
    }
}

/// Such as `2 weak, 1 held`, without the zeros.
fn listed(parts: &[(usize, &str)]) -> String {
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    parts
        .map(|(number, word)| format!("{} {word}", HumanCount(*number as u64)))
        .collect::<Vec<_>>()
        .join(", ")
}

impl Counts {
    pub fn new(accounts: &Accounts, verdicts: &[Verdict<'_>], context: &Context<'_>) -> Self {
        let mut all = Self { accounts: verdicts.len(), ..Self::default() };
        for verdict @ Verdict { account, status, .. } in verdicts {
            *match status {
                Status::Empty => &mut all.empty,
                Status::Weak => &mut all.weak,
                Status::Untested => &mut all.untested,
                Status::Held => &mut all.held,
                Status::NoHash => &mut all.no_hash,
            } += 1;
            for (is_apart, count, findings) in [
                (account.locked, &mut all.locked, &mut all.findings_locked),
                (account.kind == Kind::Machine, &mut all.machine, &mut all.findings_machine),
                (account.kind == Kind::History, &mut all.history, &mut all.findings_history),
                (account.standing.is_privileged, &mut all.privileged, &mut all.findings_privileged),
            ] {
                *count += usize::from(is_apart && *status != Status::NoHash);
                *findings += usize::from(is_apart && status.is_finding());
            }
            all.sharing += usize::from(verdict.sharing.is_some());
            all.breached += usize::from(
                verdict.target.and_then(|target| context.breaches.count(target)).is_some(),
            );
            let is_accepted = context.accepted.of(account).is_some();
            all.accepted +=
                usize::from(is_accepted && Finding::of(verdict, accounts).next().is_some());
            for kind in Finding::of(verdict, accounts) {
                all.findings[kind as usize] += 1;
                all.unaccepted[kind as usize] += usize::from(!is_accepted);
            }
        }
        all
    }

    pub fn headline(&self) -> String {
        let Self { weak, empty, untested, held, no_hash, .. } = *self;
        let parts = [
            (empty, "empty"),
            (weak, "weak"),
            (untested, "untested"),
            (held, "held"),
            (no_hash, "without a hash"),
        ];
        format!("{}: {}.", count(self.accounts, "account", "accounts"), listed(&parts))
    }

    /// The entries that are counted apart, and the shared passwords.
    pub fn details(&self) -> Vec<String> {
        let apart = [
            (self.privileged, self.findings_privileged, "Privileged accounts"),
            (self.locked, self.findings_locked, "Locked, but with a hash"),
            (self.machine, self.findings_machine, "Machine accounts"),
            (self.history, self.findings_history, "Former passwords"),
        ];
        let sentence = |(all, findings, what): (usize, usize, &str)| {
            (all > 0).then(|| {
                format!(
                    "{what}: {}, of which {} weak.",
                    HumanCount(all as u64),
                    HumanCount(findings as u64)
                )
            })
        };
        let sharing = (self.sharing > 0).then(|| {
            format!("{} accounts share a password with another.", HumanCount(self.sharing as u64))
        });
        let accepted = (self.accepted > 0)
            .then(|| format!("Accepted for now: {}.", HumanCount(self.accepted as u64)));
        apart.into_iter().filter_map(sentence).chain(sharing).chain(accepted).collect()
    }
}

#[derive(Serialize)]
pub struct ChangeCounts {
    since: String,
    new: usize,
    removed: usize,
    password_changed: usize,
    newly_weak: usize,
    still_weak: usize,
    no_longer_weak: usize,
    /// Empty in a report without names.
    pub removed_names: Vec<String>,
}

impl ChangeCounts {
    pub fn new(changes: &Changes, verdicts: &[Verdict<'_>], is_anonymous: bool) -> Self {
        let pairs = || {
            changes
                .accounts
                .iter()
                .zip(verdicts)
                .filter_map(|(past, now)| Some(((*past)?, now.status)))
        };
        let with = |change: Change| pairs().filter(|(past, _)| past.change == change).count();
        let was_weak = |past: &Past| past.status.is_some_and(Status::is_finding);
        let weak = |before: bool| {
            pairs().filter(|(past, now)| was_weak(past) == before && now.is_finding()).count()
        };
        // Fewer guesses at the same hash have mended nothing.
        let is_mended = |(past, now): &(Past, Status)| {
            was_weak(past)
                && *now >= Status::Held
                && (past.change != Change::Same || *now == Status::NoHash)
        };
        let names = changes.removed_names.iter().filter(|_| !is_anonymous);
        Self {
            since: output::date(changes.since),
            new: with(Change::New),
            removed: changes.removed,
            password_changed: with(Change::PasswordChanged),
            newly_weak: weak(false),
            still_weak: weak(true),
            no_longer_weak: pairs().filter(is_mended).count(),
            removed_names: names.map(|name| String::from_utf8_lossy(name).into()).collect(),
        }
    }

    pub fn sentence(&self) -> String {
        let changes = listed(&[
            (self.new, "new"),
            (self.removed, "removed"),
            (self.password_changed, "with a changed password"),
            (self.newly_weak, "newly weak"),
            (self.no_longer_weak, "no longer weak"),
        ]);
        let changes = if changes.is_empty() { "nothing has changed" } else { &changes };
        let still = if self.still_weak > 0 {
            format!("; {}", listed(&[(self.still_weak, "still weak")]))
        } else {
            String::new()
        };
        format!("Since the audit of {}: {changes}{still}.", self.since)
    }
}

impl Report<'_> {
    pub(super) fn about_shards(&self) -> Option<String> {
        self.run.as_ref()?.about_shards()
    }

    /// What came of each list of breached passwords.
    pub(super) fn about_breaches(&self) -> Vec<String> {
        let about = |list: &BreachList| {
            let (wanted, entries) =
                (count(list.looked_up, "hash", "hashes"), HumanCount(list.entries));
            let problems = String::from_iter(
                list.problems.iter().map(|problem| format!(" Beware: {problem}.")),
            );
            format!(
                "Of {wanted} looked up in a list of about {entries} breached {} hashes, it has {}.{problems}",
                list.hash,
                HumanCount(list.found as u64)
            )
        };
        self.context.breaches.lists.iter().map(about).collect()
    }

    /// What "held" is worth, if any account did.
    pub(super) fn caveat(&self) -> Option<&'static str> {
        if self.counts.no_hash == self.counts.accounts {
            return Some("No password was tested.");
        }
        (self.counts.held > 0).then_some(match self.run.as_ref().map(|run| run.end) {
            Some(Ending::Interrupted) => {
                "The audit was interrupted, and held means only against the guesses shown."
            }
            Some(Ending::OutOfTime) => {
                "Held means only against the guesses shown. The next audit goes on from there."
            }
            _ => "Held means only against the guesses shown.",
        })
    }
}
