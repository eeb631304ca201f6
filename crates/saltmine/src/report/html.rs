//! The report as one HTML file, without scripts or anything to fetch.

use super::Report;
use super::charts::{self, Chart, SchemeBar};
use super::entry::Entry;
use crate::output::{self, printable};
use askama::Template;
use indicatif::HumanCount;
use saltmine_engine::audit::Status;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::SystemTime;

/// How many files or reasons are named above the tables.
const MOST_LISTED: usize = 20;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report<'a>,
    /// What was audited, when and how.
    subtitle: String,
    charts: Vec<Chart>,
    schemes: Vec<SchemeBar>,
}

pub fn write(report: &Report<'_>, mut out: &mut dyn Write) -> io::Result<()> {
    let files = &report.accounts.files;
    let names = match report.flags.anonymise {
        true => output::count(files.len(), "file", "files"),
        false => files
            .iter()
            .take(MOST_LISTED)
            .map(|file| printable(&file.to_string_lossy()).into_owned())
            .chain(
                (files.len() > MOST_LISTED)
                    .then(|| format!("and {} more", files.len() - MOST_LISTED)),
            )
            .collect::<Vec<_>>()
            .join(", "),
    };
    let work = report.run.as_ref().map_or_else(
        || "from stored results".into(),
        |run| format!("{} hashes in {}", HumanCount(run.hashes), output::seconds(run.seconds)),
    );
    let subtitle = format!("{names} · {} · {work}", output::date(SystemTime::now()));
    let charts =
        [Chart::of_guesses(report), Chart::of_lengths(report)].into_iter().flatten().collect();
    Page { report, subtitle, charts, schemes: charts::scheme_bars(report) }.write_into(&mut out)
}

impl<'a> Page<'a> {
    /// The tables of accounts: each one's title and statuses, unless it is empty.
    fn tables(&self) -> impl Iterator<Item = (&'static str, &'static [Status])> {
        let tables: [(&str, &[Status]); 4] = [
            ("Accounts that need a new password", &[Status::Empty, Status::Weak]),
            ("Accounts that could not be tested", &[Status::Untested]),
            ("Accounts that held", &[Status::Held]),
            ("Accounts that no password opens", &[Status::NoHash]),
        ];
        tables.into_iter().filter(|(_, statuses)| self.entries(statuses).next().is_some())
    }

    fn entries(&self, statuses: &'static [Status]) -> impl Iterator<Item = Entry<'a>> {
        statuses.iter().flat_map(|&status| self.report.entries_with(status))
    }

    /// The reasons of the accounts with `status`, each with its count, the most frequent first.
    fn reasons(&self, status: Status) -> Vec<(&'a str, usize)> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let verdicts = self.report.verdicts.iter().filter(|verdict| verdict.status == status);
        verdicts
            .filter_map(|verdict| verdict.reason.as_deref())
            .for_each(|reason| *counts.entry(reason).or_default() += 1);
        let mut reasons: Vec<(&str, usize)> = counts.into_iter().collect();
        reasons.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let rest: usize = reasons.iter().skip(MOST_LISTED).map(|(_, count)| count).sum();
        reasons.truncate(MOST_LISTED);
        reasons.extend((rest > 0).then_some(("other reasons", rest)));
        reasons
    }
}

mod filters {
    use askama::{Result, Values};
    use std::fmt::Display;

    /// Text from a file, with its control characters spelled out.
    pub fn plain(text: impl Display, _: &dyn Values) -> Result<String> {
        Ok(crate::output::printable(&text.to_string()).into())
    }

    pub fn grouped(number: impl Display, _: &dyn Values) -> Result<String> {
        Ok(indicatif::HumanCount(number.to_string().parse().unwrap_or_default()).to_string())
    }
}
