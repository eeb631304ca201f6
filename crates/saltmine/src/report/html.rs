//! The report as one HTML file, with nothing to fetch. Its one script only shows the table of accounts.

use super::Report;
use super::charts::{self, Chart, SMALLEST_GROUP};
use super::depth::{Depth, LIST};
use super::entry::Entry;
use crate::output::{self, printable};
use askama::Template;
use data_encoding::BASE64;
use indicatif::HumanCount;
use saltmine_engine::audit::Status;
use sha2::{Digest, Sha256};
use std::fmt::{self, Display};
use std::io::{self, Write};

const SCRIPT: &str = include_str!("../../templates/accounts.js");
/// How many files, reasons or removed accounts are named.
const MOST_LISTED: usize = 20;
/// How many findings are shown without the script.
const MOST_URGENT: usize = 25;
/// A browser is slow to open a page with more.
const MOST_ROWS: usize = 250_000;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report<'a>,
    /// The digest that lets the script run, and no other.
    allowed_script: Option<String>,
}

pub fn write(report: &Report<'_>, mut out: &mut dyn Write) -> io::Result<()> {
    Page { report, allowed_script: Some(BASE64.encode(&Sha256::digest(SCRIPT))) }
        .write_into(&mut out)
}

/// The accounts as JSON that can stand in a script element, the worst first.
struct Rows<'a>(&'a Report<'a>);

impl Display for Rows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let others = [Status::Untested, Status::Held, Status::NoHash]
            .into_iter()
            .flat_map(|status| self.0.places_with(status));
        for (number, place) in
            self.0.harmful.iter().copied().chain(others).take(MOST_ROWS).enumerate()
        {
            let entry = Entry::new(self.0, place);
            let (name, place, notes) =
                (entry.identity.short_name(), entry.identity.place(), entry.notes());
            let texts = [
                Some(&*name),
                Some(&*place),
                entry.identity.scheme,
                entry.password.as_deref(),
                entry.reason,
                Some(&*notes),
            ];
            let [name, place, scheme, password, reason, notes] =
                texts.map(|text| printable(text.unwrap_or_default()));
            let fix = entry.fix.as_deref().unwrap_or_default();
            let row = (
                entry.priority,
                entry.status,
                name,
                place,
                scheme,
                entry.guesses,
                password,
                reason,
                entry.password_age_days,
                notes,
                fix,
            );
            let text = serde_json::to_string(&row).map_err(|_| fmt::Error)?;
            writeln!(f, "{}{}", if number > 0 { "," } else { "" }, text.replace('<', "\\u003c"))?;
        }
        Ok(())
    }
}

impl<'a> Page<'a> {
    /// What was audited.
    fn subject(&self) -> String {
        let files = &self.report.context.evidence.files;
        let accounts = output::count(self.report.counts.accounts, "account", "accounts");
        match files.len() {
            ..=3 if !self.report.flags.anonymise => format!(
                "{accounts} in {}",
                Vec::from_iter(files.iter().map(|file| &file.file[..])).join(", ")
            ),
            count => format!("{accounts} in {}", output::count(count, "file", "files")),
        }
    }

    fn work(&self) -> String {
        self.report.run.as_ref().map_or_else(
            || "None: this report is from stored results".into(),
            |run| format!("{} hashes in {}", HumanCount(run.hashes), output::span(run.seconds)),
        )
    }

    fn urgent(&self) -> impl Iterator<Item = Entry<'a>> {
        self.report.harmful.iter().take(MOST_URGENT).map(|&place| Entry::new(self.report, place))
    }

    fn rows(&self) -> Rows<'a> {
        Rows(self.report)
    }

    fn why_untested(&self) -> Vec<(&'a str, usize)> {
        let mut reasons = charts::most_frequent(
            self.report.verdicts.iter().filter(|verdict| verdict.status == Status::Untested),
        );
        let rest: usize =
            reasons.drain(MOST_LISTED.min(reasons.len())..).map(|(_, count)| count).sum();
        reasons.extend((rest > 0).then_some(("other reasons", rest)));
        reasons
    }
}

pub mod filters {
    use askama::{Result, Values};
    use std::fmt::Display;

    /// Text from a file, with its control characters spelled out, and without the two that XML forbids.
    pub fn plain(text: impl Display, _: &dyn Values) -> Result<String> {
        Ok(crate::output::printable(&text.to_string())
            .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
    }

    /// The same, but for its line breaks.
    pub fn lines(text: impl Display, values: &dyn Values) -> Result<String> {
        Ok(text
            .to_string()
            .lines()
            .map(|line| plain(line, values))
            .collect::<Result<Vec<_>>>()?
            .join("\n"))
    }

    pub fn grouped(number: impl Display, _: &dyn Values) -> Result<String> {
        Ok(indicatif::HumanCount(number.to_string().parse().unwrap_or_default()).to_string())
    }
}
