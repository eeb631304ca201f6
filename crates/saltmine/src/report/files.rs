//! Writes reports to files, which are private and are replaced whole or not at all.

use super::{Report, html};
use crate::output::{self, note, printable};
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

type Writer = fn(&Report<'_>, &mut dyn Write) -> io::Result<()>;

#[derive(Clone)]
pub struct Destination {
    path: PathBuf,
    writer: Writer,
}

pub fn destination(text: &str) -> Result<Destination, String> {
    let extension = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
    let writer: Writer = match extension.to_str() {
        Some("html" | "htm") => html::write,
        Some("json") => |report, out| output::write_json(out, report),
        Some("csv") => write_csv,
        _ => return Err("its name must end in .html, .json or .csv".into()),
    };
    Ok(Destination { path: text.into(), writer })
}

impl Destination {
    /// The file itself, behind any link.
    fn target(&self) -> PathBuf {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone())
    }

    /// A new file beside the target. There is none for a pipe or a device, which must stay.
    fn draft(&self) -> io::Result<Option<NamedTempFile>> {
        let target = std::path::absolute(self.target())?;
        match target.metadata() {
            Ok(facts) if facts.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(facts) if !facts.is_file() => Ok(None),
            _ => NamedTempFile::new_in(target.parent().unwrap_or(&target))
                .map(Some)
                .map_err(|error| error.kind().into()),
        }
    }

    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let is_input = inputs
            .iter()
            .any(|input| input.canonicalize().is_ok_and(|input| input == self.target()));
        ensure!(
            !is_input,
            "{}: the report would replace a file that it is about",
            self.path.display()
        );
        self.draft().map(drop).with_context(|| format!("{} cannot be written", self.path.display()))
    }

    pub fn write(&self, report: &Report<'_>) -> Result<()> {
        let write_to = |file: &File| {
            let mut out = BufWriter::new(file);
            (self.writer)(report, &mut out).and_then(|()| out.flush())
        };
        let written = self.draft().and_then(|draft| match draft {
            None => write_to(&File::create(&self.path)?),
            Some(draft) => {
                write_to(draft.as_file()).and_then(|()| draft.as_file().sync_all())?;
                draft.persist(self.target()).map(drop).map_err(|failure| failure.error)
            }
        });
        written.with_context(|| {
            format!("{} was not written; `saltmine report` can try again", self.path.display())
        })?;
        note(format_args!("Wrote {}.", self.path.display()));
        Ok(())
    }
}

/// `text`, such that a spreadsheet does not take it for a formula.
fn inert(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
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
            inert(entry.name()),
            inert(&entry.identity.file),
            entry.identity.line.to_string(),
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
