//! Which file each hash came from, so that all about a file can be found, and erased.

use super::{HashId, Store};
use crate::{Accounts, Result};
use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, Row, params};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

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

/// Every file that the store knows, after its number.
pub(super) fn all(store: &Connection) -> rusqlite::Result<Vec<(i64, PathBuf)>> {
    let file = |row: &Row<'_>| Ok((row.get(0)?, OsString::from_vec(row.get(1)?).into()));
    store.prepare("SELECT file, path FROM files")?.query_map([], file)?.collect()
}

/// Notes the hashes that each file holds, with their parts, and returns the files' numbers.
pub(super) fn add_origins(store: &Connection, accounts: &Accounts) -> rusqlite::Result<Vec<i64>> {
    let mut parts: HashMap<usize, Vec<usize>> = HashMap::default();
    for split in &accounts.splits {
        let known = parts.entry(split.whole).or_default();
        let own = split.parts.iter().flatten().copied();
        if !known.iter().copied().eq(own.clone()) {
            known.extend(own);
        }
    }
    let mut add_file = store.prepare(
        "INSERT INTO files VALUES (NULL, ?1, 1) ON CONFLICT DO UPDATE SET lists_parts = 1 RETURNING file",
    )?;
    let (mut files, mut origins) =
        (Vec::new(), Vec::<(HashId, i64)>::with_capacity(accounts.ids.len()));
    for (path, places) in accounts.stretches() {
        let file = add_file.query_row([stored_path(path)], |row| row.get(0))?;
        let mut targets = Vec::from_iter(
            accounts.list[places].iter().flat_map(|account| account.targets()).copied(),
        );
        targets.sort_unstable();
        targets.dedup();
        let with_parts =
            targets.iter().flat_map(|whole| parts.get(whole).into_iter().flatten().chain([whole]));
        origins.extend(with_parts.map(|&target| (accounts.ids[target], file)));
        files.push(file);
    }
    origins.sort_unstable();
    let mut insert = store.prepare("INSERT OR IGNORE INTO origins VALUES (?1, ?2)")?;
    for (id, file) in origins {
        insert.execute(params![id.0, file])?;
    }
    Ok(files)
}

impl Store {
    /// Notes which hashes the files of `accounts` hold, as a run does.
    pub(crate) fn add_origins(&mut self, accounts: &Accounts) -> Result<()> {
        self.write(|store| add_origins(store, accounts).map(drop))
    }

    /// The files of accounts that it knows.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        Ok(self.read(all)?.into_iter().map(|(_, path)| path).collect())
    }
}
