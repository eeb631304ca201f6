//! An earlier JSON report, which has the accounts' names and statuses and nothing of their hashes.

use super::summary::Point;
use anyhow::{Context, Result, ensure};
use saltmine_engine::audit::{Change, Changes, Past, Status};
use saltmine_engine::{Account, Accounts, Kind, Totals};
use serde::Deserialize;
use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Deserialize)]
struct Row {
    name: Option<String>,
    file: PathBuf,
    line: Option<u32>,
    status: String,
    kind: String,
}

#[derive(Deserialize)]
struct Earlier {
    accounts: Vec<Row>,
    #[serde(default)]
    trend: Vec<Point>,
}

pub struct Baseline {
    rows: Vec<(Row, Status)>,
    trend: Vec<Totals>,
}

/// What an account is known by: its file, whether it is a former password, and its name or else its line.
type Key<'a> = (Option<&'a Path>, bool, Result<std::borrow::Cow<'a, str>, u32>);

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let file = File::open(path)?;
            let modified = file.metadata()?.modified()?;
            let text = BufReader::new(saltmine_candidates::decoded(file, None));
            let Earlier { accounts, trend } =
                serde_json::from_reader(text).context("it is not the JSON report of an audit")?;
            ensure!(
                accounts.iter().all(|row| row.line.is_some()),
                "it is anonymous, so it has no names to compare by"
            );
            let with_status = |row: Row| {
                Status::named(&row.status)
                    .context("it has a status that is not known")
                    .map(|status| (row, status))
            };
            let rows = accounts.into_iter().map(with_status).collect::<Result<Vec<_>>>()?;
            let mut trend = Vec::from_iter(trend.iter().filter_map(Point::totals));
            let findings = rows.iter().filter(|(_, status)| status.is_finding()).count();
            // The first release wrote no date.
            trend.extend(trend.is_empty().then_some(Totals {
                time: modified,
                accounts: rows.len(),
                findings,
            }));
            Ok(Self { rows, trend })
        };
        read().with_context(|| path.display().to_string())
    }

    /// Several files may have one name, so those in a file of the same path are paired off first.
    pub fn changes<'a>(&'a self, accounts: &'a Accounts) -> Changes {
        let (mut pasts, mut is_left) =
            (vec![None; accounts.list.len()], vec![true; self.rows.len()]);
        let ways: [fn(&'a Path) -> Option<&'a Path>; 3] =
            [Some, |path| path.file_name().map(Path::new), |_| None];
        for file_of in ways {
            let old = |row: &'a Row| -> Key<'a> {
                (
                    file_of(&row.file),
                    row.kind == "history",
                    row.name.as_deref().map(Into::into).ok_or(row.line.unwrap_or(0)),
                )
            };
            let new = |account: &'a Account| -> Key<'a> {
                (
                    file_of(&account.file),
                    account.kind == Kind::History,
                    account.name.as_deref().map(String::from_utf8_lossy).ok_or(account.line),
                )
            };
            let mut waiting: HashMap<Key<'a>, VecDeque<usize>> = HashMap::new();
            for (place, (row, _)) in
                self.rows.iter().enumerate().filter(|(place, _)| is_left[*place])
            {
                waiting.entry(old(row)).or_default().push_back(place);
            }
            for (account, past) in
                accounts.list.iter().zip(&mut pasts).filter(|(_, past)| past.is_none())
            {
                if let Some(place) = waiting.get_mut(&new(account)).and_then(VecDeque::pop_front) {
                    (is_left[place], *past) = (
                        false,
                        Some(Past { change: Change::Untold, status: Some(self.rows[place].1) }),
                    );
                }
            }
        }
        let removed = self.rows.iter().zip(is_left).filter(|(_, is_left)| *is_left);
        Changes {
            since: self.trend.last().map_or_else(SystemTime::now, |last| last.time),
            accounts: pasts
                .into_iter()
                .map(|past| past.or(Some(Past { change: Change::New, status: None })))
                .collect(),
            removed: removed.clone().count(),
            removed_names: removed
                .filter_map(|((row, _), _)| Some(row.name.clone()?.into()))
                .collect(),
            trend: self.trend.clone(),
        }
    }
}
