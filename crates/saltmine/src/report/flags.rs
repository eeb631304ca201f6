//! The flags of a report, and what they have it read beside the accounts.

use super::accepted::Accepted;
use super::baseline::Baseline;
use super::evidence::Evidence;
use super::files;
use super::finding::Finding;
use crate::destination::Destination;
use crate::output::note;
use anyhow::{Result, ensure};
use saltmine_engine::audit::Breaches;
use saltmine_engine::{Accounts, Day};
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(id = "ReportFlags")]
#[command(next_help_heading = "The report")]
pub struct Flags {
    /// Write it to this file too, replacing that: .html, .json, .csv, .xml for JUnit or .prom for
    /// Prometheus; or the fixes, for review, as .sh, .sql, .ldif or .ps1. May be repeated
    #[arg(long = "report", value_name = "FILE", value_parser = files::destination)]
    pub(super) destinations: Vec<Destination>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Include the recovered passwords
    #[arg(long)]
    pub(super) show_passwords: bool,
    /// Leave out the names of accounts and files, and whatever else would tell which account is which
    #[arg(long, alias = "anonymize", conflicts_with = "show_passwords")]
    pub(super) anonymise: bool,
    /// Look NT and SHA-1 hashes up in this offline copy of Pwned Passwords, a file or a folder; may be repeated
    #[arg(long, value_name = "PATH")]
    pub breached: Vec<PathBuf>,
    /// Compare with this JSON report, and not with the last audit in the store
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// A CSV file of accepted accounts, with a line such as `backup,replaced in March,2027-03-31` for each
    #[arg(long, value_name = "FILE")]
    accept: Option<PathBuf>,
    /// What sets exit code 1
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', default_value = "weak,empty")]
    pub(super) fail_on: Vec<Finding>,
}

/// What a report rests on besides the verdicts.
pub struct Context<'a> {
    pub(super) flags: &'a Flags,
    pub breaches: Breaches,
    pub(super) baseline: Option<Baseline>,
    pub(super) accepted: Accepted,
    pub(super) evidence: Evidence,
    pub(super) today: Day,
}

impl Flags {
    pub fn has_files(&self) -> bool {
        !self.destinations.is_empty()
    }

    /// The files that no report may replace, besides those of the accounts. A baseline may make way for the next.
    pub(super) fn with_inputs(&self, inputs: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        inputs.into_iter().chain(self.breached.iter().chain(&self.accept).cloned()).collect()
    }

    /// Fails now, and not after the audit, if a report cannot be written.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let (inputs, has_fixes) =
            (self.with_inputs(inputs.to_vec()), self.destinations.iter().any(files::is_script));
        ensure!(
            !(self.anonymise && has_fixes),
            "fixes name their accounts, so they cannot be written with --anonymise"
        );
        self.destinations.iter().try_for_each(|destination| destination.check(&inputs))
    }

    /// Makes its paths mean the same from any folder.
    pub fn anchor(&mut self) -> Result<()> {
        let paths = self.breached.iter_mut().chain(&mut self.baseline).chain(&mut self.accept);
        for path in paths {
            *path = std::path::absolute(&path)?;
        }
        Ok(())
    }

    /// Reads what they name, for a command with these `arguments`. That comes before the audit, so
    /// that a fault costs none, and so that the checksums are of the files as they were read.
    pub fn read(&self, accounts: &Accounts, arguments: &[OsString]) -> Result<Context<'_>> {
        let today = Day::of(jiff::Zoned::now().date())
            .ok_or_else(|| anyhow::anyhow!("the system's date is wrong"))?;
        let accepted = self
            .accept
            .as_deref()
            .map(|path| Accepted::read(path, today))
            .transpose()?
            .unwrap_or_default();
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        let breaches = Breaches::look_up(&self.breached, accounts)?;
        for list in &breaches.lists {
            list.problems.iter().for_each(|problem| {
                note(format_args!("Note: {}: {problem}.", list.path.display()))
            });
        }
        accepted.note_problems(accounts);
        Ok(Context {
            flags: self,
            breaches,
            baseline,
            accepted,
            evidence: Evidence::new(accounts, arguments, self),
            today,
        })
    }
}
