//! Consecutive positions, sorted by length.

use rayon::prelude::*;
use saltmine_schemes::MAX_PASSWORD;
use saltmine_schemes::search::{Block, Column, Guesses};
use std::ops::Range;

/// The guesses at some consecutive positions. A position holds none if a rule rejected its word,
/// or if it was skipped.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    /// The guesses, with equal lengths together.
    pub guesses: Guesses,
    /// The positions.
    pub positions: Range<u64>,
    /// How many of them are too long to try, or do not fit an encoding.
    pub skipped: usize,
    /// Each guess's distance from the first position. Empty if they are in order.
    offsets: Vec<u32>,
}

impl Chunk {
    pub(crate) fn in_order(first_position: u64, block: Block) -> Self {
        let positions = first_position..first_position + block.range.len() as u64;
        let mut chunk = Self { positions, ..Self::default() };
        chunk.guesses.push(block);
        chunk
    }

    /// These words, at the positions from 0 on.
    pub fn of_words<'a>(words: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut buckets = Buckets::default();
        words.into_iter().for_each(|word| buckets.push(word));
        buckets.into_chunk(0)
    }

    pub(crate) fn moved_to(self, first: u64) -> Self {
        Self { positions: first..first + (self.positions.end - self.positions.start), ..self }
    }

    /// The position of guess number `guess`, counted from 0.
    pub fn position(&self, guess: usize) -> u64 {
        self.positions.start + self.offsets.get(guess).map_or(guess as u64, |&offset| offset.into())
    }

    /// Passes each position and its guess to `visit`, in order.
    pub fn visit(&self, mut visit: impl FnMut(u64, &[u8])) {
        let mut slots = vec![None; (self.positions.end - self.positions.start) as usize];
        for guess in 0..self.guesses.count() {
            slots[(self.position(guess) - self.positions.start) as usize] = Some(guess as u32);
        }
        let mut whole = Vec::new();
        for (position, guess) in self.positions.clone().zip(slots) {
            let Some(guess) = guess else { continue };
            whole.clear();
            self.guesses.parts(guess as usize).iter().for_each(|part| whole.extend(*part));
            visit(position, &whole);
        }
    }
}

/// A chunk in the making.
#[derive(Default)]
pub(crate) struct Buckets {
    by_length: Vec<(Column, Vec<u32>)>,
    skipped: usize,
    pub positions: usize,
    pub bytes: usize,
}

impl Buckets {
    /// Puts `word` at the next position.
    #[inline]
    pub fn push(&mut self, word: &[u8]) {
        if word.len() > MAX_PASSWORD {
            return self.skip();
        }
        while self.by_length.len() <= word.len() {
            self.by_length.push((Column::new(self.by_length.len()), Vec::new()));
        }
        let (column, offsets) = &mut self.by_length[word.len()];
        column.push(word);
        offsets.push(self.positions as u32);
        self.bytes += word.len();
        self.pass();
    }

    /// Leaves the next position empty, since its guess cannot be tried.
    pub fn skip(&mut self) {
        self.skipped += 1;
        self.pass();
    }

    /// Leaves the next position empty, on purpose.
    #[inline]
    pub fn pass(&mut self) {
        self.bytes += size_of::<u32>();
        self.positions += 1;
    }

    /// Consecutive parts as one, since a GPU needs many guesses of each length in one piece.
    pub fn join(mut parts: Vec<Self>) -> Self {
        if parts.len() <= 1 {
            return parts.pop().unwrap_or_default();
        }
        let of_length = |length: usize| {
            let (mut columns, mut offsets, mut before) = (Vec::new(), Vec::new(), 0);
            for part in &parts {
                if let Some((column, own)) = part.by_length.get(length) {
                    columns.push(column);
                    offsets.extend(own.iter().map(|offset| before + offset));
                }
                before += part.positions as u32;
            }
            (Column::joined(length, &columns), offsets)
        };
        let lengths = parts.iter().map(|part| part.by_length.len()).max().unwrap_or(0);
        Self {
            by_length: (0..lengths).into_par_iter().map(of_length).collect(),
            skipped: parts.iter().map(|part| part.skipped).sum(),
            positions: parts.iter().map(|part| part.positions).sum(),
            bytes: parts.iter().map(|part| part.bytes).sum(),
        }
    }

    pub fn into_chunk(self, first_position: u64) -> Chunk {
        let positions = first_position..first_position + self.positions as u64;
        let mut chunk = Chunk { positions, skipped: self.skipped, ..Chunk::default() };
        chunk.offsets.reserve_exact(self.positions);
        for (column, offsets) in self.by_length {
            chunk.guesses.push(Block::of_words(column));
            chunk.offsets.extend(offsets);
        }
        chunk
    }
}
