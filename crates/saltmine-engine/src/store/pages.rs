//! Sets of hashes as pages of sorted ids. A row for each hash would take ten times the time and room.

use super::{HashId, Index};
use rusqlite::{Connection, params};

/// The most ids on a page.
pub const PAGE: usize = 1 << 16;

/// The tables whose rows are pages.
#[derive(Clone, Copy)]
pub enum Table {
    Origins,
    Cohorts,
}

/// A page that has some hashes of an index.
pub struct Page {
    pub number: i64,
    pub ids: Vec<HashId>,
    /// Those hashes, each by its place in `ids` and in the index.
    pub common: Vec<(usize, usize)>,
}

pub fn ids_in(bytes: &[u8]) -> impl Iterator<Item = HashId> {
    bytes.as_chunks().0.iter().copied().map(HashId)
}

impl Table {
    /// Its name, and that of the column which says more of a page.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Origins => ("origins", "file"),
            Self::Cohorts => ("cohorts", "key"),
        }
    }

    /// Adds a page of `ids`, which are sorted, and returns its number.
    pub fn add(
        self,
        store: &Connection,
        about: impl rusqlite::ToSql,
        ids: &[HashId],
    ) -> rusqlite::Result<i64> {
        let (table, column) = self.names();
        let insert =
            format!("INSERT INTO {table} ({column}, first, last, ids) VALUES (?1, ?2, ?3, ?4)");
        let bytes = Vec::from_iter(ids.iter().map(|id| id.0));
        store.prepare_cached(&insert)?.insert(params![
            about,
            bytes.first(),
            bytes.last(),
            bytes.as_flattened()
        ])
    }

    /// What else it says of the page with this `number`.
    pub fn about<T: rusqlite::types::FromSql>(
        self,
        store: &Connection,
        number: i64,
    ) -> rusqlite::Result<T> {
        let (table, column) = self.names();
        store
            .prepare_cached(&format!("SELECT {column} FROM {table} WHERE page = ?1"))?
            .query_row([number], |row| row.get(0))
    }

    pub fn remove(self, store: &Connection, number: i64) -> rusqlite::Result<()> {
        store
            .prepare_cached(&format!("DELETE FROM {} WHERE page = ?1", self.names().0))?
            .execute([number])
            .map(drop)
    }

    /// Passes `visit` each page that has some of `index`. It may add and remove pages.
    pub fn visit(
        self,
        store: &Connection,
        index: &Index,
        mut visit: impl FnMut(Page) -> rusqlite::Result<()>,
    ) -> rusqlite::Result<()> {
        let (table, _) = self.names();
        let bounds: Vec<(i64, _, _)> = store
            .prepare(&format!("SELECT page, first, last FROM {table}"))?
            .query_map([], |row| row.try_into())?
            .collect::<Result<_, _>>()?;
        let mut select = store.prepare(&format!("SELECT ids FROM {table} WHERE page = ?1"))?;
        for (number, first, last) in bounds {
            if index.between(HashId(first), HashId(last)).len() == 0 {
                continue;
            }
            let ids = select.query_row([number], |row| {
                Ok(Vec::from_iter(ids_in(row.get_ref(0)?.as_blob()?)))
            })?;
            let common = index.common(&ids);
            if !common.is_empty() {
                visit(Page { number, ids, common })?;
            }
        }
        Ok(())
    }

    /// For each hash of `index`, whether some page has it.
    pub fn has(self, store: &Connection, index: &Index) -> rusqlite::Result<Vec<bool>> {
        let mut has = vec![false; index.count()];
        self.visit(store, index, |page| {
            page.common.into_iter().for_each(|(_, place)| has[place] = true);
            Ok(())
        })?;
        Ok(has)
    }
}
