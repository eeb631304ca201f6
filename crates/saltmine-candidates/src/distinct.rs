//! Filters repeats within a fixed amount of memory.

use crate::chain::Read;
use crate::chunk::Buckets;
use crate::gaps::Gaps;
use crate::{Candidates, Chain, Chunk, Cursor, Error, Fingerprint, Size};
use foldhash::HashSet;
use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// How many guesses are remembered, in 18 MiB. One in 10^13 is taken for a repeat by its digest.
const REMEMBERED: usize = 7 << 18;
/// Past this place a repeat costs less than looking for it.
const HORIZON: u64 = 5 << 19;
const MOST_AT_ONCE: usize = 1 << 17;

/// A chain without the repeats of its first 1.8 million guesses among its first 2.6 million. The
/// rest are numbered through, so every position holds a guess.
#[derive(Clone)]
pub struct Distinct {
    chain: Chain,
    /// Never held while the chain is read. That waits for rayon's threads, and they may be asking
    /// for reasons.
    scan: Arc<Mutex<Scan>>,
}

/// What is known of the chain's first places. Cursors share it, and it grows as they need.
#[derive(Default)]
struct Scan {
    places: u64,
    seen: HashSet<u64>,
    repeats: Gaps,
}

impl Scan {
    /// Another thread may have got through some of `chunk` meanwhile.
    fn take_in(&mut self, chunk: &Chunk) {
        let Self { places, seen, repeats } = self;
        if seen.len() + chunk.guesses.count() > REMEMBERED / 16 {
            // Growing step by step would take as much memory again.
            seen.reserve(REMEMBERED - seen.len());
        }
        let mut is_repeat = |key: u64| {
            if seen.len() < REMEMBERED { !seen.insert(key) } else { seen.contains(&key) }
        };
        // In a loop of their own, the waits for memory overlap.
        let mut keys = Vec::with_capacity(chunk.guesses.count());
        chunk.visit(|place, guess| keys.push((place, xxh3_64(guess))));
        for (place, key) in keys {
            if place >= *places {
                repeats.0.extend(*places..place + u64::from(is_repeat(key)));
                *places = place + 1;
            }
        }
        repeats.0.extend(*places..chunk.positions.end);
        *places = chunk.positions.end.max(*places);
        if *places >= HORIZON {
            *seen = HashSet::default();
        }
    }
}

impl Distinct {
    /// Filters `chain`. Its positions that hold no guess are left out too.
    pub fn new(chain: Chain) -> Self {
        Self { chain, scan: Arc::default() }
    }

    /// The scan, once it knows the place of `position`.
    fn scanned_to(&self, position: u64) -> Result<MutexGuard<'_, Scan>, Error> {
        let mut scan = self.scan.lock();
        while scan.places < HORIZON && scan.places <= scan.repeats.place(position) {
            let first = scan.places;
            let wanted = (scan.repeats.place(position) + 1).min(HORIZON) - first;
            let read = || self.chain.cursor(first)?.next(MOST_AT_ONCE.min(wanted as usize));
            let Some(chunk) = MutexGuard::unlocked(&mut scan, read)? else { break };
            scan.take_in(&chunk);
        }
        Ok(scan)
    }
}

impl Candidates for Distinct {
    fn size(&self) -> Size {
        self.chain.size().count().map_or(Size::Unknown, Size::About)
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        Ok(Box::new(DistinctCursor { source: self.clone(), position }))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.chain.fingerprint()?.and_number(REMEMBERED as u64).and_number(HORIZON))
    }

    fn reason(&self, position: u64) -> Option<&'static str> {
        let place = self.scanned_to(position).ok()?.repeats.place(position);
        self.chain.reason(place)
    }

    fn position_of(&self, guess: &[u8]) -> Option<u64> {
        let (place, scan) = (self.chain.position_of(guess)?, self.scan.lock());
        Some(place - scan.repeats.0.partition_point(|&repeat| repeat < place) as u64)
    }
}

struct DistinctCursor {
    source: Distinct,
    position: u64,
}

impl Cursor for DistinctCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        self.read(most, Cursor::next)
    }

    fn next_unspelled(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        self.read(most, Cursor::next_unspelled)
    }
}

impl DistinctCursor {
    fn read(&mut self, most: usize, read: Read) -> Result<Option<Chunk>, Error> {
        let end = self.position + most.min(MOST_AT_ONCE) as u64;
        let scan = self.source.scanned_to(end)?;
        let mut places = scan.repeats.place(self.position)..scan.repeats.place(end);
        let mut repeats = scan.repeats.among(self.position..end).to_vec().into_iter().peekable();
        drop(scan);
        let mut cursor = self.source.chain.cursor(places.start)?;
        let chunk = if places.start >= HORIZON {
            read(&mut *cursor, most)?.map(|chunk| chunk.moved_to(self.position))
        } else {
            let mut buckets = Buckets::default();
            while !places.is_empty()
                && let Some(chunk) = cursor.next((places.end - places.start) as usize)?
            {
                chunk.visit(|place, guess| {
                    while repeats.next_if(|&repeat| repeat < place).is_some() {}
                    if repeats.peek() != Some(&place) {
                        buckets.push(guess);
                    }
                });
                places.start = chunk.positions.end;
            }
            (buckets.positions > 0).then(|| buckets.into_chunk(self.position))
        };
        Ok(chunk.inspect(|chunk| self.position = chunk.positions.end))
    }
}
