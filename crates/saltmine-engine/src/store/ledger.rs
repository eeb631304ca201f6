//! Writes a run's progress, as cohorts of its own.

use super::HashId;
use super::index::Index;
use super::pages::{PAGE, Table};
use super::progress::{Column, Mark, Packed, Stop, StoredMark, blinder, envelope, rewrite};
use super::seal::Blinder;
use crate::Target;
use rayon::prelude::*;
use rusqlite::{Connection, params};
use saltmine_formats::Hash;

/// So many cohorts' columns are made side by side.
const PAGES_AT_ONCE: usize = 4;

/// The marks of one source and variant.
pub struct Marker<'a> {
    /// Whether anyone can know its guesses. The fingerprints of others would confirm a guess at names, words or passwords.
    pub is_public: bool,
    /// The mark of the hash at some place, if it has one.
    pub mark: Box<dyn Fn(usize) -> Option<Mark<'a>> + Sync + 'a>,
}

impl<'a> Marker<'a> {
    /// That of those of `targets` that are damaged.
    pub fn of_damage(targets: &'a [Target]) -> Self {
        Self {
            is_public: true,
            mark: Box::new(|place| {
                matches!(targets[place], Target::Damaged).then_some(Mark::DAMAGED)
            }),
        }
    }

    fn of(&self, &(_, place): &(HashId, usize)) -> Option<Mark<'a>> {
        (self.mark)(place).filter(|mark| mark.stop.position > 0)
    }

    fn first(&self, members: &[(HashId, usize)]) -> Option<Mark<'a>> {
        members.iter().find_map(|member| self.of(member))
    }

    /// That of the `members` of a cohort, if any has a mark.
    fn column(&self, members: &[(HashId, usize)], blinder: &Blinder) -> Option<Column> {
        let hidden =
            |fingerprint| if self.is_public { fingerprint } else { blinder.blind(fingerprint) };
        let first = self.first(members)?;
        // Ids are in no order of the accounts, so each mark waits for memory. Blinding would keep those reads apart.
        let stop = |member| self.of(member).map(|mark| mark.stop).unwrap_or_default();
        let mut stops = Vec::from_iter(members.iter().map(stop));
        stops.iter_mut().for_each(|stop| stop.proof = hidden(stop.proof));
        Some(Column { source: first.source.into(), variant: hidden(first.variant), stops })
    }
}

/// One of a run's own cohorts.
struct Cohort {
    number: i64,
    key: Vec<u8>,
    blinder: Blinder,
}

impl Cohort {
    fn add(
        store: &Connection,
        hashes: &[Hash],
        members: &[(HashId, usize)],
    ) -> rusqlite::Result<Self> {
        let (blinder, envelope) =
            Blinder::sealed_under(members.iter().map(|&(_, place)| &hashes[place]));
        let (key, ids) = (envelope.to_bytes(), Vec::from_iter(members.iter().map(|(id, _)| *id)));
        Ok(Self { number: Table::Cohorts.add(store, &key, &ids)?, key, blinder })
    }

    /// A write may have failed, and another process may have rewritten it.
    fn is_stored(&self, store: &Connection, members: usize) -> rusqlite::Result<bool> {
        let mut select = store.prepare_cached(
            "SELECT 1 FROM cohorts WHERE page = ?1 AND key = ?2 AND length(ids) = 16 * ?3",
        )?;
        select.exists(params![self.number, self.key, members as i64])
    }
}

/// Where one run keeps its progress.
pub struct Ledger<'a> {
    hashes: &'a [Hash],
    index: &'a Index<'a>,
    cohorts: Vec<Option<Cohort>>,
}

impl<'a> Ledger<'a> {
    pub fn new(hashes: &'a [Hash], index: &'a Index<'a>) -> Self {
        Self { hashes, index, cohorts: (0..index.count().div_ceil(PAGE)).map(|_| None).collect() }
    }

    /// After an erasure, it writes only of the hashes that some file still holds.
    pub(super) fn write(
        &mut self,
        store: &Connection,
        markers: &[Marker<'_>],
        has_met_erasure: bool,
    ) -> rusqlite::Result<()> {
        let is_held = has_met_erasure.then(|| Table::Origins.has(store, self.index)).transpose()?;
        let is_wanted =
            |(_, place): &(HashId, usize)| is_held.as_ref().is_none_or(|is_held| is_held[*place]);
        let mut entries = self.index.entries();
        for cohorts in self.cohorts.chunks_mut(PAGES_AT_ONCE) {
            let page = |_| Vec::from_iter(entries.by_ref().take(PAGE).filter(is_wanted));
            let (pages, mut wanted) = (Vec::from_iter((0..cohorts.len()).map(page)), Vec::new());
            for (own, members) in cohorts.iter_mut().zip(&pages) {
                let is_stored = |cohort: &Cohort| cohort.is_stored(store, members.len());
                if own.as_ref().map(is_stored).transpose()? == Some(false) {
                    *own = None;
                }
                for marker in markers.iter().filter(|marker| marker.first(members).is_some()) {
                    let Cohort { number, blinder, .. } = match own {
                        Some(cohort) => cohort,
                        None => own.insert(Cohort::add(store, self.hashes, members)?),
                    };
                    wanted.push((*number, marker, members, blinder.clone()));
                }
            }
            // A few hashes must not wait for threads that are busy.
            let together = if self.index.count() < PAGE { usize::MAX } else { 1 };
            let columns: Vec<(i64, Packed)> = (wanted.into_par_iter().with_min_len(together))
                .filter_map(|(number, marker, members, blinder)| {
                    Some((number, marker.column(members, &blinder)?.packed()))
                })
                .collect();
            columns.iter().try_for_each(|(number, column)| column.write(store, *number))?;
        }
        Ok(())
    }

    /// Takes from other cohorts what the `markers` that were just written say better, and all about the hashes that are recovered.
    pub(super) fn tidy(
        &self,
        store: &Connection,
        markers: &[Marker<'_>],
        is_recovered: &dyn Fn(usize) -> bool,
    ) -> rusqlite::Result<()> {
        Table::Cohorts.visit(store, self.index, |page| {
            if self.cohorts.iter().flatten().any(|own| own.number == page.number) {
                return Ok(());
            }
            let (envelope, mut columns) = (envelope(store, &page)?, Column::all_of(store, &page)?);
            let (blinder, mut has_changed) =
                (&blinder(envelope.as_ref(), self.hashes, self.index), false);
            for Column { source, variant, stops } in &mut columns {
                let is_its = |marker: &&Marker<'_>| {
                    page.common
                        .iter()
                        .find_map(|&(_, place)| (marker.mark)(place))
                        .is_some_and(|mark| mark.source == source)
                };
                let marker = markers.iter().find(is_its);
                for &(member, place) in &page.common {
                    let stored = StoredMark {
                        mark: Mark { source, variant: *variant, stop: stops[member] },
                        blinder,
                    };
                    let is_outdone = || {
                        marker
                            .and_then(|marker| (marker.mark)(place))
                            .is_some_and(|mark| stored.gives_way_to(mark))
                    };
                    if stops[member].position > 0 && (is_recovered(place) || is_outdone()) {
                        (stops[member], has_changed) = (Stop::default(), true);
                    }
                }
            }
            if has_changed { rewrite(store, &page, envelope, columns) } else { Ok(()) }
        })
    }
}

/// Progress to be stored.
pub struct Advance<'a, 'b, 'c> {
    pub ledger: &'a mut Ledger<'b>,
    pub markers: &'a [Marker<'c>],
    /// At the end of a run, when the markers are those of all its sources: whether the hash at some place is recovered.
    pub is_recovered: Option<&'a dyn Fn(usize) -> bool>,
}
