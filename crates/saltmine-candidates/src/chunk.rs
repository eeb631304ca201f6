//! Consecutive positions, sorted by length.

use saltmine_schemes::MAX_PASSWORD;
use saltmine_schemes::search::{Block, Column, Guesses};

/// The guesses at some consecutive positions.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    /// The guesses, with equal lengths together.
    pub guesses: Guesses,
    /// How many positions hold a line that is too long to try.
    pub skipped: usize,
    first_position: u64,
    /// Each guess's distance from the first position. Empty if they are in order.
    offsets: Vec<u32>,
}

impl Chunk {
    pub(crate) fn in_order(first_position: u64, block: Block) -> Self {
        let mut chunk = Self { first_position, ..Self::default() };
        chunk.guesses.push(block);
        chunk
    }

    /// These words, at the positions from 0 on.
    pub fn of_words<'a>(words: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut buckets = Buckets::default();
        words.into_iter().for_each(|word| buckets.push(Some(word)));
        buckets.into_chunk(0)
    }

    /// The position of guess number `guess`, counted from 0.
    pub fn position(&self, guess: usize) -> u64 {
        self.first_position + self.offsets.get(guess).map_or(guess as u64, |&offset| offset.into())
    }
}

/// A chunk in the making.
#[derive(Default)]
pub(crate) struct Buckets {
    by_length: Vec<(Column, Vec<u32>)>,
    pub positions: usize,
    pub bytes: usize,
}

impl Buckets {
    /// Takes the next position. `None` stands for a line too long even to read.
    #[inline]
    pub fn push(&mut self, word: Option<&[u8]>) {
        if let Some(word) = word.filter(|word| word.len() <= MAX_PASSWORD) {
            while self.by_length.len() <= word.len() {
                self.by_length.push((Column::new(self.by_length.len()), Vec::new()));
            }
            let (column, offsets) = &mut self.by_length[word.len()];
            column.push(word);
            offsets.push(self.positions as u32);
            self.bytes += word.len();
        }
        self.bytes += size_of::<u32>();
        self.positions += 1;
    }

    pub fn into_chunk(self, first_position: u64) -> Chunk {
        let mut chunk = Chunk { first_position, ..Chunk::default() };
        chunk.offsets.reserve_exact(self.positions);
        for (column, offsets) in self.by_length {
            chunk.guesses.push(Block::of_words(column));
            chunk.offsets.extend(offsets);
        }
        chunk.skipped = self.positions - chunk.offsets.len();
        chunk
    }
}
