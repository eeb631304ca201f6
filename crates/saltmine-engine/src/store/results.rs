//! What is known of each hash: its password, or the guesses that it withstood.

use super::recovery::Stored;
use super::seal::Key;
use super::{HashId, Keeping, Record, Recovery, Store};
use crate::{Accounts, Result};
use foldhash::HashMap;
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, Row, params};
use saltmine_candidates::Fingerprint;
use saltmine_formats::Hash;
use std::path::Path;
use std::time::Duration;
use zeroize::Zeroizing;

const STORED: &str = "id, password, reason, guesses, sealed";

/// How far one hash has got through one source of guesses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mark<'a> {
    pub source: &'a str,
    /// Tells apart sources of one name whose progress is worth keeping side by side.
    pub variant: Fingerprint,
    pub position: u64,
    pub proof: Fingerprint,
    /// That of the hash's scheme. What an earlier one withstood counts for nothing.
    pub revision: u32,
}

impl Mark<'_> {
    /// Says that a guess gave the start of a hash's digest, and not the rest.
    pub const DAMAGED: Mark<'static> = Mark {
        source: "damaged",
        variant: Fingerprint(0),
        position: 0,
        proof: Fingerprint(0),
        revision: 0,
    };

    /// The same, such that it confirms no guess at names, words or passwords without `hash`.
    pub fn blinded(self, hash: &Hash) -> Self {
        let key = Key::of(hash);
        let variant = if self.variant.0 == 0 { self.variant } else { key.blind(self.variant) };
        let proof = if self.proof == self.variant { variant } else { key.blind(self.proof) };
        Self { variant, proof, ..self }
    }
}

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

/// The places of `ids` in the table's own order, which is many times faster to look up. There are
/// none if `table` is empty.
fn worth_looking_up(
    store: &Connection,
    table: &str,
    ids: &[HashId],
) -> rusqlite::Result<Vec<usize>> {
    let has_rows = store.prepare(&format!("SELECT 1 FROM {table}"))?.exists([])?;
    let mut places: Vec<usize> = (0..ids.len()).filter(|_| has_rows).collect();
    places.sort_unstable_by_key(|&place| ids[place]);
    Ok(places)
}

impl Store {
    /// The password of each of `hashes`, where it is known.
    pub fn find(&self, hashes: &[Hash]) -> Result<Vec<Option<Recovery>>> {
        let ids: Vec<HashId> = hashes.par_iter().map(HashId::of).collect();
        let mut found = vec![None; ids.len()];
        let records = self.records(hashes, &ids)?;
        records.into_iter().for_each(|(place, record)| found[place] = record.recovery());
        Ok(found)
    }

    /// The records of those of `hashes` that have one, each with its place, in rising order.
    pub(crate) fn records(&self, hashes: &[Hash], ids: &[HashId]) -> Result<Vec<(usize, Record)>> {
        let open = |(place, stored): (usize, Stored)| (place, stored.open(&hashes[place]));
        Ok(self.stored(ids)?.into_par_iter().map(open).collect())
    }

    /// The same, unopened.
    pub(super) fn stored(&self, ids: &[HashId]) -> Result<Vec<(usize, Stored)>> {
        self.read(|store| {
            let mut select =
                store.prepare(&format!("SELECT {STORED} FROM recovered WHERE id = ?1"))?;
            let mut all = Vec::new();
            for place in worth_looking_up(store, "recovered", ids)? {
                all.extend(
                    select.query_row([ids[place].0], stored).optional()?.map(|row| (place, row)),
                );
            }
            all.sort_unstable_by_key(|(place, _)| *place);
            Ok(all)
        })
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
        let own = self.stored(&accounts.ids)?;
        let own: HashMap<HashId, usize> =
            own.into_iter().map(|(place, row)| (row.id, place)).collect();
        self.read(|store| {
            let files = paths.iter().map(|path| super::files::find(store, path));
            let files =
                files.filter_map(Result::transpose).map(|file| file.map(|file| file.to_string()));
            let mut select = store.prepare(&format!(
                "SELECT {STORED}, password NOT NULL AND EXISTS
                     (SELECT 1 FROM origins WHERE origins.id = recovered.id AND +file IN ({}))
                 FROM recovered ORDER BY number",
                files.collect::<Result<Vec<_>, _>>()?.join(",")
            ))?;
            let password = |row: &Row<'_>| {
                let (mut stored, is_former) = (stored(row)?, row.get::<_, bool>(5)?);
                Ok(match own.get(&stored.id) {
                    Some(&place) => stored
                        .open(&accounts.hashes[place])
                        .recovery()
                        .map(|found| found.password.clone()),
                    None => stored.password.take().filter(|_| is_former),
                })
            };
            let passwords = select.query_map([], password)?.filter_map(Result::transpose);
            passwords.collect::<Result<_, _>>().map(Zeroizing::new)
        })
    }

    /// Passes each mark of each of `ids` to `visit`, with its place.
    pub(crate) fn marks(
        &self,
        ids: &[HashId],
        mut visit: impl FnMut(usize, Mark<'_>),
    ) -> Result<()> {
        self.read(|store| {
            let mut select = store.prepare(
                "SELECT source, variant, position, proof, revision FROM progress WHERE id = ?1",
            )?;
            for place in worth_looking_up(store, "progress", ids)? {
                let mut rows = select.query([ids[place].0])?;
                while let Some(row) = rows.next()? {
                    let mark = Mark {
                        source: row.get_ref(0)?.as_str()?,
                        variant: Fingerprint(unsigned(row, 1)?),
                        position: unsigned(row, 2)?,
                        proof: Fingerprint(unsigned(row, 3)?),
                        revision: row.get(4)?,
                    };
                    visit(place, mark);
                }
            }
            Ok(())
        })
    }

    /// Adds confirmed recoveries, all or none. One that it has is replaced if more is now kept.
    pub fn add<'a>(
        &mut self,
        recoveries: impl IntoIterator<Item = (&'a Hash, &'a Recovery)>,
    ) -> Result<()> {
        self.save(recoveries, [], Duration::ZERO)
    }

    /// Adds recoveries and marks together, and counts `spent` towards the current run.
    pub(crate) fn save<'a>(
        &mut self,
        recoveries: impl IntoIterator<Item = (&'a Hash, &'a Recovery)>,
        marks: impl IntoIterator<Item = (HashId, Mark<'a>)>,
        spent: Duration,
    ) -> Result<()> {
        let (keeping, run) = (self.keeping, self.run);
        self.write(|store| {
            // What was forgotten while the run went on stays forgotten.
            let has_erased = run.map(|run| run.has_met_erasure(store)).transpose()? == Some(true);
            let mut origin = store.prepare("SELECT 1 FROM origins WHERE id = ?1")?;
            let mut is_wanted =
                |id: HashId| if has_erased { origin.exists([id.0]) } else { Ok(true) };

            let mut mark = store.prepare(
                "INSERT INTO progress VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                 ON CONFLICT DO UPDATE SET position = ?4, proof = ?5, revision = ?6
                 WHERE proof != ?5 OR revision != ?6 OR position < ?4",
            )?;
            for (id, Mark { source, variant, position, proof, revision }) in marks {
                let [variant, position, proof] =
                    [variant.0, position, proof.0].map(u64::cast_signed);
                if is_wanted(id)? {
                    mark.execute(params![id.0, source, variant, position, proof, revision])?;
                }
            }
            let mut unmark = store.prepare("DELETE FROM progress WHERE id = ?1")?;
            let mut insert = store.prepare(
                "INSERT INTO recovered VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7)
                 ON CONFLICT (id) DO UPDATE
                 SET hash = ?2, password = ?3, reason = ?4, guesses = ?5, sealed = ?6, keeping = ?7
                 WHERE keeping < ?7",
            )?;
            for (hash, recovery) in recoveries {
                let Stored { id, password, reason, guesses, sealed } =
                    &Stored::new(hash, recovery, keeping);
                let text = password.is_some().then(|| hash.to_string());
                if is_wanted(*id)? {
                    insert.execute(params![
                        id.0,
                        text,
                        password,
                        reason,
                        guesses.cast_signed(),
                        sealed,
                        keeping as u8
                    ])?;
                    unmark.execute([id.0])?;
                }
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
