//! Which file each hash came from, so that all about a file can be found, and erased.

use super::{HashId, Store};
use crate::error::in_file;
use crate::{Accounts, Result};
use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, params};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

/// One spelling for all the ways of naming a file, even after it is deleted.
pub fn stored_path(path: &Path) -> Vec<u8> {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let by_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    by_folder().unwrap_or(whole).into_os_string().into_vec()
}

/// The number of the file at `path`, if the store knows it.
pub(super) fn find(store: &Connection, path: &Path) -> rusqlite::Result<Option<i64>> {
    store
        .query_row("SELECT file FROM files WHERE path = ?1", [stored_path(path)], |row| row.get(0))
        .optional()
}

pub(super) fn find_or_add(store: &Connection, path: &Path) -> rusqlite::Result<i64> {
    let insert =
        "INSERT INTO files VALUES (NULL, ?1) ON CONFLICT DO UPDATE SET path = path RETURNING file";
    store.query_row(insert, [stored_path(path)], |row| row.get(0))
}

/// Notes the hashes that each file holds, and returns the files' numbers.
pub(super) fn add_origins(store: &Connection, accounts: &Accounts) -> rusqlite::Result<Vec<i64>> {
    let number = |path| find_or_add(store, path).map(|number| (path, number));
    let numbers: HashMap<&Path, i64> =
        accounts.files.iter().map(|path| number(&**path)).collect::<Result<_, _>>()?;
    let mut origins: Vec<(HashId, i64)> = Vec::with_capacity(accounts.ids.len());
    for alike in accounts.list.chunk_by(|a, b| std::sync::Arc::ptr_eq(&a.file, &b.file)) {
        let file = numbers[&*alike[0].file];
        origins.extend(
            alike.iter().filter_map(|account| Some((accounts.ids[account.target()?], file))),
        );
    }
    origins.sort_unstable();
    let mut insert = store.prepare("INSERT OR IGNORE INTO origins VALUES (?1, ?2)")?;
    for (id, file) in origins {
        insert.execute(params![id.0, file])?;
    }
    Ok(numbers.into_values().collect())
}

impl Store {
    /// Notes which hashes the files of `accounts` hold, as a run does.
    pub(crate) fn add_origins(&mut self, accounts: &Accounts) -> Result<()> {
        self.write(|store| add_origins(store, accounts).map(drop))
    }

    /// The known passwords of every hash that `paths` hold or once held, in the order of recovery.
    pub fn passwords_from(&self, paths: &[&Path]) -> Result<Vec<Vec<u8>>> {
        self.read(|store| {
            let files =
                paths.iter().map(|path| find(store, path)).collect::<Result<Vec<_>, _>>()?;
            let files: Vec<String> =
                files.into_iter().flatten().map(|file| file.to_string()).collect();
            let mut select = store.prepare(&format!(
                "SELECT password FROM recovered WHERE password NOT NULL
                 AND EXISTS (SELECT 1 FROM origins WHERE origins.id = recovered.id AND file IN ({}))
                 ORDER BY number",
                files.join(",")
            ))?;
            select.query_map([], |row| row.get(0))?.collect()
        })
    }

    /// Erases the runs and audits of the file at `path`, and all about the hashes that it has held,
    /// and about `ids`. Returns how many recoveries that was, or `None` if nothing was known.
    pub fn forget(&mut self, path: &Path, ids: &[HashId]) -> Result<Option<usize>> {
        let erased = self.write(|store| {
            let file = find(store, path)?;
            let mut select = store.prepare("SELECT id FROM origins WHERE file = ?1")?;
            let former = select
                .query_map([file], |row| row.get(0).map(HashId))?
                .collect::<Result<Vec<_>, _>>()?;
            let mut counts = [0; 2];
            for (table, count) in ["recovered", "progress"].into_iter().zip(&mut counts) {
                let mut delete = store.prepare(&format!("DELETE FROM {table} WHERE id = ?1"))?;
                for id in former.iter().chain(ids) {
                    *count += delete.execute([id.0])?;
                }
            }
            store.execute(
                "DELETE FROM runs WHERE run IN (SELECT run FROM run_files WHERE file = ?1)",
                [file],
            )?;
            store.execute("DELETE FROM files WHERE file = ?1", [file])?;
            Ok((file.is_some() || counts != [0; 2]).then_some(counts[0]))
        })?;
        self.compact().map(|()| erased)
    }

    /// Erases everything, and returns how many recoveries that was.
    pub fn forget_all(&mut self) -> Result<usize> {
        let erased = self.write(|store| {
            store.execute_batch(
                "DELETE FROM progress; DELETE FROM runs; DELETE FROM origins; DELETE FROM files",
            )?;
            store.execute("DELETE FROM recovered", [])
        })?;
        self.compact().map(|()| erased)
    }

    /// Rewrites the file, so that no stale copy of a row is left in it.
    fn compact(&self) -> Result<()> {
        self.connection.execute_batch("VACUUM").map_err(in_file(&self.path))
    }
}
