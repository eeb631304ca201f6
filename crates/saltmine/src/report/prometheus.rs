//! The report's figures in Prometheus's text format. It names no account or file.

use super::Report;
use super::finding::Finding;
use saltmine_engine::audit::Status;
use std::io::{self, Write};

/// Each sample has a label's value, unless the gauge has no `label`.
fn gauge<'a>(
    out: &mut dyn Write,
    [name, label, help]: [&str; 3],
    samples: impl IntoIterator<Item = (&'a str, u64)>,
) -> io::Result<()> {
    writeln!(out, "# HELP saltmine_{name} {help}\n# TYPE saltmine_{name} gauge")?;
    samples.into_iter().try_for_each(|(value, number)| match label {
        "" => writeln!(out, "saltmine_{name} {number}"),
        _ => writeln!(
            out,
            "saltmine_{name}{{{label}=\"{}\"}} {number}",
            value.replace('\\', r"\\").replace('"', "\\\"")
        ),
    })
}

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (counts, one) = (&report.counts, |number: usize| [("", number as u64)]);
    let statuses = [counts.empty, counts.weak, counts.untested, counts.held, counts.no_hash]
        .map(|count| count as u64);
    let findings = Finding::ALL.map(|kind| (kind.name(), counts.unaccepted[kind as usize] as u64));
    let depths = report.depths.iter().filter_map(|depth| Some((depth.scheme, depth.guesses?)));
    gauge(
        out,
        ["accounts", "status", "Accounts by their status."],
        Status::ALL.map(Status::name).into_iter().zip(statuses),
    )?;
    gauge(
        out,
        ["findings", "kind", "Accounts with each kind of finding, unless they are accepted."],
        findings,
    )?;
    gauge(
        out,
        ["privileged_findings", "", "Privileged accounts that are weak or empty."],
        one(counts.findings_privileged),
    )?;
    gauge(
        out,
        ["accepted_accounts", "", "Accounts whose findings are accepted."],
        one(counts.accepted),
    )?;
    gauge(
        out,
        ["guesses_withstood", "scheme", "The fewest guesses that an account held against."],
        depths,
    )?;
    gauge(out, ["exit_code", "", "The audit's exit code."], one(report.exit() as usize))?;
    gauge(
        out,
        ["audit_timestamp_seconds", "", "When the audit ended."],
        [("", report.ended.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_secs())],
    )
}
