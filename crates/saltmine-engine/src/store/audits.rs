//! The verdicts of past audits, for telling what has changed. No name is stored readably.

use super::runs::{microseconds, time_of};
use super::seal::{Envelope, random};
use super::{HashId, Store, files};
use crate::audit::Status;
use crate::{Accounts, Result};
use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, Row, params};
use saltmine_formats::Hash;
use sha2::{Digest, Sha256};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// How many hashes are compared to recognise a file under a new name, and with how many files each.
const SAMPLE: usize = 500;
const MOST_HOLDERS: u8 = 16;
const PAST_AUDIT: &str =
    "SELECT path, time, audit, salt, guesses FROM audits JOIN files USING (file)";

/// One file's part of an audit.
#[derive(Clone, Debug)]
pub struct PastAudit {
    /// Where the file was.
    pub path: PathBuf,
    /// When the audit ended.
    pub time: SystemTime,
    /// How many guesses it was asked to make, if it was.
    pub guesses: Option<u64>,
    number: i64,
    salt: Vec<u8>,
}

/// What an audit says of one account.
#[derive(Clone, Copy)]
pub struct PastVerdict<'a> {
    pub name: Option<&'a [u8]>,
    pub id: Option<HashId>,
    pub status: Status,
}

/// What the store keeps of an account, to know it again.
#[derive(Clone, Copy)]
pub struct Trace {
    /// A digest of its name.
    pub name: Option<i64>,
    /// A digest of its name and its hash.
    pub entry: i64,
}

impl Trace {
    fn new(salt: &[u8], name: Option<&[u8]>, id: Option<HashId>) -> Self {
        let digest = |kind: u8, id: &[u8]| {
            let sha = Sha256::new_with_prefix(salt).chain_update([kind]).chain_update(id);
            let whole = sha.chain_update(name.unwrap_or_default()).finalize();
            i64::from_le_bytes(std::array::from_fn(|i| whole[i]))
        };
        Self {
            name: name.map(|_| digest(0, &[])),
            entry: digest(1, &id.map_or([0; 16], |id| id.0)),
        }
    }
}

impl PastAudit {
    /// The trace that it has of an account with this name and hash.
    pub(crate) fn trace(&self, name: Option<&[u8]>, id: Option<HashId>) -> Trace {
        Trace::new(&self.salt, name, id)
    }
}

fn past_audit(row: &Row<'_>) -> rusqlite::Result<PastAudit> {
    Ok(PastAudit {
        path: OsString::from_vec(row.get(0)?).into(),
        time: time_of(row.get(1)?),
        number: row.get(2)?,
        salt: row.get(3)?,
        guesses: row.get::<_, Option<i64>>(4)?.map(i64::cast_unsigned),
    })
}

fn latest(
    store: &Connection,
    file: i64,
    before: SystemTime,
) -> rusqlite::Result<Option<PastAudit>> {
    let select = format!("{PAST_AUDIT} WHERE file = ?1 AND time < ?2 ORDER BY time DESC");
    store.prepare_cached(&select)?.query_row([file, microseconds(before)], past_audit).optional()
}

fn names(store: &Connection, audit: i64) -> rusqlite::Result<Option<Envelope>> {
    let select = "SELECT names FROM audits WHERE audit = ?1";
    store.query_row(select, [audit], |row| Ok(Envelope::from_bytes(row.get_ref(0)?.as_blob()?)))
}

/// Gives the audit numbered `audit` its verdicts. Each name is cut to 255 bytes and follows its
/// length, in what `envelop` gets.
pub(super) fn add_verdicts<'a>(
    store: &Connection,
    audit: i64,
    verdicts: impl Iterator<Item = PastVerdict<'a>>,
    envelop: impl FnOnce(&[u8]) -> Envelope,
) -> rusqlite::Result<()> {
    let (salt, mut names) = (random::<16>(), Vec::new());
    let mut insert = store.prepare_cached("INSERT INTO traces VALUES (?1, ?2, ?3, ?4, ?5)")?;
    for (PastVerdict { name, id, status }, number) in verdicts.zip(0i64..) {
        let trace = Trace::new(&salt, name, id);
        insert.execute(params![audit, number, trace.name, trace.entry, status.name()])?;
        let name = name.unwrap_or_default();
        let length = u8::try_from(name.len()).unwrap_or(u8::MAX);
        names.extend([length].iter().chain(&name[..length.into()]));
    }
    let update = "UPDATE audits SET salt = ?2, names = ?3 WHERE audit = ?1";
    store.execute(update, params![audit, salt, envelop(&names).to_bytes()]).map(drop)
}

impl Store {
    /// The files of the latest audit.
    pub fn latest_audit(&self) -> Result<Vec<PastAudit>> {
        let select =
            format!("{PAST_AUDIT} WHERE time = (SELECT max(time) FROM audits) ORDER BY audit");
        self.read(|store| store.prepare(&select)?.query_map([], past_audit)?.collect())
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
            let own = files::find(store, path)?.map(|file| latest(store, file, before));
            if let Some(own) = own.transpose()?.flatten() {
                return Ok(Some(own));
            }
            let sample = ids.iter().step_by(ids.len().div_ceil(SAMPLE).max(1));
            let (least, mut shared) = (sample.len().div_ceil(2), HashMap::<i64, usize>::default());
            let mut select = store.prepare_cached(
                "SELECT file FROM origins WHERE id = ?1 ORDER BY file DESC LIMIT ?2",
            )?;
            for id in sample {
                for file in select.query_map(params![id.0, MOST_HOLDERS], |row| row.get(0))? {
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

    /// What `audit` said of each account.
    pub(crate) fn traces_of(&self, audit: &PastAudit) -> Result<Vec<(Trace, Status)>> {
        let trace = |row: &Row<'_>| {
            let status = Status::named(row.get_ref(2)?.as_str()?).unwrap_or(Status::Untested);
            Ok((Trace { name: row.get(0)?, entry: row.get(1)? }, status))
        };
        let select = "SELECT name, entry, status FROM traces WHERE audit = ?1 ORDER BY number";
        self.read(|store| store.prepare_cached(select)?.query_map([audit.number], trace)?.collect())
    }

    /// The names of those accounts of `audit` that `are_wanted`, if the hashes at `places` unseal them.
    pub(crate) fn names_in(
        &self,
        audit: &PastAudit,
        are_wanted: &[bool],
        accounts: &Accounts,
        places: impl Iterator<Item = usize>,
    ) -> Result<Vec<Vec<u8>>> {
        let envelope = self.read(|store| names(store, audit.number).optional())?.flatten();
        let all = envelope.and_then(|envelope| envelope.open(accounts, places)).unwrap_or_default();
        let mut rest = &all[..];
        let next = || {
            let length = rest.split_off_first()?;
            rest.split_off(..usize::from(*length))
        };
        let names = std::iter::from_fn(next).zip(are_wanted);
        Ok(names
            .filter(|(name, is_wanted)| **is_wanted && !name.is_empty())
            .map(|(name, _)| name.into())
            .collect())
    }

    /// Adds an audit that ended at `time`, unless it is there, and drops all but the last two of each
    /// of its files. Each file comes with its verdicts, and with the hashes that are to lock their names.
    pub(crate) fn add_audit<'a>(
        &mut self,
        time: SystemTime,
        guesses: Option<u64>,
        files: impl Iterator<Item = (&'a Path, impl Iterator<Item = PastVerdict<'a>>, Vec<&'a Hash>)>,
    ) -> Result<()> {
        let (time, guesses) = (microseconds(time), guesses.map(u64::cast_signed));
        let is_running = self.run.is_some();
        self.write(|store| {
            for (path, verdicts, hashes) in files {
                // A run has noted its files, so one that is not known was forgotten meanwhile.
                if !is_running {
                    store.execute(
                        "INSERT OR IGNORE INTO files (path) VALUES (?1)",
                        [files::stored_path(path)],
                    )?;
                }
                let Some(file) = files::find(store, path)? else { continue };
                let envelop = |names: &[u8]| Envelope::new(names, hashes.iter().copied());
                store.execute("DELETE FROM audits WHERE file = ?1 AND time = ?2", [file, time])?;
                let last: Option<i64> = store.query_row(
                    "SELECT max(audit) FROM audits WHERE file = ?1",
                    [file],
                    |row| row.get(0),
                )?;
                store.execute(
                    "DELETE FROM audits WHERE file = ?1 AND audit < ?2",
                    params![file, last],
                )?;
                let older = last.map(|last| names(store, last)).transpose()?.flatten();
                let older = older.filter(Envelope::is_unlocked);
                if let Some(names) = older.and_then(|older| older.open(&Accounts::default(), 0..0))
                {
                    let update = "UPDATE audits SET names = ?2 WHERE audit = ?1";
                    store.execute(update, params![last, envelop(&names).to_bytes()])?;
                }
                store.execute(
                    "INSERT INTO audits (file, time, guesses) VALUES (?1, ?2, ?3)",
                    params![file, time, guesses],
                )?;
                add_verdicts(store, store.last_insert_rowid(), verdicts, envelop)?;
            }
            Ok(())
        })
    }
}
