//! An audit's report as a file.

use super::fix::{Language, script};
use super::{Report, html, junit, prometheus};
use crate::destination::Destination;
use crate::output::{self, printable};
use anyhow::{Result, anyhow};
use std::borrow::Cow;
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
fn inert(text: Option<&str>) -> Cow<'_, str> {
    let text = printable(text.unwrap_or_default());
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}").into()
    } else {
        text
    }
}

fn number(number: Option<impl ToString>) -> Cow<'static, str> {
    number.map(|number| number.to_string().into()).unwrap_or_default()
}

fn flag(is_set: bool) -> Cow<'static, str> {
    if is_set { "true" } else { "false" }.into()
}

fn write_csv(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    const HEADINGS: &str = "name file line scheme locked status guesses reason cost kind shared_with shared_set change previous_status password \
        priority privileged expired no_shell password_age_days never_expires password_not_required breached accepted_until accepted_reason fix";
    let headings = Vec::from_iter(HEADINGS.split(' '));
    let is_shown =
        |(_, heading): &(&str, &&str)| report.flags.show_passwords || **heading != "password";
    // Quoted throughout, a cell stays whole in a spreadsheet that splits at semicolons.
    let mut csv = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .buffer_capacity(1 << 16)
        .from_writer(out);
    let mut row = |cells: &mut dyn Iterator<Item = &str>| {
        csv.write_record(cells.zip(&headings).filter(is_shown).map(|(cell, _)| cell))
    };
    row(&mut headings.iter().copied())?;
    for entry in report.entries() {
        let cells = [
            inert(entry.identity.name.as_deref()),
            inert(Some(&entry.identity.file)),
            number(entry.identity.line),
            inert(entry.identity.scheme),
            flag(entry.identity.locked),
            entry.status.into(),
            number(Some(entry.guesses)),
            inert(entry.reason),
            inert(entry.cost.as_deref()),
            entry.kind.into(),
            number(Some(entry.shared_with)),
            number(entry.shared_set),
            inert(entry.change),
            inert(entry.previous_status),
            inert(entry.password.as_deref()),
            number(entry.priority),
            flag(entry.privileged),
            flag(entry.expired),
            flag(entry.no_shell),
            number(entry.password_age_days),
            flag(entry.never_expires),
            flag(entry.password_not_required),
            inert(entry.breached.as_deref()),
            inert(entry.accepted.as_ref().map(|accepted| &accepted.until[..])),
            inert(entry.accepted.as_ref().and_then(|accepted| accepted.reason)),
            inert(entry.fix.as_deref()),
        ];
        row(&mut cells.iter().map(Cow::as_ref))?;
    }
    csv.flush()
}
