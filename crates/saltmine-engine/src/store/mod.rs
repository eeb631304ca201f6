//! What runs have learnt, in an SQLite file that only its owner can read.

mod audits;
mod files;
mod relay;
mod results;
mod runs;

pub use audits::{PastAudit, PastVerdict};
pub(crate) use files::stored_path;
pub(crate) use relay::{Finds, exchange_interval};
pub use results::{HashId, Recovery};
pub(crate) use results::{Mark, Record};
pub use runs::UnfinishedRun;

use crate::Result;
use crate::error::in_file;
use crate::files::make_private_folder;
use rusqlite::{Connection, TransactionBehavior};
use std::fs::OpenOptions;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

const FILE_NAME: &str = "saltmine.db";

/// Step `i` takes a store from format `i` to `i + 1`. Released steps never change.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

/// Recoveries, progress and past audits. Processes may share it.
pub struct Store {
    /// Whether recoveries are added with their passwords, or as verdicts alone.
    pub keeps_passwords: bool,
    connection: Connection,
    path: PathBuf,
    /// The run that this process is doing.
    run: Option<i64>,
    relay: Option<relay::Relay>,
}

impl Store {
    /// Opens the store in `folder`, making both if need be.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        make_private_folder(folder)?;
        // SQLite would make it readable by all. Its journal takes the same mode.
        if !path.exists() {
            OpenOptions::new()
                .append(true)
                .create(true)
                .mode(0o600)
                .open(&path)
                .map_err(in_file(&path))?;
        }
        // It would also take a relative name that begins with `file:` for a URI.
        Self::migrated(Connection::open(Path::new(".").join(&path)), path)
    }

    /// A store that is forgotten when dropped.
    pub fn in_memory() -> Result<Self> {
        Self::migrated(Connection::open_in_memory(), ":memory:".into())
    }

    fn migrated(connection: rusqlite::Result<Connection>, path: PathBuf) -> Result<Self> {
        let mut connection = connection.map_err(in_file(&path))?;
        let found = migrate(&mut connection).map_err(in_file(&path))?;
        if found > MIGRATIONS.len() {
            let cause =
                format!("its format, {found}, is from a newer saltmine; upgrade to open it");
            return Err(in_file(&path)(cause));
        }
        Ok(Self { keeps_passwords: true, connection, path, run: None, relay: None })
    }

    /// Runs `query` on one state of the store.
    fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let snapshot = self.connection.unchecked_transaction();
        snapshot.and_then(|snapshot| query(&snapshot)).map_err(in_file(&self.path))
    }

    /// Makes all of `change` or none.
    fn write<T>(&mut self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate);
        let result = transaction.and_then(|transaction| {
            let value = change(&transaction)?;
            transaction.commit().map(|()| value)
        });
        result.map_err(in_file(&self.path))
    }
}

/// Brings an older store up to date, and returns the format that it had.
fn migrate(connection: &mut Connection) -> rusqlite::Result<usize> {
    let format = |connection: &Connection| {
        connection
            .pragma_query_value(None, "user_version", |row| row.get(0))
            .map(|n: u32| n as usize)
    };
    connection.busy_timeout(Duration::from_secs(60))?;
    connection.execute_batch(
        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY",
    )?;
    let found = format(connection)?;
    if found < MIGRATIONS.len() {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have been quicker.
        for (step, done) in MIGRATIONS.iter().zip(1u32..).skip(format(&transaction)?) {
            transaction.execute_batch(step)?;
            transaction.pragma_update(None, "user_version", done)?;
        }
        transaction.commit()?;
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use saltmine_schemes::Hash;
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn recoveries_last_privately_and_answer_for_any_spelling_of_their_own_hash() {
        let folder = tempfile::tempdir().unwrap();
        let text = xcrypt::crypt(b"\xff:", "$5$salt").unwrap();
        let [hash, respelled, other] = ["$salt", "$rounds=5000$salt", "$pepper"]
            .map(|salt| Hash::parse(&text.replace("$salt", salt)).unwrap().0);
        let recovery = Recovery { password: b"\xff:".to_vec(), reason: "why".into(), guesses: 3 };
        Store::open(folder.path()).unwrap().add([(&hash, &recovery)]).unwrap();

        let ids = [respelled, other].map(|hash| HashId::of(&hash));
        let found = Store::open(folder.path()).unwrap().find(&ids).unwrap();
        assert_eq!(found, [Some(recovery), None]);
        let mode = folder.path().join(FILE_NAME).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }

    #[test]
    fn a_recovery_never_answers_for_another_scheme_with_the_same_digest() {
        let [md5crypt, apr1] = ["$1$", "$apr1$"]
            .map(|prefix| Hash::parse(&format!("{prefix}$I2o9Z7NcvQAKp7wyCTlia0")).unwrap().0);
        assert_eq!((&md5crypt.setting, &md5crypt.digest), (&apr1.setting, &apr1.digest));
        let mut store = Store::in_memory().unwrap();
        let recovery =
            Recovery { password: b"password".to_vec(), reason: String::new(), guesses: 1 };
        store.add([(&md5crypt, &recovery)]).unwrap();
        assert_eq!(store.find(&[HashId::of(&apr1)]).unwrap(), [None]);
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
