//! Recovered passwords, in an SQLite file that only its owner can read.

use crate::Result;
use crate::error::in_file;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use saltmine_schemes::Hash;
use std::fs::{DirBuilder, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

const FILE_NAME: &str = "saltmine.db";

/// Step `i` takes a store from format `i` to `i + 1`. Released steps never change.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE recovered (
        scheme TEXT NOT NULL,
        hash TEXT NOT NULL,
        password BLOB NOT NULL,
        reason TEXT NOT NULL,
        guesses INTEGER NOT NULL,
        PRIMARY KEY (scheme, hash)
    ) STRICT, WITHOUT ROWID;
"];

/// A password, and how it was found.
#[derive(Clone, PartialEq, Eq)]
pub struct Recovery {
    /// The password, cut to the bytes that its scheme counts.
    pub password: Vec<u8>,
    /// Why it is weak, as the attack that found it put it.
    pub reason: String,
    /// Its place in that attack's order, counted from 1.
    pub guesses: u64,
}

/// Leaves the password out, so that it cannot reach a log.
impl std::fmt::Debug for Recovery {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Recovery({}, guess {})", self.reason, self.guesses)
    }
}

/// What earlier runs recovered. Processes may share it.
pub struct Store {
    connection: Connection,
    path: PathBuf,
}

impl Store {
    /// Opens the store in `folder`, making both if need be.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(in_file(folder))?;
        // SQLite would make it readable by all. Its journal takes the same mode.
        if !path.exists() {
            OpenOptions::new()
                .append(true)
                .create(true)
                .mode(0o600)
                .open(&path)
                .map_err(in_file(&path))?;
        }
        Self::migrated(Connection::open(&path), path)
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
        Ok(Self { connection, path })
    }

    /// What is known of each of `hashes`.
    pub fn find(&self, hashes: &[Hash]) -> Result<Vec<Option<Recovery>>> {
        let find = || {
            let snapshot = self.connection.unchecked_transaction()?;
            let mut select = snapshot.prepare(
                "SELECT password, reason, guesses FROM recovered WHERE scheme = ?1 AND hash = ?2",
            )?;
            let recovery = |row: &rusqlite::Row<'_>| {
                let guesses = row.get::<_, i64>(2)?.cast_unsigned();
                Ok(Recovery { password: row.get(0)?, reason: row.get(1)?, guesses })
            };
            let key = |hash: &Hash| (hash.scheme.about().name, hash.to_string());
            hashes.iter().map(|hash| select.query_row(key(hash), recovery).optional()).collect()
        };
        let found: rusqlite::Result<_> = find();
        found.map_err(in_file(&self.path))
    }

    /// Adds confirmed recoveries, all or none.
    pub fn add<'a>(
        &mut self,
        recoveries: impl Iterator<Item = (&'a Hash, &'a Recovery)>,
    ) -> Result<()> {
        let add = || {
            let transaction =
                self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for (hash, Recovery { password, reason, guesses }) in recoveries {
                let (scheme, guesses) = (hash.scheme.about().name, guesses.cast_signed());
                transaction
                    .prepare_cached("INSERT OR IGNORE INTO recovered VALUES (?1, ?2, ?3, ?4, ?5)")?
                    .execute(params![scheme, hash.to_string(), password, reason, guesses])?;
            }
            transaction.commit()
        };
        add().map_err(in_file(&self.path))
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
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn recoveries_last_privately_and_answer_for_any_spelling_of_their_own_hash() {
        let folder = tempfile::tempdir().unwrap();
        let text = xcrypt::crypt(b"\xff:", "$5$salt").unwrap();
        let [hash, respelled, other] = ["$salt", "$rounds=5000$salt", "$pepper"]
            .map(|salt| Hash::parse(&text.replace("$salt", salt)).unwrap().0);
        let recovery = Recovery { password: b"\xff:".to_vec(), reason: "why".into(), guesses: 3 };
        Store::open(folder.path()).unwrap().add([(&hash, &recovery)].into_iter()).unwrap();

        let found = Store::open(folder.path()).unwrap().find(&[respelled, other]).unwrap();
        assert_eq!(found, [Some(recovery), None]);
        let mode = folder.path().join(FILE_NAME).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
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
