//! The report for a person at a terminal.

use super::Report;
use super::depth::Depth;
use super::entry::Entry;
use crate::output::{self, count, line};
use saltmine_engine::audit::{Remedy, Status};
use std::io;

const MOST_FINDINGS: usize = 5000;
/// Those after the findings. Accounts without a hash, most of a real file, are only counted.
const LISTED: [(Status, usize); 2] = [(Status::Untested, 1000), (Status::Held, 100)];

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
    let others = LISTED.iter().flat_map(|&(status, most)| report.places_with(status).take(most));
    let places = report.harmful.iter().copied().take(MOST_FINDINGS).chain(others);
    let rows = Vec::from_iter(places.map(|place| row(Entry::new(report, place))));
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
        .chain(Depth::sentence(&report.depths))
        .chain(report.about_breaches())
        .chain(report.about_policy())
        .chain(report.about_shards())
        .try_for_each(line)?;
    for alike in report.remedies.chunk_by(|a, b| a.mend == b.mend) {
        line("")?;
        for Remedy { scheme, cost, accounts, problem, .. } in alike {
            let setting = output::setting(scheme, cost);
            line(format_args!(
                "{setting} ({}): {problem}.",
                count(*accounts, "account", "accounts")
            ))?;
        }
        line(format_args!("  {}", alike[0].mend))?;
    }
    line("\nWhat to do first:")?;
    (1..)
        .zip(report.actions())
        .try_for_each(|(number, action)| line(format_args!("  {number}. {action}")))
}
