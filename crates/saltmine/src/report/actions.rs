//! The three things to do first.

use super::Report;
use super::finding::Finding;
use crate::output::count;
use saltmine_engine::Kind;
use saltmine_engine::audit::Status;

/// An audit with fewer guesses has hardly begun.
const SHALLOW: u64 = 1_000_000;

impl Report<'_> {
    pub(super) fn actions(&self) -> Vec<String> {
        let open = self.harmful.iter().map(|&place| &self.verdicts[place]);
        let open = open.filter(|verdict| {
            verdict.account.kind != Kind::History
                && self.context.accepted.of(verdict.account).is_none()
        });
        let (privileged, ordinary): (Vec<_>, Vec<_>) =
            open.partition(|verdict| verdict.account.standing.is_privileged);
        let empty = ordinary.iter().filter(|verdict| verdict.status == Status::Empty).count();
        let [shared, outdated, low, untested] =
            [Finding::Shared, Finding::Outdated, Finding::LowCost, Finding::Untested]
                .map(|kind| self.counts.unaccepted[kind as usize]);
        let about = |number: usize, one: &str, many: &str, sentence: &str| {
            (number > 0).then(|| sentence.replace("{}", &count(number, one, many)))
        };
        let accounts =
            |number: usize, sentence: &str| about(number, "account", "accounts", sentence);
        let is_shallow =
            self.depths.iter().any(|depth| depth.guesses.is_some_and(|guesses| guesses < SHALLOW));
        let could_look_up = self.flags.breached.is_empty()
            && self.depths.iter().any(|depth| ["nt", "sha1"].contains(&depth.scheme));
        let all = [
            about(
                privileged.len(),
                "privileged account",
                "privileged accounts",
                "Set a new password today for {} that an attacker could open.",
            ),
            accounts(empty, "Lock {} that anyone can use without a password."),
            about(
                ordinary.len() - empty,
                "weak password",
                "weak passwords",
                "Have {} changed, in the order of this report.",
            ),
            accounts(untested, "Test the {} that could not be tested; each has its reason."),
            accounts(shared, "End the sharing of passwords among {}."),
            accounts(outdated + low, "Move {} to a stronger way of storing passwords."),
            is_shallow
                .then(|| "Audit for longer or on a GPU: an attacker would go much deeper.".into()),
            could_look_up.then(|| {
                "Look the hashes up in an offline copy of Pwned Passwords, with `--breached`."
                    .into()
            }),
            Some(
                "Refuse weak passwords when they are set, with `saltmine strength --min-rank`."
                    .into(),
            ),
            Some("Ask for a second factor wherever one can be used.".into()),
            Some("Audit again next month.".into()),
        ];
        all.into_iter().flatten().take(3).collect()
    }
}
