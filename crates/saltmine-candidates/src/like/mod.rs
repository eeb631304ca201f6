//! Guesses near a half-remembered password, the nearest first.

pub(crate) mod slips;

use crate::indexed::{self, Indexed};
use crate::{Candidates, Cursor, Encoding, Error, Fingerprint, Size};
use foldhash::HashSet;
use saltmine_core::Words;
use slips::{Hints, MOST_COSTLY};
use std::ops::Range;
use std::sync::Arc;

/// The most guesses, and the most bytes in them. A GPU takes ten seconds over a RAR5 archive.
const MOST_GUESSES: usize = 2_000_000;
const MOST_BYTES: usize = 64 << 20;

/// What some hints become by slips, in the order of the slips' summed costs.
#[derive(Clone)]
pub struct Like {
    guesses: Arc<Words>,
    fingerprint: Fingerprint,
}

#[derive(Default)]
struct Found {
    words: Words,
    seen: HashSet<Fingerprint>,
}

impl Found {
    fn is_full(&self) -> bool {
        self.words.len() >= MOST_GUESSES || self.words.bytes() >= MOST_BYTES
    }

    fn add(&mut self, word: &str) {
        if !self.is_full() && self.seen.insert(Fingerprint::of(word)) {
            self.words.push(word.as_bytes());
        }
    }
}

impl Like {
    /// Why such a password is weak.
    pub const REASON: &str = "close to a remembered password";
    /// The most hints.
    pub const MOST_HINTS: usize = 100;
    /// The most characters in one.
    pub const LONGEST_HINT: usize = 127;

    /// The guesses near `hints`, but for those that `encoding` cannot spell.
    pub fn new(hints: &[String], encoding: Encoding) -> Self {
        let (known, mut found) = (Hints::new(hints), Found::default());
        hints.iter().for_each(|hint| found.add(hint));
        // For each distance, the places of the guesses at it.
        let mut rings: Vec<Range<usize>> = Vec::from([0..found.words.len(); 1]);
        let mut parent = String::new();
        while !found.is_full() && rings.iter().rev().take(MOST_COSTLY).any(|ring| !ring.is_empty())
        {
            let start = found.words.len();
            for cost in (1..=rings.len().min(MOST_COSTLY)).rev() {
                for place in rings[rings.len() - cost].clone() {
                    if found.is_full() {
                        break;
                    }
                    str::from_utf8(found.words.get(place))
                        .expect("made from text")
                        .clone_into(&mut parent);
                    known.slips(&parent, cost, &mut |guess| found.add(guess));
                }
            }
            rings.push(start..found.words.len());
        }
        let guesses: Words =
            found.words.iter().filter_map(|guess| encoding.encode(guess)).collect();
        let fingerprint = guesses.iter().fold(Fingerprint::of("like"), Fingerprint::and);
        Self { guesses: guesses.into(), fingerprint }
    }
}

impl Candidates for Like {
    fn size(&self) -> Size {
        Size::Exact(self.guesses.count() as f64)
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        indexed::cursor(self.guesses.clone(), position)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.fingerprint)
    }
}
