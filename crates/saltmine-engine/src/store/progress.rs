//! How far hashes have got through the guesses.
//!
//! A run stores its hashes as *cohorts*, each with one row of marks for each source. At its end it
//! takes from earlier cohorts what its own now say better.

use super::Store;
use super::index::Index;
use super::pages::{Page, Table};
use super::seal::{Blinder, Envelope};
use crate::Result;
use rusqlite::{Connection, Row, params};
use saltmine_candidates::Fingerprint;
use saltmine_formats::Hash;

/// How far one hash has got through one source of guesses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mark<'a> {
    pub source: &'a str,
    /// Tells apart sources of one name whose progress is worth keeping side by side.
    pub variant: Fingerprint,
    pub stop: Stop,
}

/// The hash withstood every guess before `position`, if those have the fingerprint `proof`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stop {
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
        stop: Stop { position: 1, proof: Fingerprint(0), revision: 0 },
    };

    /// The same for a hash of another `revision`.
    pub fn of_revision(self, revision: u32) -> Self {
        Self { stop: Stop { revision, ..self.stop }, ..self }
    }
}

/// One source's stops, for each member of a cohort.
pub(super) struct Column {
    pub source: String,
    pub variant: Fingerprint,
    pub stops: Vec<Stop>,
}

impl Column {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let bytes = zstd::decode_all(row.get_ref(2)?.as_blob()?).unwrap_or_default();
        let stop = |&[position, proof, revision]: &[[u8; 8]; 3]| Stop {
            position: u64::from_le_bytes(position),
            proof: Fingerprint(u64::from_le_bytes(proof)),
            revision: u64::from_le_bytes(revision) as u32,
        };
        let stops = bytes.as_chunks().0.as_chunks().0.iter().map(stop).collect();
        Ok(Self {
            source: row.get(0)?,
            variant: Fingerprint(row.get::<_, i64>(1)?.cast_unsigned()),
            stops,
        })
    }

    /// Those of `page`. One that is damaged counts for nothing.
    pub fn all_of(store: &Connection, page: &Page) -> rusqlite::Result<Vec<Self>> {
        let mut select =
            store.prepare_cached("SELECT source, variant, stops FROM marks WHERE page = ?1")?;
        let mut columns: Vec<Self> =
            select.query_map([page.number], Self::read)?.collect::<Result<_, _>>()?;
        columns.retain(|column| column.stops.len() == page.ids.len());
        Ok(columns)
    }

    pub fn packed(self) -> Packed {
        let numbers =
            |stop: &Stop| [stop.position, stop.proof.0, stop.revision.into()].map(u64::to_le_bytes);
        let numbers = Vec::from_iter(self.stops.iter().map(numbers));
        let stops =
            zstd::bulk::compress(numbers.as_flattened().as_flattened(), 1).expect("it has room");
        Packed { source: self.source, variant: self.variant, stops }
    }
}

/// A column as it is stored.
pub(super) struct Packed {
    source: String,
    variant: Fingerprint,
    stops: Vec<u8>,
}

impl Packed {
    pub fn write(&self, store: &Connection, page: i64) -> rusqlite::Result<()> {
        let mut insert =
            store.prepare_cached("INSERT OR REPLACE INTO marks VALUES (?1, ?2, ?3, ?4)")?;
        insert
            .execute(params![page, self.source, self.variant.0.cast_signed(), self.stops])
            .map(drop)
    }
}

pub(super) fn envelope(store: &Connection, page: &Page) -> rusqlite::Result<Option<Envelope>> {
    Ok(Envelope::from_bytes(&Table::Cohorts.about::<Vec<u8>>(store, page.number)?))
}

pub(super) fn blinder(envelope: Option<&Envelope>, hashes: &[Hash], index: &Index) -> Blinder {
    Blinder::new(
        envelope
            .and_then(|envelope| envelope.open_by(|id| Some(&hashes[index.places_of(id).next()?]))),
    )
}

/// Puts in the place of `page` a cohort of those of its members that `columns` still have a stop for.
pub(super) fn rewrite(
    store: &Connection,
    page: &Page,
    envelope: Option<Envelope>,
    columns: Vec<Column>,
) -> rusqlite::Result<()> {
    Table::Cohorts.remove(store, page.number)?;
    let has_stop = |&member: &usize| columns.iter().any(|column| column.stops[member].position > 0);
    let members = Vec::from_iter((0..page.ids.len()).filter(has_stop));
    if members.is_empty() {
        return Ok(());
    }
    let ids = Vec::from_iter(members.iter().map(|&member| page.ids[member]));
    let number = Table::Cohorts.add(
        store,
        envelope.map(|envelope| envelope.to_bytes()).unwrap_or_default(),
        &ids,
    )?;
    for column in
        columns.into_iter().filter(|column| column.stops.iter().any(|stop| stop.position > 0))
    {
        Column { stops: members.iter().map(|&member| column.stops[member]).collect(), ..column }
            .packed()
            .write(store, number)?;
    }
    Ok(())
}

/// Erases every trace of the hashes of `index`.
pub(super) fn erase(store: &Connection, index: &Index) -> rusqlite::Result<()> {
    Table::Cohorts.visit(store, index, |page| {
        let mut columns = Column::all_of(store, &page)?;
        for column in &mut columns {
            page.common.iter().for_each(|&(member, _)| column.stops[member] = Stop::default());
        }
        rewrite(store, &page, envelope(store, &page)?, columns)
    })?;
    let mut select = store.prepare("SELECT page, key FROM cohorts")?;
    let keys: Vec<(i64, Vec<u8>)> =
        select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    for (page, envelope) in
        keys.iter().filter_map(|(page, key)| Some((page, Envelope::from_bytes(key)?)))
    {
        let rest = envelope.without(|id| index.places_of(id).next().is_some());
        store.execute(
            "UPDATE cohorts SET key = ?2 WHERE page = ?1",
            params![page, rest.to_bytes()],
        )?;
    }
    Ok(())
}

/// A mark as it is stored, with its fingerprints perhaps blinded.
pub struct StoredMark<'a> {
    pub mark: Mark<'a>,
    pub(super) blinder: &'a Blinder,
}

impl StoredMark<'_> {
    fn is_of_same_guesses(&self, other: Mark<'_>) -> bool {
        self.mark.source == other.source && self.blinder.is(self.mark.variant, other.variant)
    }

    fn has_same_proof(&self, other: Mark<'_>) -> bool {
        self.mark.stop.revision == other.stop.revision
            && self.blinder.is(self.mark.stop.proof, other.stop.proof)
    }

    /// Whether it stands for the guesses that `other` does.
    pub fn agrees_with(&self, other: Mark<'_>) -> bool {
        self.is_of_same_guesses(other) && self.has_same_proof(other)
    }

    pub(super) fn gives_way_to(&self, other: Mark<'_>) -> bool {
        let is_further =
            || self.mark.stop.position > other.stop.position && self.has_same_proof(other);
        other.stop.position > 0 && self.is_of_same_guesses(other) && !is_further()
    }
}

impl Store {
    /// Passes each mark of each of `hashes` to `visit`, with its place.
    pub(crate) fn marks(
        &self,
        hashes: &[Hash],
        index: &Index,
        mut visit: impl FnMut(usize, StoredMark<'_>),
    ) -> Result<()> {
        self.read(|store| {
            Table::Cohorts.visit(store, index, |page| {
                let blinder = &blinder(envelope(store, &page)?.as_ref(), hashes, index);
                for Column { source, variant, stops } in &Column::all_of(store, &page)? {
                    for &(member, place) in
                        page.common.iter().filter(|(member, _)| stops[*member].position > 0)
                    {
                        visit(
                            place,
                            StoredMark {
                                mark: Mark { source, variant: *variant, stop: stops[member] },
                                blinder,
                            },
                        );
                    }
                }
                Ok(())
            })
        })
    }
}
