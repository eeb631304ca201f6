//! The accounts whose findings someone has accepted, for a reason and until a date.

use crate::output::{self, printable};
use anyhow::{Context, Result, bail, ensure};
use saltmine_engine::{Account, Accounts, Day};
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const LARGEST: u64 = 64 << 20;

pub struct Acceptance {
    pub reason: String,
    /// Its last day.
    pub until: Day,
    /// The end of the path of the only file that it is for.
    file: Option<PathBuf>,
    line: usize,
}

#[derive(Default)]
pub struct Accepted {
    path: PathBuf,
    by_name: HashMap<Vec<u8>, Vec<Acceptance>>,
    /// The lines whose dates have passed.
    pub lapsed: Vec<(usize, Day)>,
}

fn date(cell: &str) -> Option<Day> {
    Day::of(cell.parse().ok().filter(|_| cell.len() == 10)?)
}

/// A name, then a reason and a date in either order, and perhaps a file.
fn acceptance(cells: &[String], line: usize) -> Result<(&str, Acceptance)> {
    let (name, first, second, file) = match cells {
        [name, first, second] => (name, first, second, None),
        [name, first, second, file] => (name, first, second, Some(file.into())),
        _ => bail!(
            "expected a name, a reason and an end date, and perhaps a file; put a reason with commas in quotation marks"
        ),
    };
    let dated =
        date(second).map(|until| (first, until)).or(date(first).map(|until| (second, until)));
    let (reason, until) =
        dated.context("expected an end date such as 2027-03-31, after the name or the reason")?;
    ensure!(!name.is_empty() && !reason.is_empty(), "it needs a name and a reason");
    Ok((name, Acceptance { reason: reason.clone(), until, file, line }))
}

/// The cells of `line`, by the separator that sets a date apart.
fn cells(line: &str) -> Vec<String> {
    let by = |separator: u8| {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .delimiter(separator)
            .from_reader(line.as_bytes());
        let record = reader.records().flatten().next().unwrap_or_default();
        let mut cells = Vec::from_iter(record.iter().map(|cell| cell.trim().to_owned()));
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells
    };
    let ways = [b',', b';', b'\t'].map(by);
    let fit = |cells: &Vec<String>| {
        (
            !cells.is_empty(),
            !cells.iter().any(|cell| date(cell).is_some()),
            std::cmp::Reverse(cells.len()),
        )
    };
    ways.into_iter().min_by_key(fit).unwrap_or_default()
}

impl Accepted {
    pub fn read(path: &Path, today: Day) -> Result<Self> {
        let (mut bytes, name) = (Vec::new(), path.display());
        let read = File::open(path).and_then(|file| {
            saltmine_candidates::decoded(file, None).take(LARGEST).read_to_end(&mut bytes)
        });
        ensure!(
            (read.with_context(|| name.to_string())? as u64) < LARGEST,
            "{name}: it is larger than 64 MiB"
        );
        let (text, mut all) = (
            String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"),
            Self { path: path.into(), ..Self::default() },
        );
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with('#'));
        let rows = lines
            .map(|(number, line)| (number, cells(line)))
            .filter(|(_, cells)| !cells.is_empty());
        // A title has one cell.
        let is_heading = |(_, cells): &(usize, Vec<String>)| {
            cells.len() == 1 && !cells[0].contains(char::is_numeric) && text.lines().count() > 1
                || cells.iter().any(|cell| cell.eq_ignore_ascii_case("reason"))
        };
        for (line, cells) in rows.skip_while(is_heading) {
            match acceptance(&cells, line).with_context(|| format!("{name}:{line}"))? {
                (_, Acceptance { until, .. }) if until < today => all.lapsed.push((line, until)),
                (name, acceptance) => all.by_name.entry(name.into()).or_default().push(acceptance),
            }
        }
        Ok(all)
    }

    pub fn of(&self, account: &Account) -> Option<&Acceptance> {
        let mut own = self.by_name.get(account.name.as_deref()?)?.iter();
        own.find(|own| own.file.as_ref().is_none_or(|file| account.file.ends_with(file)))
    }

    /// Tells of the lines that have no effect.
    pub fn note_problems(&self, accounts: &Accounts) {
        let used = HashSet::<usize>::from_iter(
            accounts.list.iter().filter_map(|account| Some(self.of(account)?.line)),
        );
        let unused = self.by_name.values().flatten().filter(|own| !used.contains(&own.line));
        let unused = unused.map(|own| {
            (own.line, "it accepts no account, or only one that an earlier line does".into())
        });
        let lapsed = self
            .lapsed
            .iter()
            .map(|(line, until)| (*line, format!("this acceptance expired on {until}")));
        let mut problems: Vec<(usize, String)> = unused.chain(lapsed).collect();
        problems.sort();
        let name = self.path.to_string_lossy();
        output::some_notes(
            problems
                .into_iter()
                .map(|(line, problem)| format!("{}:{line}: {problem}", printable(&name))),
        );
    }
}
