//! The strings of one mask.

use super::BadMask;
use super::parse::Set;
use crate::chunk::Buckets;
use crate::indexed::{self, Indexed};
use crate::{Candidates, Chunk, Cursor, Error, Fingerprint, Size};
use saltmine_core::MAX_PASSWORD;
use saltmine_core::{Column, Formula, Masked};
use std::ops::Range;

#[derive(Clone)]
pub struct Shape(Vec<Set>);

impl Shape {
    pub fn new(places: Vec<Set>) -> Result<Self, BadMask> {
        let shortest = |set: &Set| set.iter().map(Vec::len).min().unwrap_or(0);
        if places.iter().map(shortest).sum::<usize>() > MAX_PASSWORD {
            return Err(BadMask::TooLong);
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
}

impl Indexed for Shape {
    fn count(&self) -> u64 {
        self.0.iter().fold(1, |count, set| count.saturating_mul(set.len() as u64))
    }

    fn spell(&self, positions: Range<u64>, out: &mut Buckets) {
        let mut word = Vec::new();
        for position in positions {
            word.clear();
            self.append(position, &mut word);
            out.push(&word);
        }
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
        let column = |set: &Set| {
            let mut column = Column::new(set[0].len());
            set.iter().for_each(|character| column.push(character));
            column
        };
        let rest = Masked { places: self.0.iter().map(column).collect(), first: position };
        Ok(Box::new(EvenCursor { rest, end: self.count() }))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        let and = |all: Fingerprint, set: &Set| set.iter().fold(all.and(""), Fingerprint::and);
        Some(self.0.iter().fold(Fingerprint::of("mask"), and))
    }

    fn position_of(&self, mut guess: &[u8]) -> Option<u64> {
        let position = self.0.iter().try_fold(0u64, |position, set| {
            let place = set.iter().position(|character| guess.starts_with(character))?;
            guess = &guess[set[place].len()..];
            position.checked_mul(set.len() as u64)?.checked_add(place as u64)
        });
        position.filter(|_| guess.is_empty())
    }
}

/// Reads a shape whose strings all have one length.
struct EvenCursor {
    rest: Masked,
    end: u64,
}

impl EvenCursor {
    fn read(&mut self, most: usize, chunk: fn(&Masked, usize) -> Chunk) -> Option<Chunk> {
        // Exactly `most`, since a remnant takes a memory-hard device as long as a full batch.
        let count = self.end.saturating_sub(self.rest.first).min(most as u64) as usize;
        (count > 0)
            .then(|| chunk(&self.rest, count))
            .inspect(|chunk| self.rest.first = chunk.positions.end)
    }
}

impl Cursor for EvenCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        Ok(self.read(most, |rest, count| Chunk::in_order(rest.first, rest.block(0..count))))
    }

    fn next_unspelled(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        Ok(self.read(most, |rest, count| {
            Chunk::of_formula(rest.first, Formula::Mask(rest.clone()), count)
        }))
    }
}
