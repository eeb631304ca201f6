//! The commands that can be resumed.

use super::command::{joined, split};
use super::seal::Envelope;
use super::{CommandLine, Store, files};
use crate::{Accounts, Result};
use rusqlite::{Connection, Row, params};
use saltmine_candidates::Fingerprint;
use saltmine_system::files::os_string;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A command that was started and did not finish.
#[derive(Clone, Debug)]
pub struct UnfinishedRun {
    /// The folder that it was started in.
    pub folder: PathBuf,
    /// What it was.
    pub command: CommandLine,
    /// When it was last started.
    pub started: SystemTime,
    /// How much of its time budget it has used.
    pub spent: Duration,
}

/// The run that this process is doing.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub number: i64,
    /// The store's count of them when it began.
    erasures: i64,
}

fn erasures(store: &Connection) -> rusqlite::Result<i64> {
    store.query_row("SELECT count FROM erasures", [], |row| row.get(0))
}

impl Run {
    /// Whether anything was forgotten since it began.
    pub fn has_met_erasure(self, store: &Connection) -> rusqlite::Result<bool> {
        Ok(erasures(store)? != self.erasures)
    }
}

pub(super) fn microseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as i64
}

pub(super) fn time_of(microseconds: i64) -> SystemTime {
    UNIX_EPOCH + Duration::from_micros(microseconds.unsigned_abs())
}

fn all(store: &Connection) -> rusqlite::Result<Vec<(i64, UnfinishedRun)>> {
    let run = |row: &Row<'_>| {
        let command = CommandLine {
            arguments: split(row.get_ref(2)?.as_blob()?),
            fingerprint: row
                .get::<_, Option<i64>>(3)?
                .map(|number| Fingerprint(number.cast_unsigned())),
            sealed: row.get_ref(6)?.as_blob_or_null()?.and_then(Envelope::from_bytes),
        };
        let run = UnfinishedRun {
            folder: os_string(row.get(1)?).into(),
            command,
            started: time_of(row.get(4)?),
            spent: Duration::try_from_secs_f64(row.get(5)?).unwrap_or_default(),
        };
        Ok((row.get(0)?, run))
    };
    store.prepare("SELECT * FROM runs ORDER BY run DESC")?.query_map([], run)?.collect()
}

impl Store {
    /// Notes that this process does `run` on `accounts`, in place of any earlier try at it.
    pub fn begin_run(&mut self, run: &UnfinishedRun, accounts: &Accounts) -> Result<()> {
        let whole = |command: &CommandLine| command.opened(accounts).map(|whole| whole.arguments);
        let (CommandLine { arguments, fingerprint, sealed }, own) =
            (&run.command, whole(&run.command));
        let is_earlier_try = |other: &UnfinishedRun| {
            other.folder == run.folder
                // One that can no longer be opened would stay for ever.
                && whole(&other.command).map_or(other.command.arguments == *arguments, |other| Some(other) == own)
        };
        let begun = self.write(|store| {
            for (number, _) in all(store)?.iter().filter(|(_, other)| is_earlier_try(other)) {
                store.execute("DELETE FROM runs WHERE run = ?1", [number])?;
            }
            let values = params![
                run.folder.as_os_str().as_encoded_bytes(),
                joined(arguments),
                fingerprint.map(|fingerprint| fingerprint.0.cast_signed()),
                microseconds(run.started),
                run.spent.as_secs_f64(),
                sealed.as_ref().map(Envelope::to_bytes),
            ];
            store.execute("INSERT INTO runs VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6)", values)?;
            let number = store.last_insert_rowid();
            for file in files::add_origins(store, accounts)? {
                store.execute("INSERT INTO run_files VALUES (?1, ?2)", [number, file])?;
            }
            Ok(Run { number, erasures: erasures(store)? })
        })?;
        self.run = Some(begun);
        Ok(())
    }

    /// Notes that this process's run has nothing left to do.
    pub fn finish_run(&mut self) -> Result<()> {
        let run = self.run.take().map(|run| run.number);
        self.write(|store| store.execute("DELETE FROM runs WHERE run = ?1", [run]).map(drop))
    }

    /// The unfinished runs with their numbers, the latest first.
    pub fn unfinished_runs(&self) -> Result<Vec<(i64, UnfinishedRun)>> {
        self.read(all)
    }
}
