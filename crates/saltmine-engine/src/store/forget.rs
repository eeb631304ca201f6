//! Erasing: from the store's tables, from the rest of its file, and from its journal.

use super::folder::{self, FILE_NAME};
use super::{HashId, Keeping, Store, files};
use crate::error::in_file;
use crate::files::shred;
use crate::{Result, pot};
use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What forgetting a file did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Forgotten {
    /// How many recoveries were erased.
    pub erased: usize,
    /// How many stay, since other files hold their hashes too.
    pub kept: usize,
    /// Those files.
    pub kept_for: BTreeSet<PathBuf>,
}

fn ids(
    store: &Connection,
    select: &str,
    value: impl rusqlite::ToSql,
) -> rusqlite::Result<Vec<HashId>> {
    store.prepare(select)?.query_map([value], |row| row.get(0).map(HashId))?.collect()
}

/// The hashes that the file numbered `file` has held. Unless `is_read`, nothing else tells them.
fn held_by(store: &Connection, file: i64, is_read: bool) -> rusqlite::Result<Vec<HashId>> {
    let mut held = ids(store, "SELECT id FROM origins WHERE file = ?1", file)?;
    let lists_parts: bool =
        store
            .query_row("SELECT lists_parts FROM files WHERE file = ?1", [file], |row| row.get(0))?;
    if !lists_parts && !is_read {
        // Format 1 did not note whose the parts of LM and bigcrypt hashes were, so all such go.
        let ownerless =
            "SELECT id FROM (SELECT id FROM recovered WHERE reason != ?1 AND sealed = x''
                                         UNION SELECT id FROM progress)
                         WHERE id NOT IN (SELECT id FROM origins)";
        held.extend(ids(store, ownerless, pot::REASON)?);
    }
    Ok(held)
}

/// Erases the file at `path` with its runs and audits. Returns whether it was known, and its hashes with `ids`.
fn drop_file(
    store: &Connection,
    path: &Path,
    ids: &[HashId],
) -> rusqlite::Result<(bool, Vec<HashId>)> {
    let Some(file) = files::find(store, path)? else { return Ok((false, ids.into())) };
    let mut all = held_by(store, file, !ids.is_empty())?;
    all.extend(ids);
    all.sort_unstable();
    all.dedup();
    store.execute(
        "DELETE FROM runs WHERE run IN (SELECT run FROM run_files WHERE file = ?1)",
        [file],
    )?;
    store.execute("DELETE FROM files WHERE file = ?1", [file])?;
    Ok((true, all))
}

/// Erases all about those of `ids` that none of the `others` holds. There is nothing to return if
/// none of them was known.
fn erase_hashes(
    store: &Connection,
    ids: &[HashId],
    others: &HashMap<i64, PathBuf>,
) -> rusqlite::Result<Option<Forgotten>> {
    let mut holders = store.prepare_cached("SELECT file FROM origins WHERE id = ?1")?;
    let mut recovered = store.prepare_cached("SELECT keeping FROM recovered WHERE id = ?1")?;
    let mut deletions = (["recovered", "progress", "origins"].iter())
        .map(|table| store.prepare_cached(&format!("DELETE FROM {table} WHERE id = ?1")))
        .collect::<Result<Vec<_>, _>>()?;
    let (mut forgotten, mut was_known) = (Forgotten::default(), false);
    for id in ids {
        let keeping: Option<u8> = recovered.query_row([id.0], |row| row.get(0)).optional()?;
        let passwords = usize::from(keeping > Some(Keeping::Verdicts as u8));
        let holder = holders
            .query_map([id.0], |row| row.get(0))?
            .flatten()
            .find_map(|file: i64| others.get(&file));
        if let Some(other) = holder {
            (forgotten.kept, was_known) = (forgotten.kept + passwords, true);
            forgotten.kept_for.insert(other.clone());
            continue;
        }
        forgotten.erased += passwords;
        for delete in &mut deletions {
            was_known |= delete.execute([id.0])? > 0;
        }
    }
    Ok(was_known.then_some(forgotten))
}

impl Store {
    /// Erases the runs and audits of each of `files`, and all about the hashes that it has held and
    /// the ids beside it, but for those that another file holds which is still there. For a file of
    /// which nothing was known there is nothing to return.
    pub fn forget(&mut self, files: &[(&Path, &[HashId])]) -> Result<Vec<Option<Forgotten>>> {
        self.erase(|store| {
            let dropped = files.iter().map(|(path, ids)| drop_file(store, path, ids));
            let dropped: Vec<(bool, Vec<HashId>)> = dropped.collect::<Result<_, _>>()?;
            let mut others: HashMap<i64, PathBuf> = files::all(store)?.into_iter().collect();
            others.retain(|_, path| path.is_file());
            let erase = |(was_known, ids): (bool, Vec<HashId>)| {
                Ok(erase_hashes(store, &ids, &others)?.or(was_known.then(Forgotten::default)))
            };
            dropped.into_iter().map(erase).collect()
        })
    }

    /// Erases everything in the store in `folder`, and returns how many recoveries that was. A store
    /// that cannot be read is destroyed, and there is then no count.
    pub fn forget_all(folder: &Path) -> Result<Option<usize>> {
        folder::make_private(folder)?;
        let emptied = Self::open(folder).and_then(|mut store| {
            store.erase(|store| {
                let count = "SELECT count(*) FROM recovered WHERE keeping > ?1";
                let passwords: u32 =
                    store.query_row(count, [Keeping::Verdicts as u8], |row| row.get(0))?;
                store.execute_batch(
                    "DELETE FROM progress; DELETE FROM runs; DELETE FROM origins; DELETE FROM files;
                     DELETE FROM recovered",
                )?;
                Ok(passwords as usize)
            })
        });
        if emptied.is_err() {
            shred(&folder.join(FILE_NAME))?;
            folder::companions(folder).try_for_each(|path| shred(&path))?;
        }
        Ok(emptied.ok())
    }

    /// Makes `change`, and leaves no copy of what it deleted.
    fn erase<T>(&mut self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        // SQLite then keeps its journal of the old pages, where it would only unlink it.
        self.connection
            .execute_batch("PRAGMA locking_mode = EXCLUSIVE")
            .map_err(in_file(&self.path))?;
        let result = self.write(|store| {
            store.execute("UPDATE erasures SET count = count + 1", [])?;
            change(store)
        })?;
        self.connection.execute_batch("VACUUM").map_err(in_file(&self.path))?;
        self.folder().into_iter().flat_map(folder::companions).try_for_each(|path| shred(&path))?;
        // The lock goes with the next read.
        let unlock = "PRAGMA locking_mode = NORMAL; SELECT count FROM erasures";
        self.connection.execute_batch(unlock).map_err(in_file(&self.path))?;
        Ok(result)
    }
}
