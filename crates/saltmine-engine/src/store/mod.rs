//! What runs have learnt, in an SQLite file that only its owner can read.

mod audits;
mod command;
mod files;
mod folder;
mod forget;
mod id;
mod index;
mod ledger;
mod migrations;
mod pages;
mod progress;
mod recovery;
mod relay;
mod results;
mod runs;
mod seal;

pub(crate) use audits::{NewAudit, PastVerdict, Trace, content_of};
pub use audits::{PastAudit, Totals};
pub use command::CommandLine;
pub(crate) use files::stored_path;
pub(crate) use folder::JOBS;
pub use forget::Forgotten;
pub use id::HashId;
pub(crate) use id::stored_costs;
pub(crate) use index::Index;
pub(crate) use ledger::{Advance, Ledger, Marker};
pub(crate) use progress::{Mark, Stop, StoredMark};
pub use recovery::{Keeping, Recovery, Weakness};
pub(crate) use recovery::{Record, Stored};
pub(crate) use relay::{Finds, exchange_interval};
pub use runs::UnfinishedRun;
pub(crate) use seal::{Envelope, Key, Secret};

use crate::Result;
use crate::error::in_file;
use folder::{FILE_NAME, Locking};
use rusqlite::{Connection, ErrorCode, TransactionBehavior};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Recoveries, progress and past audits. Processes may share it.
pub struct Store {
    /// How much is kept of the recoveries that are added.
    pub keeping: Keeping,
    connection: Connection,
    path: PathBuf,
    locking: Locking,
    run: Option<runs::Run>,
    relay: Option<relay::Relay>,
}

impl Store {
    /// Opens the store in `folder`, making both if need be. One that others can read is made
    /// private, or else refused.
    pub fn open(folder: &Path) -> Result<Self> {
        folder::make_private(folder)?;
        Self::locked_by(folder, folder::locking_in(folder))
    }

    fn locked_by(folder: &Path, locking: Locking) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        Self::migrated(folder::connect(&path, locking), path, locking)
    }

    /// A store that is forgotten when dropped.
    pub fn in_memory() -> Result<Self> {
        Self::migrated(Connection::open_in_memory(), ":memory:".into(), Locking::None)
    }

    fn migrated(
        connection: rusqlite::Result<Connection>,
        path: PathBuf,
        locking: Locking,
    ) -> Result<Self> {
        let connection = connection.map_err(in_file(&path))?;
        let mut store =
            Self { keeping: Keeping::default(), connection, path, locking, run: None, relay: None };
        let settings =
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY";
        let found = (store.connection.busy_timeout(Duration::from_secs(60)))
            .and_then(|()| store.connection.execute_batch(settings))
            .and_then(|()| migrations::migrate(&mut store.connection))
            .map_err(|error| store.failure(error))?;
        if found > migrations::FORMAT {
            let cause =
                format!("its format, {found}, is from a newer saltmine; upgrade to open it");
            return Err(in_file(&store.path)(cause));
        }
        Ok(store)
    }

    /// The folder that it is in, unless it is in memory.
    fn folder(&self) -> Option<&Path> {
        self.path.parent().filter(|_| self.path.ends_with(FILE_NAME))
    }

    fn failure(&self, error: rusqlite::Error) -> crate::Error {
        let remedy = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) if self.locking == Locking::ByFolder => {
                "; its folder has no POSIX locks, so if no saltmine is running, remove saltmine.db.lock"
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                "; `saltmine forget --all` erases it"
            }
            _ => "",
        };
        in_file(&self.path)(format!("{error}{remedy}"))
    }

    /// Runs `query` on one state of the store.
    fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let snapshot = self.connection.unchecked_transaction();
        snapshot.and_then(|snapshot| query(&snapshot)).map_err(|error| self.failure(error))
    }

    /// Makes all of `change` or none.
    fn write<T>(&mut self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate);
        let result = transaction.and_then(|transaction| {
            let value = change(&transaction)?;
            transaction.commit().map(|()| value)
        });
        result.map_err(|error| self.failure(error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use saltmine_formats::Hash;
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn recoveries_last_privately_and_answer_for_any_spelling_of_their_own_hash() {
        let folder = tempfile::tempdir().unwrap();
        let text = xcrypt::crypt(b"\xff:", "$5$salt").unwrap();
        let [hash, respelled, other] = ["$salt", "$rounds=5000$salt", "$pepper"]
            .map(|salt| Hash::parse(&text.replace("$salt", salt)).unwrap().0);
        let recovery = Recovery { password: b"\xff:".to_vec(), reason: "why".into(), guesses: 3 };
        Store::open(folder.path()).unwrap().add([(&hash, &recovery)]).unwrap();

        let found = Store::open(folder.path()).unwrap().find(&[respelled, other]).unwrap();
        assert_eq!(found, [Some(recovery), None]);
        let mode = folder.path().join(FILE_NAME).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }

    #[test]
    fn a_recovery_never_answers_for_another_scheme_with_the_same_digest() {
        let [md5crypt, apr1] = ["$1$", "$apr1$"]
            .map(|prefix| Hash::parse(&format!("{prefix}$I2o9Z7NcvQAKp7wyCTlia0")).unwrap().0);
        assert_eq!((&md5crypt.setting.salt, &md5crypt.digest), (&apr1.setting.salt, &apr1.digest));
        let mut store = Store::in_memory().unwrap();
        let recovery =
            Recovery { password: b"password".to_vec(), reason: String::new(), guesses: 1 };
        store.add([(&md5crypt, &recovery)]).unwrap();
        assert_eq!(store.find(&[apr1]).unwrap(), [None]);
    }

    #[test]
    fn a_newer_format_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        Store::open(folder.path())
            .unwrap()
            .connection
            .pragma_update(None, "user_version", 99)
            .unwrap();
        assert!(Store::open(folder.path()).err().unwrap().to_string().contains("newer saltmine"));
    }
}
