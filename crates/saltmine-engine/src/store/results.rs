//! The passwords that were recovered.

use super::index::Index;
use super::ledger::Advance;
use super::pages::Table;
use super::recovery::Stored;
use super::{HashId, Keeping, Record, Recovery, Store};
use crate::{Accounts, Result};
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, Row, params};
use saltmine_formats::Hash;
use std::path::Path;
use std::time::Duration;
use zeroize::Zeroizing;

/// About how many rows can be read in the time that it takes to look one up.
const ROWS_TO_A_LOOKUP: i64 = 4;
const STORED: &str = "id, password, reason, guesses, sealed";

fn unsigned(row: &Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

fn stored(row: &Row<'_>) -> rusqlite::Result<Stored> {
    Ok(Stored {
        id: HashId(row.get(0)?),
        password: row.get(1)?,
        reason: row.get(2)?,
        guesses: unsigned(row, 3)?,
        sealed: row.get(4)?,
    })
}

/// The rows of the hashes of `index`, each after its place, in any order.
fn stored_of(store: &Connection, index: &Index) -> rusqlite::Result<Vec<(usize, Stored)>> {
    let (mut all, entries) = (Vec::new(), index.entries());
    let rows: Option<i64> =
        store.query_row("SELECT max(number) FROM recovered", [], |row| row.get(0))?;
    if rows.unwrap_or(0) / ROWS_TO_A_LOOKUP < entries.len() as i64 {
        let mut select = store.prepare(&format!("SELECT {STORED} FROM recovered"))?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            for place in index.places_of(HashId(row.get(0)?)) {
                all.push((place, stored(row)?));
            }
        }
    } else {
        let mut select = store.prepare(&format!("SELECT {STORED} FROM recovered WHERE id = ?1"))?;
        for (id, place) in entries {
            all.extend(select.query_row([id.0], stored).optional()?.map(|row| (place, row)));
        }
    }
    Ok(all)
}

impl Store {
    /// The password of each of `hashes`, where it is known.
    pub fn find(&self, hashes: &[Hash]) -> Result<Vec<Option<Recovery>>> {
        let mut found = vec![None; hashes.len()];
        let records = self.records(hashes, &Index::of(hashes))?;
        records.into_iter().for_each(|(place, record)| found[place] = record.recovery());
        Ok(found)
    }

    /// The records of those of `hashes` that have one, each with its place, in rising order.
    pub(crate) fn records(&self, hashes: &[Hash], index: &Index) -> Result<Vec<(usize, Record)>> {
        let open = |(place, stored): (usize, Stored)| (place, stored.open(&hashes[place]));
        Ok(self.stored(index)?.into_par_iter().map(open).collect())
    }

    /// The same, unopened.
    pub(super) fn stored(&self, index: &Index) -> Result<Vec<(usize, Stored)>> {
        let mut all = self.read(|store| stored_of(store, index))?;
        all.sort_unstable_by_key(|(place, _)| *place);
        Ok(all)
    }

    /// The recoveries that were added after the one with some number, each with its own.
    pub(super) fn stored_after(&self, number: i64) -> Result<Vec<(i64, Stored)>> {
        let select =
            format!("SELECT {STORED}, number FROM recovered WHERE number > ?1 ORDER BY number");
        let numbered = |row: &Row<'_>| Ok((row.get(5)?, stored(row)?));
        self.read(|store| store.prepare(&select)?.query_map([number], numbered)?.collect())
    }

    /// Every hash whose password is stored readably, in its usual spelling, with that password.
    pub fn readable(&self) -> Result<Vec<(String, Recovery)>> {
        let select = "SELECT hash, password, reason, guesses FROM recovered
                      WHERE password NOT NULL ORDER BY number";
        let pair = |row: &Row<'_>| {
            let recovery =
                Recovery { password: row.get(1)?, reason: row.get(2)?, guesses: unsigned(row, 3)? };
            Ok((row.get(0)?, recovery))
        };
        self.read(|store| store.prepare(select)?.query_map([], pair)?.collect())
    }

    /// How many passwords are sealed, and so can be had only with their files.
    pub fn sealed_count(&self) -> Result<usize> {
        let select = "SELECT count(*) FROM recovered WHERE keeping = ?1";
        self.read(|store| {
            store.query_row(select, [Keeping::Sealed as u8], |row| Ok(unsigned(row, 0)? as usize))
        })
    }

    /// The known passwords of `accounts`, and the readable ones of what `paths` once held, in the
    /// order of recovery.
    pub fn passwords_from(
        &self,
        accounts: &Accounts,
        paths: &[&Path],
    ) -> Result<Zeroizing<Vec<Vec<u8>>>> {
        let rows = Vec::from_iter(self.stored_after(0)?.into_iter().map(|(_, row)| row));
        let index = Index::new(Vec::from_iter(rows.iter().map(|row| row.id)));
        let (mut is_former, mut hashes) = (vec![false; rows.len()], vec![None; rows.len()]);
        for (id, hash) in accounts.ids.iter().zip(&accounts.hashes) {
            index.places_of(*id).for_each(|row| hashes[row] = Some(hash));
        }
        self.read(|store| {
            let files: Vec<Option<i64>> = paths
                .iter()
                .map(|path| super::files::find(store, path))
                .collect::<Result<_, _>>()?;
            Table::Origins.visit(store, &index, |page| {
                if files.contains(&Table::Origins.about(store, page.number)?) {
                    page.common.into_iter().for_each(|(_, row)| is_former[row] = true);
                }
                Ok(())
            })
        })?;
        let password = |((mut row, hash), is_former): ((Stored, Option<&Hash>), bool)| match hash {
            Some(hash) => row.open(hash).recovery().map(|found| found.password.clone()),
            None => row.password.take().filter(|_| is_former),
        };
        Ok(Zeroizing::new(
            rows.into_iter().zip(hashes).zip(is_former).filter_map(password).collect(),
        ))
    }

    /// Adds confirmed recoveries, all or none. One that it has is replaced if more is now kept.
    pub fn add<'a>(
        &mut self,
        recoveries: impl IntoIterator<Item = (&'a Hash, &'a Recovery)>,
    ) -> Result<()> {
        self.save(recoveries, None, Duration::ZERO)
    }

    /// Notes that some hashes are weak, each with why and after how many guesses, though their passwords are not known.
    pub(crate) fn add_verdicts<'a>(
        &mut self,
        verdicts: impl Iterator<Item = (&'a Hash, &'a str, u64)>,
    ) -> Result<()> {
        let recovery = |reason: &str, guesses| Recovery {
            password: Vec::new(),
            reason: reason.into(),
            guesses,
        };
        let verdicts = Vec::from_iter(
            verdicts.map(|(hash, reason, guesses)| (hash, recovery(reason, guesses))),
        );
        let kept = std::mem::replace(&mut self.keeping, Keeping::Verdicts);
        let added = self.add(verdicts.iter().map(|(hash, found)| (*hash, found)));
        self.keeping = kept;
        added
    }

    /// Adds recoveries and progress together, and counts `spent` towards the current run.
    pub(crate) fn save<'a>(
        &mut self,
        recoveries: impl IntoIterator<Item = (&'a Hash, &'a Recovery)>,
        advance: Option<Advance<'_, '_, '_>>,
        spent: Duration,
    ) -> Result<()> {
        let (keeping, run) = (self.keeping, self.run);
        let rows = Vec::from_iter(
            recoveries
                .into_iter()
                .map(|(hash, recovery)| (hash, Stored::new(hash, recovery, keeping))),
        );
        self.write(|store| {
            // What was forgotten while the run went on stays forgotten.
            let has_met_erasure =
                run.map(|run| run.has_met_erasure(store)).transpose()? == Some(true);
            if let Some(Advance { ledger, markers, is_recovered }) = advance {
                ledger.write(store, markers, has_met_erasure)?;
                is_recovered
                    .map(|is_recovered| ledger.tidy(store, markers, is_recovered))
                    .transpose()?;
            }
            let is_wanted = match has_met_erasure {
                true => Table::Origins
                    .has(store, &Index::new(Vec::from_iter(rows.iter().map(|(_, row)| row.id))))?,
                false => vec![true; rows.len()],
            };
            let mut insert = store.prepare(
                "INSERT INTO recovered VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7)
                 ON CONFLICT (id) DO UPDATE
                 SET hash = ?2, password = ?3, reason = ?4, guesses = ?5, sealed = ?6, keeping = ?7
                 WHERE keeping < ?7",
            )?;
            for ((hash, row), _) in rows.iter().zip(is_wanted).filter(|(_, is_wanted)| *is_wanted) {
                let Stored { id, password, reason, guesses, sealed } = row;
                let text = password.is_some().then(|| hash.to_string());
                insert.execute(params![
                    id.0,
                    text,
                    password,
                    reason,
                    guesses.cast_signed(),
                    sealed,
                    keeping as u8
                ])?;
            }
            let number = run.map(|run| run.number);
            store.execute(
                "UPDATE runs SET seconds = seconds + ?1 WHERE run = ?2",
                params![spent.as_secs_f64(), number],
            )?;
            Ok(())
        })
    }
}
