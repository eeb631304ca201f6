//! The report as JUnit's XML: a suite for each file, and a case for each account that has a password.

use super::Report;
use super::entry::Entry;
use super::finding::Finding;
use super::html::filters;
use askama::Template;
use saltmine_engine::audit::Status;
use std::collections::BTreeMap;
use std::io::{self, Write};

#[derive(Template)]
#[template(path = "junit.xml")]
struct Suites<'a> {
    report: &'a Report<'a>,
    /// Each file's accounts by their places, each with the element that says why it did not pass.
    suites: BTreeMap<String, Vec<(usize, Option<&'static str>)>>,
}

impl Suites<'_> {
    fn count(cases: &[(usize, Option<&str>)], element: &str) -> usize {
        cases.iter().filter(|(_, own)| *own == Some(element)).count()
    }

    fn message(&self, place: &usize, entry: &Entry<'_>) -> String {
        let kinds =
            Finding::of(&self.report.verdicts[*place], self.report.accounts).map(Finding::name);
        let parts = [
            Vec::from_iter(kinds).join(", "),
            entry.reason.unwrap_or_default().into(),
            entry.notes(),
        ];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("; ")
    }
}

pub fn write(report: &Report<'_>, mut out: &mut dyn Write) -> io::Result<()> {
    let mut suites: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for place in report.places().filter(|&place| report.verdicts[place].status != Status::NoHash) {
        let verdict = &report.verdicts[place];
        let element = match (report.fails(place), verdict.status) {
            (true, _) => Some("failure"),
            (_, Status::Held) => None,
            (_, Status::Untested) if report.context.accepted.of(verdict.account).is_none() => {
                Some("error")
            }
            _ => Some("skipped"),
        };
        suites
            .entry(Entry::new(report, place).identity.file.into())
            .or_default()
            .push((place, element));
    }
    Suites { report, suites }.write_into(&mut out)
}
