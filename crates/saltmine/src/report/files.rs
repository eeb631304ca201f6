//! An audit's report as a file.

use super::fix::{Language, script};
use super::{Report, html, junit, prometheus};
use crate::destination::Destination;
use crate::output::{self, printable};
use anyhow::{Result, anyhow};
use std::io::{self, Write};

pub fn destination(text: &str) -> Result<Destination> {
    Destination::new(text, &["html", "json", "csv", "xml", "prom", "sh", "sql", "ldif", "ps1"])
}

pub fn is_script(destination: &Destination) -> bool {
    Language::of(destination.format).is_some()
}

pub fn write(report: &Report<'_>, destination: &Destination) -> Result<()> {
    let written = destination.write(
        &report.flags.with_inputs(report.accounts.files.iter().map(|file| file.to_path_buf())),
        |out| match destination.format {
            "html" => html::write(report, out),
            "csv" => write_csv(report, out),
            "xml" => junit::write(report, out),
            "prom" => prometheus::write(report, out),
            other => match Language::of(other) {
                Some(language) => script::write(report, language, out),
                None => output::write_json(out, report),
            },
        },
    );
    written.map_err(|error| anyhow!("{error:#}; `saltmine report` can try again"))
}

/// `text`, such that a spreadsheet does not take it for a formula.
fn inert(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.into()
    }
}

fn write_csv(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    const HEADINGS: &str = "name file line scheme locked status guesses reason cost kind shared_with shared_set change previous_status password \
        priority privileged expired no_shell password_age_days never_expires password_not_required breached accepted_until accepted_reason fix";
    let headings = Vec::from_iter(HEADINGS.split(' '));
    let is_shown =
        |(_, heading): &(&str, &&str)| report.flags.show_passwords || **heading != "password";
    // Quoted throughout, a cell stays whole in a spreadsheet that splits at semicolons.
    let mut csv =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
    let mut row = |cells: &mut dyn Iterator<Item = &str>| {
        csv.write_record(cells.zip(&headings).filter(is_shown).map(|(cell, _)| cell))
    };
    row(&mut headings.iter().copied())?;
    for entry in report.entries() {
        let text = |text: Option<&str>| inert(text.unwrap_or_default());
        let cells = [
            text(entry.identity.name.as_deref()),
            inert(&entry.identity.file),
            entry.identity.line.map(|line| line.to_string()).unwrap_or_default(),
            text(entry.identity.scheme),
            entry.identity.locked.to_string(),
            entry.status.into(),
            entry.guesses.to_string(),
            text(entry.reason),
            text(entry.cost.as_deref()),
            entry.kind.into(),
            entry.shared_with.to_string(),
            entry.shared_set.map(|set| set.to_string()).unwrap_or_default(),
            text(entry.change),
            text(entry.previous_status),
            text(entry.password.as_deref()),
            entry.priority.map(|priority| priority.to_string()).unwrap_or_default(),
            entry.privileged.to_string(),
            entry.expired.to_string(),
            entry.no_shell.to_string(),
            entry.password_age_days.map(|days| days.to_string()).unwrap_or_default(),
            entry.never_expires.to_string(),
            entry.password_not_required.to_string(),
            text(entry.breached.as_deref()),
            text(entry.accepted.as_ref().map(|accepted| &accepted.until[..])),
            text(entry.accepted.as_ref().and_then(|accepted| accepted.reason)),
            text(entry.fix.as_deref()),
        ];
        row(&mut cells.iter().map(String::as_str))?;
    }
    csv.flush()
}
