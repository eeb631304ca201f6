//! A stretch of a product of shelves, as heads and tails.

use saltmine_core::{Block, Column};
use std::ops::Range;
use std::sync::Arc;

/// The most heads or tails that one block spells.
const MOST_ROWS: u64 = 1 << 20;

/// One string from each column, the last changing fastest.
pub struct Product<'a> {
    columns: Vec<&'a Arc<Column>>,
    /// How many of them make the heads.
    split: usize,
    pub places: Range<u64>,
}

fn count(columns: &[&Arc<Column>]) -> u64 {
    columns.iter().fold(1, |count, column| count.saturating_mul(column.count() as u64))
}

fn width(columns: &[&Arc<Column>]) -> usize {
    columns.iter().map(|column| column.width()).sum()
}

fn spelled(columns: &[&Arc<Column>], places: Range<u64>) -> Column {
    let mut all = Column::with_capacity(width(columns), (places.end - places.start) as usize);
    let mut string = Vec::new();
    let Some((last, before)) = columns.split_last() else {
        all.push(&[]);
        return all;
    };
    let rows = last.count() as u64;
    let starts = spelled(before, places.start / rows..places.end.div_ceil(rows));
    for (start, first) in
        (0..starts.count()).zip((places.start / rows * rows..).step_by(rows as usize))
    {
        starts.row(start).clone_into(&mut string);
        string.resize(all.width(), 0);
        for place in first.max(places.start)..places.end.min(first + rows) {
            string[starts.width()..].copy_from_slice(last.row((place - first) as usize));
            all.push(&string);
        }
    }
    all
}

impl<'a> Product<'a> {
    /// Those of `places` that it has, or as many of the first as make a block of bounded size.
    pub fn new(columns: impl Iterator<Item = &'a Arc<Column>>, places: Range<u64>) -> Self {
        let columns = Vec::from_iter(columns.filter(|column| column.width() > 0));
        let wanted = places.end.min(count(&columns)) - places.start;
        let rows = |&split: &usize| match count(&columns[split..]) {
            tails @ ..=MOST_ROWS => tails + wanted.div_ceil(tails),
            _ => u64::MAX,
        };
        let split = (0..=columns.len()).rev().min_by_key(rows).expect("one with no tails");
        let end = places.start + wanted.min(MOST_ROWS * count(&columns[split..]));
        Self { columns, split, places: places.start..end }
    }

    pub fn is_whole(&self) -> bool {
        self.places.end == count(&self.columns)
    }

    /// About what its block takes.
    pub fn bytes(&self) -> usize {
        let (heads, tails) = self.columns.split_at(self.split);
        (self.places.end - self.places.start).div_ceil(count(tails)) as usize * width(heads)
            + count(tails) as usize * width(tails)
    }

    pub fn block(&self) -> Block {
        let ((heads, tails), Range { start, end }) =
            (self.columns.split_at(self.split), self.places.clone());
        let rows = count(tails);
        Block {
            heads: spelled(heads, start / rows..end.div_ceil(rows)),
            tails: if let [only] = tails {
                Arc::clone(only)
            } else {
                spelled(tails, 0..rows).into()
            },
            range: (start % rows) as usize..(start % rows + end - start) as usize,
        }
    }
}
