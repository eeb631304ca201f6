//! An audit's report as a file.

use super::{Report, html};
use crate::destination::Destination;
use crate::output::{self, printable};
use anyhow::{Result, anyhow};
use std::io::{self, Write};

pub fn destination(text: &str) -> Result<Destination> {
    Destination::new(text, &["html", "json", "csv"])
}

pub fn write(report: &Report<'_>, destination: &Destination) -> Result<()> {
    let written = destination.write(
        &Vec::from_iter(report.accounts.files.iter().map(|file| file.to_path_buf())),
        |out| match destination.format {
            "html" => html::write(report, out),
            "csv" => write_csv(report, out),
            _ => output::write_json(out, report),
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
    const HEADINGS: [&str; 15] = [
        "name",
        "file",
        "line",
        "scheme",
        "locked",
        "status",
        "guesses",
        "reason",
        "cost",
        "kind",
        "shared_with",
        "shared_set",
        "change",
        "previous_status",
        "password",
    ];
    let columns = HEADINGS.len() - usize::from(!report.flags.show_passwords);
    // Quoted throughout, a cell stays whole in a spreadsheet that splits at semicolons.
    let mut csv =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
    csv.write_record(&HEADINGS[..columns])?;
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
        ];
        csv.write_record(&cells[..columns])?;
    }
    csv.flush()
}
