//! The strings of one mask.

use super::parse::Set;
use crate::chunk::Buckets;
use crate::indexed::{self, Indexed};
use crate::{Candidates, Chunk, Cursor, Error, Fingerprint, Size};
use saltmine_schemes::MAX_PASSWORD;
use saltmine_schemes::search::{Block, Column};
use std::ops::Range;
use std::sync::Arc;

/// The last places are spelled out once, as at least this many tails. The host then writes only
/// one head for that many guesses.
const LEAST_TAILS: u64 = 4096;
const MOST_TAIL_BYTES: u64 = 4 << 20;
const MOST_HEAD_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub struct Shape(Vec<Set>);

impl Shape {
    pub fn new(places: Vec<Set>) -> Result<Self, String> {
        let shortest = |set: &Set| set.iter().map(Vec::len).min().unwrap_or(0);
        if places.iter().map(shortest).sum::<usize>() > MAX_PASSWORD {
            return Err(format!("its guesses are longer than {MAX_PASSWORD} bytes"));
        }
        Ok(Self(places))
    }

    #[inline]
    pub fn append(&self, mut position: u64, word: &mut Vec<u8>) {
        let start = word.len();
        for set in self.0.iter().rev() {
            word.extend(set[(position % set.len() as u64) as usize].iter().rev());
            position /= set.len() as u64;
        }
        word[start..].reverse();
    }

    fn visit(&self, positions: Range<u64>, mut visit: impl FnMut(&[u8])) {
        let mut word = Vec::new();
        for position in positions {
            word.clear();
            self.append(position, &mut word);
            visit(&word);
        }
    }

    /// The bytes in each string, if all have one length.
    fn width(&self) -> usize {
        self.0.iter().map(|set| set[0].len()).sum()
    }

    fn column(&self, positions: Range<u64>) -> Column {
        let mut column = Column::new(self.width());
        self.visit(positions, |word| column.push(word));
        column
    }
}

impl Indexed for Shape {
    fn count(&self) -> u64 {
        self.0.iter().fold(1, |count, set| count.saturating_mul(set.len() as u64))
    }

    fn spell(&self, positions: Range<u64>, out: &mut Buckets) {
        self.visit(positions, |word| out.push(word));
    }
}

impl Candidates for Shape {
    fn size(&self) -> Size {
        Size::Exact(self.0.iter().map(|set| set.len() as f64).product())
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        if self.0.iter().any(|set| set.iter().any(|character| character.len() != set[0].len())) {
            return indexed::cursor(Box::new(self.clone()), position);
        }
        let (mut heads, mut tails) = (self.clone(), Self(Vec::new()));
        while tails.count() < LEAST_TAILS
            && let Some(last) = heads.0.last()
            && tails.count() * (last.len() * (tails.width() + last[0].len())) as u64
                <= MOST_TAIL_BYTES
        {
            tails.0.insert(0, last.clone());
            heads.0.pop();
        }
        let (tails, end) = (tails.column(0..tails.count()).into(), self.count());
        Ok(Box::new(HeadsAndTails { heads, tails, position, end }))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        let and = |all: Fingerprint, set: &Set| set.iter().fold(all.and(""), Fingerprint::and);
        Some(self.0.iter().fold(Fingerprint::of("mask"), and))
    }
}

struct HeadsAndTails {
    heads: Shape,
    tails: Arc<Column>,
    position: u64,
    end: u64,
}

impl Cursor for HeadsAndTails {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        // Exactly `most`, since a remnant takes a memory-hard device as long as a full batch.
        let tails = self.tails.count();
        let most = most.min(MOST_HEAD_BYTES / self.heads.width().max(1) * tails);
        let count = self.end.saturating_sub(self.position).min(most as u64);
        if count == 0 {
            return Ok(None);
        }
        let (first, end) = (self.position, self.position + count);
        let heads = self.heads.column(first / tails as u64..end.div_ceil(tails as u64));
        let start = (first % tails as u64) as usize;
        self.position = end;
        let block =
            Block { heads, tails: self.tails.clone(), range: start..start + count as usize };
        Ok(Some(Chunk::in_order(first, block)))
    }
}
