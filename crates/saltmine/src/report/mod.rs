//! An audit's report: in the terminal, for programs, and as a page and scripts to pass on.

mod accepted;
mod actions;
mod anonymous;
mod baseline;
mod charts;
mod depth;
mod entry;
mod evidence;
mod files;
mod finding;
mod fix;
mod flags;
mod html;
mod json;
mod junit;
mod plan;
mod prometheus;
mod run;
mod summary;
mod terminal;

pub use flags::{Context, Flags};
pub use plan::Plan;
pub use run::{Ending, Run};

use crate::exit::Exit;
use crate::output;
use anyhow::Result;
use depth::Depth;
use entry::Entry;
use finding::Finding;
use saltmine_candidates::Policy;
use saltmine_engine::audit::{self, Changes, Remedy, Status, Verdict};
use saltmine_engine::{Accounts, Totals};
use std::time::SystemTime;
use summary::{ChangeCounts, Counts};

pub struct Report<'a> {
    accounts: &'a Accounts,
    verdicts: &'a [Verdict<'a>],
    changes: Option<Changes>,
    /// The run that has just ended, if the report is not from the store alone.
    run: Option<Run>,
    /// When its audit ended.
    ended: SystemTime,
    flags: &'a Flags,
    context: &'a Context<'a>,
    counts: Counts,
    change_counts: Option<ChangeCounts>,
    remedies: Vec<Remedy>,
    depths: Vec<Depth>,
    /// The places of the weak and empty accounts, the most harmful first.
    harmful: Vec<usize>,
    /// Each account's number among those, or zero.
    priorities: Vec<u32>,
    /// The one that the audit was given.
    policy: Option<Policy>,
    /// Without that, the one that the opened passwords imply.
    suggested_policy: Option<Policy>,
    /// Without names, the order that the accounts come in.
    order: Option<anonymous::Order>,
    file_numbers: entry::FileNumbers<'a>,
}

impl<'a> Report<'a> {
    /// `changes` are those since an audit in the store. A baseline takes their place.
    pub fn new(
        accounts: &'a Accounts,
        verdicts: &'a [Verdict<'a>],
        changes: Option<Changes>,
        run: Option<Run>,
        context: &'a Context<'a>,
    ) -> Self {
        let (flags, changes) = (
            context.flags,
            context.baseline.as_ref().map(|baseline| baseline.changes(accounts)).or(changes),
        );
        let opened = verdicts.iter().filter_map(|verdict| verdict.password);
        let mut report = Self {
            accounts,
            verdicts,
            change_counts: changes
                .as_ref()
                .map(|changes| ChangeCounts::new(changes, verdicts, flags.anonymise)),
            changes,
            run,
            ended: SystemTime::now(),
            flags,
            context,
            counts: Counts::new(accounts, verdicts, context),
            remedies: audit::remedies(accounts, verdicts),
            depths: Vec::new(),
            harmful: Vec::new(),
            priorities: Vec::new(),
            policy: None,
            suggested_policy: Policy::implied_by(
                std::collections::BTreeSet::from_iter(opened).into_iter(),
            ),
            order: None,
            file_numbers: entry::file_numbers(accounts),
        };
        report.order = flags.anonymise.then(|| anonymous::Order::new(&report));
        (report.depths, report.harmful, report.priorities) =
            (Depth::all(&report), report.by_harm(), vec![0; verdicts.len()]);
        report
            .harmful
            .iter()
            .zip(1..)
            .for_each(|(&place, priority)| report.priorities[place] = priority);
        report
    }

    /// That of an audit which was given `policy`.
    pub fn under(self, policy: Option<Policy>) -> Self {
        Self {
            policy,
            suggested_policy: self.suggested_policy.filter(|_| policy.is_none()),
            ..self
        }
    }

    /// That of an audit which `ended` earlier.
    pub fn dated(self, ended: SystemTime) -> Self {
        Self { ended, ..self }
    }

    fn about_policy(&self) -> Option<String> {
        let given = self.policy.map(|policy| {
            format!(
                "The guesses followed the policy {policy}. A tenth, and the first 1,000, did not."
            )
        });
        let suggested = |policy| {
            format!(
                "The opened passwords suggest a policy. If it is yours, audit again with --policy '{policy}'."
            )
        };
        given.or(self.suggested_policy.map(suggested))
    }

    /// The totals of some earlier audits, and then its own.
    fn trend(&self) -> Vec<Totals> {
        let earlier = self.changes.as_ref().map_or(&[][..], |changes| &changes.trend);
        let own = Totals {
            time: self.ended,
            accounts: self.counts.accounts,
            findings: self.harmful.len(),
        };
        [&earlier[earlier.len().saturating_sub(Totals::KEPT - 1)..], &[own]].concat()
    }

    /// Prints it and writes its files. One that fails does not keep the others from being tried.
    pub fn deliver(&self) -> Result<()> {
        let printed = if self.flags.json { output::json(self) } else { terminal::print(self) };
        let written = self.flags.destinations.iter().map(|file| files::write(self, file));
        output::all_of(written.chain([printed.map_err(Into::into)]))
    }

    pub fn exit(&self) -> Exit {
        let Counts { weak, empty, held, unaccepted, .. } = self.counts;
        if self.flags.fail_on.iter().any(|&kind| unaccepted[kind as usize] > 0) {
            Exit::Findings
        } else if unaccepted[Finding::Untested as usize] > 0 || weak + empty + held == 0 {
            Exit::Untested
        } else {
            Exit::Success
        }
    }

    /// Whether the account at `place` sets exit code 1.
    fn fails(&self, place: usize) -> bool {
        let verdict = &self.verdicts[place];
        Finding::of(verdict, self.accounts).any(|kind| self.flags.fail_on.contains(&kind))
            && self.context.accepted.of(verdict.account).is_none()
    }

    /// Whether it needs a new password. One that is only shared does where that fails the audit.
    fn needs_fix(&self, place: usize) -> bool {
        let verdict = &self.verdicts[place];
        verdict.status.is_finding()
            || verdict.sharing.is_some() && self.flags.fail_on.contains(&Finding::Shared)
    }

    /// The places of those, the most urgent first.
    fn to_fix(&self) -> impl Iterator<Item = usize> {
        self.harmful.iter().copied().chain(
            self.places().filter(|&place| self.priorities[place] == 0 && self.needs_fix(place)),
        )
    }

    fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.verdicts.len())
            .map(|nth| self.order.as_ref().map_or(nth, |order| order.places[nth]))
    }

    fn places_with(&self, status: Status) -> impl Iterator<Item = usize> {
        self.places().filter(move |&place| self.verdicts[place].status == status)
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        self.places().map(|place| Entry::new(self, place))
    }
}
