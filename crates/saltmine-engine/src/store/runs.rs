//! The commands that can be resumed.

use super::{Store, files};
use crate::{Accounts, Result};
use rusqlite::{Row, params};
use saltmine_candidates::Fingerprint;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A command that was started and did not finish.
#[derive(Clone, Debug)]
pub struct UnfinishedRun {
    /// The folder that it was started in.
    pub folder: PathBuf,
    /// Its arguments.
    pub arguments: Vec<OsString>,
    /// The fingerprint of its guesses.
    pub fingerprint: Option<Fingerprint>,
    /// When it was last started.
    pub started: SystemTime,
    /// How much of its time budget it has used.
    pub spent: Duration,
}

pub(super) fn microseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as i64
}

pub(super) fn time_of(microseconds: i64) -> SystemTime {
    UNIX_EPOCH + Duration::from_micros(microseconds.unsigned_abs())
}

impl Store {
    /// Notes that this process does `run` on `accounts`, in place of any earlier try at it.
    pub fn begin_run(&mut self, run: &UnfinishedRun, accounts: &Accounts) -> Result<()> {
        let (folder, arguments) =
            (run.folder.as_os_str().as_bytes(), run.arguments.join(OsStr::new("\0")).into_vec());
        let fingerprint = run.fingerprint.map(|fingerprint| fingerprint.0.cast_signed());
        let number = self.write(|store| {
            store.execute(
                "DELETE FROM runs WHERE folder = ?1 AND arguments = ?2",
                params![folder, arguments],
            )?;
            let values = params![
                folder,
                arguments,
                fingerprint,
                microseconds(run.started),
                run.spent.as_secs_f64()
            ];
            store.execute("INSERT INTO runs VALUES (NULL, ?1, ?2, ?3, ?4, ?5)", values)?;
            let number = store.last_insert_rowid();
            for file in files::add_origins(store, accounts)? {
                store.execute("INSERT INTO run_files VALUES (?1, ?2)", [number, file])?;
            }
            Ok(number)
        })?;
        self.run = Some(number);
        Ok(())
    }

    /// Notes that this process's run has nothing left to do.
    pub fn finish_run(&mut self) -> Result<()> {
        let run = self.run.take();
        self.write(|store| store.execute("DELETE FROM runs WHERE run = ?1", [run]).map(drop))
    }

    /// The unfinished runs with their numbers, the latest first.
    pub fn unfinished_runs(&self) -> Result<Vec<(i64, UnfinishedRun)>> {
        let run = |row: &Row<'_>| {
            let (number, folder, arguments, fingerprint, started, seconds): (
                _,
                _,
                Vec<u8>,
                Option<i64>,
                _,
                _,
            ) = row.try_into()?;
            let run = UnfinishedRun {
                folder: OsString::from_vec(folder).into(),
                arguments: arguments
                    .split(|&byte| byte == 0)
                    .map(|bytes| OsStr::from_bytes(bytes).into())
                    .collect(),
                fingerprint: fingerprint.map(|number| Fingerprint(number.cast_unsigned())),
                started: time_of(started),
                spent: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
            };
            Ok((number, run))
        };
        self.read(|store| {
            store.prepare("SELECT * FROM runs ORDER BY run DESC")?.query_map([], run)?.collect()
        })
    }
}
