//! Which file each hash came from, so that all about a file can be found, and erased.

use super::pages::{PAGE, Table, ids_in};
use super::{HashId, Store};
use crate::{Account, Accounts, Result};
use foldhash::HashMap;
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, Row};
use saltmine_system::files::os_string;
use std::path::{Path, PathBuf};

/// One spelling for all the ways of naming a file, even after it is deleted.
pub fn stored_path(path: &Path) -> Vec<u8> {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let by_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    by_folder().unwrap_or(whole).into_os_string().into_encoded_bytes()
}

/// The number of the file at `path`, if the store knows it.
pub(super) fn find(store: &Connection, path: &Path) -> rusqlite::Result<Option<i64>> {
    store
        .query_row("SELECT file FROM files WHERE path = ?1", [stored_path(path)], |row| row.get(0))
        .optional()
}

/// Every file that the store knows, after its number.
pub(super) fn all(store: &Connection) -> rusqlite::Result<Vec<(i64, PathBuf)>> {
    let file = |row: &Row<'_>| Ok((row.get(0)?, os_string(row.get(1)?).into()));
    store.prepare("SELECT file, path FROM files")?.query_map([], file)?.collect()
}

/// The hashes that the file numbered `file` has held, in rising order.
pub(super) fn origins_of(store: &Connection, file: i64) -> rusqlite::Result<Vec<HashId>> {
    let (mut select, mut all) = (
        store.prepare_cached("SELECT ids FROM origins WHERE file = ?1 ORDER BY first")?,
        Vec::new(),
    );
    let mut rows = select.query([file])?;
    while let Some(row) = rows.next()? {
        all.extend(ids_in(row.get_ref(0)?.as_blob()?));
    }
    Ok(all)
}

/// Notes that the file numbered `file` holds `ids`.
pub(super) fn extend_origins(
    store: &Connection,
    file: i64,
    mut ids: Vec<HashId>,
) -> rusqlite::Result<()> {
    let known = origins_of(store, file)?;
    ids.par_sort_unstable();
    ids.dedup();
    ids.retain(|id| known.binary_search(id).is_err());
    if ids.is_empty() {
        return Ok(());
    }
    if !known.is_empty() {
        ids.extend(known);
        ids.sort();
    }
    store.prepare_cached("DELETE FROM origins WHERE file = ?1")?.execute([file])?;
    ids.chunks(PAGE).try_for_each(|page| Table::Origins.add(store, file, page).map(drop))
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
    let mut files = Vec::new();
    for (path, places) in accounts.stretches() {
        let file = add_file.query_row([stored_path(path)], |row| row.get(0))?;
        let (own, mut ids) = (&accounts.list[places.clone()], Vec::with_capacity(places.len()));
        for whole in own.iter().flat_map(Account::targets) {
            let with_parts = parts.get(whole).into_iter().flatten().chain([whole]);
            ids.extend(with_parts.map(|&target| accounts.ids[target]));
        }
        extend_origins(store, file, ids)?;
        files.push(file);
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
