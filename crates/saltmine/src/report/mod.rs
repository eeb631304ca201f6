//! An audit's report: in the terminal, and as JSON, CSV and HTML.

mod anonymous;
mod charts;
mod entry;
mod files;
mod html;
mod plan;
mod run;
mod summary;
mod terminal;

pub use plan::Plan;
pub use run::{Ending, Run};

use crate::destination::Destination;
use crate::exit::Exit;
use crate::output;
use anyhow::Result;
use entry::Entry;
use saltmine_candidates::Policy;
use saltmine_engine::Accounts;
use saltmine_engine::audit::{self, Changes, Remedy, Status, Verdict};
use serde::ser::{Serialize, Serializer};
use std::path::PathBuf;
use summary::{ChangeCounts, Counts};

#[derive(clap::Args)]
#[group(id = "ReportFlags")]
#[command(next_help_heading = "The report")]
pub struct Flags {
    /// Write it to this .html, .json or .csv file too, replacing that; may be repeated
    #[arg(long = "report", value_name = "FILE", value_parser = files::destination)]
    destinations: Vec<Destination>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Include the recovered passwords
    #[arg(long)]
    show_passwords: bool,
    /// Leave out the names of accounts and files, and where in its file each account is
    #[arg(long, alias = "anonymize", conflicts_with = "show_passwords")]
    anonymise: bool,
}

impl Flags {
    pub fn has_files(&self) -> bool {
        !self.destinations.is_empty()
    }

    /// Fails now, and not after the audit, if a report cannot be written.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        self.destinations.iter().try_for_each(|destination| destination.check(inputs))
    }
}

pub struct Report<'a> {
    accounts: &'a Accounts,
    verdicts: &'a [Verdict<'a>],
    changes: Option<&'a Changes>,
    /// The run that has just ended, if the report is not from the store alone.
    run: Option<Run>,
    flags: &'a Flags,
    counts: Counts,
    change_counts: Option<ChangeCounts>,
    remedies: Vec<Remedy>,
    /// The one that the audit was given.
    policy: Option<Policy>,
    /// Without that, the one that the opened passwords imply.
    suggested_policy: Option<Policy>,
    /// Without names, the order that the accounts come in.
    order: Option<anonymous::Order>,
    file_numbers: entry::FileNumbers<'a>,
}

impl<'a> Report<'a> {
    pub fn new(
        accounts: &'a Accounts,
        verdicts: &'a [Verdict<'a>],
        changes: Option<&'a Changes>,
        run: Option<Run>,
        flags: &'a Flags,
    ) -> Self {
        let change_counts =
            changes.map(|changes| ChangeCounts::new(changes, verdicts, flags.anonymise));
        let (counts, remedies) = (Counts::new(verdicts), audit::remedies(accounts, verdicts));
        let opened = verdicts.iter().filter_map(|verdict| verdict.password);
        let suggested_policy =
            Policy::implied_by(std::collections::BTreeSet::from_iter(opened).into_iter());
        let file_numbers = entry::file_numbers(accounts);
        let mut report = Self {
            accounts,
            verdicts,
            changes,
            run,
            flags,
            counts,
            change_counts,
            remedies,
            policy: None,
            suggested_policy,
            order: None,
            file_numbers,
        };
        report.order = flags.anonymise.then(|| anonymous::Order::new(&report));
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

    fn about_policy(&self) -> Option<String> {
        let given = self.policy.map(|policy| {
            format!(
                "The guesses followed the policy {policy}. A tenth, and the first 1,000, did not."
            )
        });
        given.or(self.suggested_policy.map(|policy| format!("The opened passwords suggest a policy. If it is yours, audit again with --policy '{policy}'.")))
    }

    /// Prints it and writes its files. One that fails does not keep the others from being tried.
    pub fn deliver(&self) -> Result<()> {
        let printed = if self.flags.json { output::json(self) } else { terminal::print(self) };
        let written = self.flags.destinations.iter().map(|file| files::write(self, file));
        output::all_of(written.chain([printed.map_err(Into::into)]))
    }

    pub fn exit(&self) -> Exit {
        match self.counts {
            Counts { weak: 0, empty: 0, untested: 0, held: 1.., .. } => Exit::Success,
            Counts { weak: 0, empty: 0, .. } => Exit::Untested,
            _ => Exit::Findings,
        }
    }

    fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.verdicts.len())
            .map(|nth| self.order.as_ref().map_or(nth, |order| order.places[nth]))
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        self.places().map(|place| Entry::new(self, place))
    }

    fn entries_with(&self, status: Status) -> impl Iterator<Item = Entry<'a>> {
        let places = self.places().filter(move |&place| self.verdicts[place].status == status);
        places.map(|place| Entry::new(self, place))
    }
}

/// Entries are made as they are written, since there may be millions.
struct Entries<'a>(&'a Report<'a>);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.entries())
    }
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Whole<'a> {
            accounts: Entries<'a>,
            summary: &'a Counts,
            changes: &'a Option<ChangeCounts>,
            remedies: Vec<serde_json::Value>,
            policy: Option<String>,
            suggested_policy: Option<String>,
            #[serde(flatten)]
            run: &'a Option<Run>,
        }
        let remedy = |Remedy { scheme, cost, accounts, problem, mend }: &Remedy| {
            serde_json::json!({
                "scheme": scheme, "cost": cost, "accounts": accounts, "problem": problem, "mend": mend
            })
        };
        let (remedies, run) = (self.remedies.iter().map(remedy).collect(), &self.run);
        Whole {
            accounts: Entries(self),
            summary: &self.counts,
            changes: &self.change_counts,
            remedies,
            policy: self.policy.map(|policy| policy.to_string()),
            suggested_policy: self.suggested_policy.map(|policy| policy.to_string()),
            run,
        }
        .serialize(serializer)
    }
}
