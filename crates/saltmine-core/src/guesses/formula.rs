//! Guesses that devices spell for themselves, since the host could not keep up with a fast hash.

use super::{Block, Column, Ruled};
use std::ops::Range;
use std::sync::Arc;

/// The last places are spelled out once, as at least this many tails. The host then writes only
/// one head for that many guesses.
const LEAST_TAILS: usize = 4096;
const MOST_TAIL_BYTES: usize = 4 << 20;
const MOST_HEAD_BYTES: usize = 16 << 20;

/// How to spell each guess.
#[derive(Clone, Debug)]
pub enum Formula {
    /// A stretch of a mask.
    Mask(Masked),
    /// Words, changed by rules.
    Rules(Ruled),
}

/// One string from each place, the last changing fastest.
#[derive(Clone, Debug)]
pub struct Masked {
    /// The strings that each place may hold.
    pub places: Arc<[Column]>,
    /// The position of guess 0.
    pub first: u64,
}

impl Formula {
    /// Puts guess number `guess` into `word`. Returns false if there is none at that number.
    #[inline]
    pub(super) fn spell(&self, guess: usize, word: &mut Vec<u8>) -> bool {
        match self {
            Self::Mask(mask) => spell_places(&mask.places, mask.first + guess as u64, word),
            Self::Rules(ruled) => return ruled.spell(guess, word),
        }
        true
    }
}

fn spell_places(places: &[Column], mut position: u64, word: &mut Vec<u8>) {
    word.clear();
    for place in places.iter().rev() {
        word.extend(place.row((position % place.count() as u64) as usize).iter().rev());
        position /= place.count() as u64;
    }
    word.reverse();
}

fn width_of(places: &[Column]) -> usize {
    places.iter().map(Column::width).sum()
}

fn column_of(places: &[Column], positions: Range<u64>) -> Column {
    let (mut column, mut word) = (Column::new(width_of(places)), Vec::new());
    for position in positions {
        spell_places(places, position, &mut word);
        column.push(&word);
    }
    column
}

impl Masked {
    /// The guesses in `range` as a block, or as many of the first as make one of bounded size.
    pub fn block(&self, range: Range<usize>) -> Block {
        let (mut split, mut tails) = (self.places.len(), 1);
        while tails < LEAST_TAILS.min(range.len() / 16)
            && let Some(last) = self.places[..split].last()
            && tails * last.count() * width_of(&self.places[split - 1..]) <= MOST_TAIL_BYTES
        {
            (split, tails) = (split - 1, tails * last.count());
        }
        let (head_places, tail_places) = self.places.split_at(split);
        let count = range.len().min(MOST_HEAD_BYTES / width_of(head_places).max(1) * tails);
        let (first, rows) = (self.first + range.start as u64, tails as u64);
        let start = (first % rows) as usize;
        Block {
            heads: column_of(head_places, first / rows..(first + count as u64).div_ceil(rows)),
            tails: column_of(tail_places, 0..rows).into(),
            range: start..start + count,
        }
    }
}
