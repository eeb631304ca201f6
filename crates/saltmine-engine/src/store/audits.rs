//! The verdicts of past audits, for telling what has changed.

use super::runs::{microseconds, time_of};
use super::{HashId, Store, files};
use crate::Result;
use crate::audit::Status;
use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, Row, params};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// How many hashes are compared to recognise a file under a new name.
const SAMPLE: usize = 500;

/// One file's part of an audit.
#[derive(Clone, Debug)]
pub struct PastAudit {
    /// Where the file was.
    pub path: PathBuf,
    /// When the audit ended.
    pub time: SystemTime,
    number: i64,
}

/// What an audit said of one account.
#[derive(Clone, Debug)]
pub struct PastVerdict {
    /// Its name.
    pub name: Option<Vec<u8>>,
    /// Its hash.
    pub id: Option<HashId>,
    /// Its standing.
    pub status: Status,
}

fn past_audit(row: &Row<'_>) -> rusqlite::Result<PastAudit> {
    Ok(PastAudit {
        path: OsString::from_vec(row.get(0)?).into(),
        time: time_of(row.get(1)?),
        number: row.get(2)?,
    })
}

fn latest(
    store: &Connection,
    file: i64,
    before: SystemTime,
) -> rusqlite::Result<Option<PastAudit>> {
    let select = "SELECT path, time, audit FROM audits JOIN files USING (file)
                  WHERE file = ?1 AND time < ?2 ORDER BY time DESC";
    store.query_row(select, [file, microseconds(before)], past_audit).optional()
}

impl Store {
    /// The files of the latest audit.
    pub fn latest_audit(&self) -> Result<Vec<PastAudit>> {
        let select = "SELECT path, time, audit FROM audits JOIN files USING (file)
                      WHERE time = (SELECT max(time) FROM audits) ORDER BY audit";
        self.read(|store| store.prepare(select)?.query_map([], past_audit)?.collect())
    }

    /// The last audit before some time of the file at `path`. If it had none, that of the file
    /// which has held the most of `ids`, and at least half: a copy under another name.
    pub fn audit_before(
        &self,
        before: SystemTime,
        path: &Path,
        ids: &[HashId],
    ) -> Result<Option<PastAudit>> {
        self.read(|store| {
            if let Some(own) = files::find(store, path)?
                .map(|file| latest(store, file, before))
                .transpose()?
                .flatten()
            {
                return Ok(Some(own));
            }
            let sample = ids.iter().step_by(ids.len().div_ceil(SAMPLE).max(1));
            let (least, mut shared) = (sample.len().div_ceil(2), HashMap::<i64, usize>::default());
            let mut select = store.prepare("SELECT file FROM origins WHERE id = ?1")?;
            for id in sample {
                for file in select.query_map([id.0], |row| row.get(0))? {
                    *shared.entry(file?).or_default() += 1;
                }
            }
            let mut audits = Vec::new();
            for (file, count) in shared.into_iter().filter(|(_, count)| *count >= least) {
                audits.extend(latest(store, file, before)?.map(|audit| (count, audit)));
            }
            Ok(audits
                .into_iter()
                .max_by_key(|(count, audit)| (*count, audit.time))
                .map(|(_, audit)| audit))
        })
    }

    /// What `audit` said.
    pub fn verdicts_of(&self, audit: &PastAudit) -> Result<Vec<PastVerdict>> {
        let verdict = |row: &Row<'_>| {
            let status = Status::named(row.get_ref(2)?.as_str()?).unwrap_or(Status::Untested);
            Ok(PastVerdict {
                name: row.get(0)?,
                id: row.get::<_, Option<_>>(1)?.map(HashId),
                status,
            })
        };
        let select = "SELECT name, id, status FROM verdicts WHERE audit = ?1 ORDER BY number";
        self.read(|store| store.prepare(select)?.query_map([audit.number], verdict)?.collect())
    }

    /// Adds an audit that ended at `time`, unless it is there, and drops all but the last two of each of its files.
    pub(crate) fn add_audit<'a>(
        &mut self,
        time: SystemTime,
        files: impl IntoIterator<Item = (&'a Path, impl Iterator<Item = PastVerdict>)>,
    ) -> Result<()> {
        self.write(|store| {
            let mut insert = store.prepare("INSERT INTO verdicts VALUES (?1, ?2, ?3, ?4, ?5)")?;
            for (path, verdicts) in files {
                let file = files::find_or_add(store, path)?;
                store.execute("DELETE FROM audits WHERE file = ?1 AND time = ?2", [file, microseconds(time)])?;
                let older = "DELETE FROM audits WHERE file = ?1 AND audit < (SELECT max(audit) FROM audits WHERE file = ?1)";
                store.execute(older, [file])?;
                store.execute("INSERT INTO audits VALUES (NULL, ?1, ?2)", [file, microseconds(time)])?;
                let audit = store.last_insert_rowid();
                for (PastVerdict { name, id, status }, number) in verdicts.zip(0i64..) {
                    insert.execute(params![audit, number, name, id.map(|id| id.0), status.name()])?;
                }
            }
            Ok(())
        })
    }
}
