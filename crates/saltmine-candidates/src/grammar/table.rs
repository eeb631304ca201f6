//! Weighted strings, sorted into shelves of strings that are alike.

use crate::policy::Traits;
use foldhash::HashMap;
use saltmine_core::Column;
use std::cmp::Reverse;
use std::sync::Arc;

/// The logarithm of `weight`, at two levels to a doubling.
pub fn level(weight: f64) -> i32 {
    ((weight * weight * std::f64::consts::SQRT_2).to_bits() >> 52) as i32 - 1023
}

/// Strings of one level and width, which a policy cannot tell apart.
pub struct Shelf {
    pub level: i32,
    pub traits: Traits,
    pub strings: Arc<Column>,
}

/// Shelves by falling level.
#[derive(Clone)]
pub struct Table(pub Arc<[Shelf]>);

/// A table in the making.
#[derive(Clone, Default)]
pub struct Shelving(HashMap<(Reverse<i32>, usize, Traits), Column>);

impl Shelving {
    /// Adds a `string` that it lacks. Those of a shelf keep their order.
    pub fn add(&mut self, string: &[u8], level: i32) {
        let key = (Reverse(level), string.len(), Traits::of(string));
        self.0.entry(key).or_insert_with(|| Column::new(string.len())).push(string);
    }

    /// Keeps copies, since a column that has grown holds up to twice the memory that it needs.
    pub fn finish(self) -> Table {
        let mut columns = Vec::from_iter(self.0);
        columns.sort_unstable_by_key(|(key, _)| *key);
        let shelf = |((Reverse(level), _, traits), strings): (_, Column)| Shelf {
            level,
            traits,
            strings: Arc::new(strings.clone()),
        };
        Table(columns.into_iter().map(shelf).collect())
    }
}

impl Table {
    /// Distinct strings, each with its level.
    pub fn of_levels<S: AsRef<[u8]>>(strings: impl IntoIterator<Item = (S, i32)>) -> Self {
        let mut shelving = Shelving::default();
        strings.into_iter().for_each(|(string, level)| shelving.add(string.as_ref(), level));
        shelving.finish()
    }

    /// The same by their weights.
    pub fn new<S: AsRef<[u8]>>(strings: impl IntoIterator<Item = (S, f64)>) -> Self {
        Self::of_levels(strings.into_iter().map(|(string, weight)| (string, level(weight))))
    }

    /// The same on fewer shelves, which no longer say what classes of characters they have.
    pub fn without_classes(&self) -> Self {
        let key = |shelf: &Shelf| (shelf.level, shelf.strings.width(), shelf.traits.characters);
        let joined = |alike: &[Shelf]| {
            if let [only] = alike {
                return Shelf { strings: only.strings.clone(), ..*only };
            }
            let count = alike.iter().map(|shelf| shelf.strings.count()).sum();
            let mut all = Column::with_capacity(alike[0].strings.width(), count);
            alike.iter().for_each(|shelf| all.append(&shelf.strings));
            Shelf { strings: all.into(), ..alike[0] }
        };
        Self(self.0.chunk_by(|a, b| key(a) == key(b)).map(joined).collect())
    }

    /// Its strings after a `change` that keeps them distinct. Some may be left out.
    pub fn changed(&self, change: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Self {
        let change = &change;
        Self::of_levels(self.0.iter().flat_map(|Shelf { level, strings, .. }| {
            (0..strings.count()).filter_map(move |row| Some((change(strings.row(row))?, *level)))
        }))
    }
}
