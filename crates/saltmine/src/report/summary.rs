//! The figures that sum a report up, and their sentences.

use super::{Ending, Report};
use crate::output::{self, count};
use indicatif::HumanCount;
use saltmine_engine::Kind;
use saltmine_engine::audit::{Change, Changes, Past, Status, Verdict};
use serde::Serialize;

#[derive(Serialize)]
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
    pub locked: usize,
    pub machine: usize,
    pub history: usize,
    pub sharing: usize,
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
    pub fn new(verdicts: &[Verdict<'_>]) -> Self {
        let count = |holds: &dyn Fn(&Verdict<'_>) -> bool| {
            verdicts.iter().filter(|verdict| holds(verdict)).count()
        };
        let [empty, weak, untested, held, no_hash] =
            Status::ALL.map(|status| count(&|verdict| verdict.status == status));
        let apart = |matters: fn(Status) -> bool| {
            let [machine, history] = [Kind::Machine, Kind::History]
                .map(|kind| count(&|v| matters(v.status) && v.account.kind == kind));
            [count(&|v| matters(v.status) && v.account.locked), machine, history]
        };
        let [findings_locked, findings_machine, findings_history] = apart(Status::is_finding);
        let [locked, machine, history] = apart(|status| status != Status::NoHash);
        let (accounts, sharing) = (verdicts.len(), count(&|verdict| verdict.sharing.is_some()));
        Self {
            accounts,
            weak,
            empty,
            held,
            untested,
            no_hash,
            findings_locked,
            findings_machine,
            findings_history,
            locked,
            machine,
            history,
            sharing,
        }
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
        apart.into_iter().filter_map(sentence).chain(sharing).collect()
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
