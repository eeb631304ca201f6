//! Guesses that may be added to while they are being tried.

use crate::chunk::Buckets;
use crate::indexed::{self, Indexed};
use crate::{Candidates, Cursor, Error, Fingerprint, Size};
use foldhash::HashSet;
use parking_lot::RwLock;
use saltmine_core::MAX_PASSWORD;
use saltmine_core::Words;
use std::ops::Range;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_128;

/// Distinct guesses in the order that they were added. Clones share them.
#[derive(Clone, Default)]
pub struct Queue(Arc<RwLock<Contents>>);

#[derive(Default)]
struct Contents {
    words: Words,
    /// The fingerprint of the words up to each.
    fingerprints: Vec<Fingerprint>,
    seen: HashSet<u128>,
}

/// Recovered passwords and their variations are queued.
impl Drop for Contents {
    fn drop(&mut self) {
        self.words.wipe();
    }
}

impl Queue {
    /// The most guesses that it holds.
    pub const CAPACITY: u64 = 1 << 20;

    /// Adds `guess`, unless it is there already, is too long, or there is no room.
    pub fn push(&self, guess: &[u8]) {
        let Contents { words, fingerprints, seen } = &mut *self.0.write();
        if words.count() < Self::CAPACITY
            && guess.len() <= MAX_PASSWORD
            && seen.insert(xxh3_128(guess))
        {
            words.push(guess);
            fingerprints.push(fingerprints.last().copied().unwrap_or_default().and(guess));
        }
    }

    /// How many it holds.
    pub fn count(&self) -> u64 {
        self.0.count()
    }

    /// Equal for queues whose guesses before `position` are the same.
    pub fn fingerprint_before(&self, position: u64) -> Option<Fingerprint> {
        let Some(last) = position.checked_sub(1) else { return Some(Fingerprint::default()) };
        self.0.read().fingerprints.get(last as usize).copied()
    }

    /// Whether it holds `guess`.
    pub fn contains(&self, guess: &[u8]) -> bool {
        self.0.read().seen.contains(&xxh3_128(guess))
    }
}

impl Indexed for RwLock<Contents> {
    fn count(&self) -> u64 {
        self.read().words.count()
    }

    fn spell(&self, positions: Range<u64>, out: &mut Buckets) {
        self.read().words.spell(positions, out);
    }
}

impl Candidates for Queue {
    fn size(&self) -> Size {
        Size::Exact(self.count() as f64)
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        indexed::cursor(self.0.clone(), position)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        self.fingerprint_before(self.count())
    }

    fn position_of(&self, guess: &[u8]) -> Option<u64> {
        self.contains(guess)
            .then(|| self.0.read().words.iter().position(|own| own == guess))?
            .map(|place| place as u64)
    }
}
