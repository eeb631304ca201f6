//! Erasing: from the store's tables, from the rest of its file, and from its journal.

use super::folder::{self, FILE_NAME};
use super::index::Index;
use super::pages::{Table, ids_in};
use super::{HashId, Keeping, Store, files, progress};
use crate::error::in_file;
use crate::files::{overwrite, shred};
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

/// The hashes that no file is known to have held, but for those that were imported.
fn ownerless(store: &Connection) -> rusqlite::Result<Vec<HashId>> {
    let select = "SELECT id FROM recovered WHERE reason != ?1 AND sealed = x'' UNION ALL SELECT ids FROM cohorts";
    let lists: Vec<Vec<u8>> = store
        .prepare(select)?
        .query_map([pot::REASON], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let ids = Vec::from_iter(lists.iter().flat_map(|list| ids_in(list)));
    let is_held = Table::Origins.has(store, &Index::new(&ids))?;
    Ok(ids.into_iter().zip(is_held).filter_map(|(id, is_held)| (!is_held).then_some(id)).collect())
}

/// The hashes that the file numbered `file` has held. Unless `is_read`, nothing else tells them.
fn held_by(store: &Connection, file: i64, is_read: bool) -> rusqlite::Result<Vec<HashId>> {
    let mut held = files::origins_of(store, file)?;
    let lists_parts: bool =
        store
            .query_row("SELECT lists_parts FROM files WHERE file = ?1", [file], |row| row.get(0))?;
    if !lists_parts && !is_read {
        // Format 1 did not note whose the parts of LM and bigcrypt hashes were, so all such go.
        held.extend(ownerless(store)?);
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

/// What the store has of one hash besides its recovery.
#[derive(Clone, Copy, Default)]
struct Standing<'a> {
    is_known: bool,
    /// A file that is still there and holds it.
    holder: Option<&'a PathBuf>,
}

/// Erases the progress and origins of those of `ids` that none of the `others` holds.
fn erase_pages<'a>(
    store: &Connection,
    ids: &[HashId],
    others: &'a HashMap<i64, PathBuf>,
) -> rusqlite::Result<Vec<Standing<'a>>> {
    let index = Index::new(ids);
    let is_marked = Table::Cohorts.has(store, &index)?;
    let mut standings =
        Vec::from_iter(is_marked.into_iter().map(|is_known| Standing { is_known, holder: None }));
    Table::Origins.visit(store, &index, |page| {
        let holder = others.get(&Table::Origins.about(store, page.number)?);
        for (_, place) in page.common {
            standings[place] =
                Standing { is_known: true, holder: standings[place].holder.or(holder) };
        }
        Ok(())
    })?;
    let erased = ids
        .iter()
        .zip(&standings)
        .filter_map(|(id, standing)| standing.holder.is_none().then_some(*id));
    let erased = Index::new(Vec::from_iter(erased));
    progress::erase(store, &erased)?;
    Table::Origins.visit(store, &erased, |mut page| {
        let file: i64 = Table::Origins.about(store, page.number)?;
        page.ids.retain(|id| erased.places_of(*id).next().is_none());
        Table::Origins.remove(store, page.number)?;
        (!page.ids.is_empty())
            .then(|| Table::Origins.add(store, file, &page.ids))
            .transpose()
            .map(drop)
    })?;
    Ok(standings)
}

/// Erases the recoveries of those of `hashes` that have no holder. There is nothing to return if none of them was known.
fn erase_recoveries<'a>(
    store: &Connection,
    hashes: impl Iterator<Item = (HashId, Standing<'a>)>,
) -> rusqlite::Result<Option<Forgotten>> {
    let mut select = store.prepare_cached("SELECT keeping FROM recovered WHERE id = ?1")?;
    let mut delete = store.prepare_cached("DELETE FROM recovered WHERE id = ?1")?;
    let (mut forgotten, mut was_known) = (Forgotten::default(), false);
    for (id, Standing { is_known, holder }) in hashes {
        let keeping: Option<u8> = select.query_row([id.0], |row| row.get(0)).optional()?;
        let passwords = usize::from(keeping > Some(Keeping::Verdicts as u8));
        was_known |= is_known || keeping.is_some();
        if let Some(other) = holder {
            forgotten.kept += passwords;
            forgotten.kept_for.insert(other.clone());
        } else if keeping.is_some() {
            forgotten.erased += passwords;
            delete.execute([id.0])?;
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
            let all = Vec::from_iter(dropped.iter().flat_map(|(_, ids)| ids).copied());
            let mut standings = erase_pages(store, &all, &others)?.into_iter();
            let erase = |(was_known, ids): (bool, Vec<HashId>)| {
                Ok(erase_recoveries(store, ids.into_iter().zip(&mut standings))?
                    .or(was_known.then(Forgotten::default)))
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
                    "DELETE FROM cohorts; DELETE FROM runs; DELETE FROM origins; DELETE FROM files;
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
        for path in self.folder().into_iter().flat_map(folder::companions) {
            overwrite(&path)?;
            // Windows keeps a file that is open.
            let _ = std::fs::remove_file(path);
        }
        // The lock goes with the next read.
        let unlock = "PRAGMA locking_mode = NORMAL; SELECT count FROM erasures";
        self.connection.execute_batch(unlock).map_err(in_file(&self.path))?;
        Ok(result)
    }
}
