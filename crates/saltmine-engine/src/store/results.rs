//! What is known of each hash: its password, or the guesses that it withstood.

use super::Store;
use crate::Result;
use rusqlite::{Connection, OptionalExtension, Row, params};
use saltmine_candidates::Fingerprint;
use saltmine_schemes::{Hash, Scheme, Setting};
use sha2::{Digest, Sha256};
use std::time::Duration;

/// What the store calls a hash: a digest of its scheme, setting and digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HashId(pub(super) [u8; 16]);

impl HashId {
    /// The name of `hash`.
    pub fn of(hash: &Hash) -> Self {
        Self::of_parts(hash.scheme, &hash.setting, &hash.digest)
    }

    pub(crate) fn bytes(self) -> [u8; 16] {
        self.0
    }

    pub(crate) fn of_parts(scheme: &dyn Scheme, setting: &Setting, digest: &[u8]) -> Self {
        let mut sha = Sha256::new();
        for part in [
            scheme.about().name.as_bytes(),
            setting.parameters.map(u32::to_le_bytes).as_flattened(),
            &setting.salt,
            digest,
        ] {
            sha.update((part.len() as u32).to_le_bytes());
            sha.update(part);
        }
        let whole = sha.finalize();
        Self(std::array::from_fn(|i| whole[i]))
    }
}

/// A password, and how it was found.
#[derive(Clone, PartialEq, Eq)]
pub struct Recovery {
    /// The password, cut to the bytes that its scheme counts.
    pub password: Vec<u8>,
    /// Why it is weak, as the attack that found it put it.
    pub reason: String,
    /// Its rank in that attack's order, counted from 1. Zero if it is not known.
    pub guesses: u64,
}

impl Recovery {
    /// `guesses` rounded down to its first digit, and to 1 below ten. The order is public, so the
    /// exact number would give the password away.
    pub fn rounded(guesses: u64) -> u64 {
        match guesses.checked_ilog10() {
            None | Some(0) => guesses.min(1),
            Some(zeros) => guesses - guesses % 10u64.pow(zeros),
        }
    }
}

/// Leaves the password out, so that it cannot reach a log.
impl std::fmt::Debug for Recovery {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Recovery({})", self.reason)
    }
}

/// A recovery, of which perhaps only the verdict was kept.
#[derive(Clone)]
pub struct Record {
    pub password: Option<Vec<u8>>,
    pub reason: String,
    pub guesses: u64,
}

impl Record {
    pub fn recovery(self) -> Option<Recovery> {
        Some(Recovery { password: self.password?, reason: self.reason, guesses: self.guesses })
    }
}

/// How far one hash has got through one source of guesses.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub source: &'a str,
    /// Tells apart sources of one name whose progress is worth keeping side by side.
    pub variant: Fingerprint,
    pub position: u64,
    pub proof: Fingerprint,
}

fn unsigned(row: &Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

fn record(row: &Row<'_>) -> rusqlite::Result<Record> {
    Ok(Record { password: row.get(0)?, reason: row.get(1)?, guesses: unsigned(row, 2)? })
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
    /// The password of each of `ids`, where it is known.
    pub fn find(&self, ids: &[HashId]) -> Result<Vec<Option<Recovery>>> {
        let mut found = vec![None; ids.len()];
        self.records(ids)?.into_iter().for_each(|(place, record)| found[place] = record.recovery());
        Ok(found)
    }

    /// The records of those of `ids` that have one, each with its place, in rising order.
    pub(crate) fn records(&self, ids: &[HashId]) -> Result<Vec<(usize, Record)>> {
        self.read(|store| {
            let mut select =
                store.prepare("SELECT password, reason, guesses FROM recovered WHERE id = ?1")?;
            let mut records = Vec::new();
            for place in worth_looking_up(store, "recovered", ids)? {
                records.extend(
                    select
                        .query_row([ids[place].0], record)
                        .optional()?
                        .map(|record| (place, record)),
                );
            }
            records.sort_unstable_by_key(|(place, _)| *place);
            Ok(records)
        })
    }

    /// The records that were added after the one with some number, each with its own.
    pub(super) fn records_after(&self, number: i64) -> Result<Vec<(i64, HashId, Record)>> {
        let select = "SELECT password, reason, guesses, number, id FROM recovered
                      WHERE number > ?1 ORDER BY number";
        let numbered = |row: &Row<'_>| Ok((row.get(3)?, HashId(row.get(4)?), record(row)?));
        self.read(|store| store.prepare(select)?.query_map([number], numbered)?.collect())
    }

    /// Every hash whose password is known, in its usual spelling, with that password.
    pub fn all_recovered(&self) -> Result<Vec<(String, Vec<u8>)>> {
        self.read(|store| {
            let mut select = store.prepare(
                "SELECT hash, password FROM recovered WHERE password NOT NULL ORDER BY number",
            )?;
            select.query_map([], |row| row.try_into())?.collect()
        })
    }

    /// Passes each mark of each of `ids` to `visit`, with its place.
    pub(crate) fn marks(
        &self,
        ids: &[HashId],
        mut visit: impl FnMut(usize, Mark<'_>),
    ) -> Result<()> {
        self.read(|store| {
            let mut select = store
                .prepare("SELECT source, variant, position, proof FROM progress WHERE id = ?1")?;
            for place in worth_looking_up(store, "progress", ids)? {
                let mut rows = select.query([ids[place].0])?;
                while let Some(row) = rows.next()? {
                    let (variant, proof) =
                        (Fingerprint(unsigned(row, 1)?), Fingerprint(unsigned(row, 3)?));
                    visit(
                        place,
                        Mark {
                            source: row.get_ref(0)?.as_str()?,
                            variant,
                            position: unsigned(row, 2)?,
                            proof,
                        },
                    );
                }
            }
            Ok(())
        })
    }

    /// Adds confirmed recoveries, all or none.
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
        let (keeps_passwords, run) = (self.keeps_passwords, self.run);
        self.write(|store| {
            let mut mark = store.prepare(
                "INSERT INTO progress VALUES (?1, ?2, ?3, ?4, ?5)
                 ON CONFLICT DO UPDATE SET position = ?4, proof = ?5 WHERE proof != ?5 OR position < ?4",
            )?;
            for (id, Mark { source, variant, position, proof }) in marks {
                let [variant, position, proof] = [variant.0, position, proof.0].map(u64::cast_signed);
                mark.execute(params![id.0, source, variant, position, proof])?;
            }
            let mut unmark = store.prepare("DELETE FROM progress WHERE id = ?1")?;
            let mut insert = store.prepare(
                "INSERT INTO recovered VALUES (NULL, ?1, ?2, ?3, ?4, ?5)
                 ON CONFLICT (id) DO UPDATE SET hash = ?2, password = ?3, reason = ?4, guesses = ?5
                 WHERE password IS NULL",
            )?;
            for (hash, Recovery { password, reason, guesses }) in recoveries {
                let id = HashId::of(hash).0;
                let (text, password) = keeps_passwords.then(|| (hash.to_string(), password)).unzip();
                let guesses = if keeps_passwords { *guesses } else { Recovery::rounded(*guesses) };
                insert.execute(params![id, text, password, reason, guesses.cast_signed()])?;
                unmark.execute([id])?;
            }
            store.execute("UPDATE runs SET seconds = seconds + ?1 WHERE run = ?2", params![spent.as_secs_f64(), run])?;
            Ok(())
        })
    }
}
