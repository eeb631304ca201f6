//! The report for a person at a terminal.

use super::Report;
use super::entry::Entry;
use crate::output::{self, count, line};
use saltmine_engine::audit::{Remedy, Status};
use std::io;

/// The worst first. Accounts without a hash, most of a real file, are only counted.
const LISTED: [(Status, usize); 4] =
    [(Status::Empty, 5000), (Status::Weak, 5000), (Status::Untested, 1000), (Status::Held, 100)];

pub fn print(report: &Report<'_>) -> io::Result<()> {
    let row = |entry: Entry<'_>| {
        [
            entry.status.into(),
            entry.identity.short_name().into(),
            entry.identity.place(),
            entry.identity.scheme.unwrap_or_default().into(),
            entry.guesses(),
            entry.password.as_deref().unwrap_or_default().into(),
            entry.reason.unwrap_or_default().into(),
            entry.notes(),
        ]
    };
    let rows: Vec<_> = LISTED
        .iter()
        .flat_map(|&(status, most)| report.entries_with(status).take(most))
        .map(row)
        .collect();
    let unlisted = report.counts.accounts - report.counts.no_hash - rows.len();
    if !rows.is_empty() {
        output::table(
            ["STATUS", "ACCOUNT", "WHERE", "SCHEME", "GUESSES", "PASSWORD", "WHY", "NOTES"],
            rows,
        )?;
        if unlisted > 0 {
            line(format_args!(
                "… and {}; --report and --json list them all.",
                count(unlisted, "more", "more")
            ))?;
        }
        line("")?;
    }
    line(report.counts.headline())?;
    let changes = report.change_counts.as_ref().map(|changes| changes.sentence());
    report
        .counts
        .details()
        .into_iter()
        .chain(changes)
        .chain(report.caveat().map(Into::into))
        .chain(report.about_policy())
        .chain(report.about_shards())
        .try_for_each(line)?;
    for alike in report.remedies.chunk_by(|a, b| a.mend == b.mend) {
        line("")?;
        for Remedy { scheme, cost, accounts, problem, .. } in alike {
            let setting =
                if cost.is_empty() { scheme.to_string() } else { format!("{scheme}, {cost}") };
            line(format_args!(
                "{setting} ({}): {problem}.",
                count(*accounts, "account", "accounts")
            ))?;
        }
        line(format_args!("  {}", alike[0].mend))?;
    }
    Ok(())
}
