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

impl Table {
    /// Distinct strings, each with its level. Those of a shelf keep their order.
    pub fn of_levels<S: AsRef<[u8]>>(strings: impl IntoIterator<Item = (S, i32)>) -> Self {
        let mut columns: HashMap<(Reverse<i32>, usize, Traits), Column> = HashMap::default();
        for (string, level) in strings {
            let string = string.as_ref();
            columns
                .entry((Reverse(level), string.len(), Traits::of(string)))
                .or_insert_with(|| Column::new(string.len()))
                .push(string);
        }
        let mut columns = Vec::from_iter(columns);
        columns.sort_unstable_by_key(|(key, _)| *key);
        Self(
            columns
                .into_iter()
                .map(|((Reverse(level), _, traits), strings)| Shelf {
                    level,
                    traits,
                    strings: strings.into(),
                })
                .collect(),
        )
    }

    /// The same by their weights.
    pub fn new<S: AsRef<[u8]>>(strings: impl IntoIterator<Item = (S, f64)>) -> Self {
        Self::of_levels(strings.into_iter().map(|(string, weight)| (string, level(weight))))
    }

    /// The same on fewer shelves, which no longer say what classes of characters they have.
    pub fn without_classes(&self) -> Self {
        let key = |shelf: &Shelf| (shelf.level, shelf.strings.width(), shelf.traits.characters);
        let joined = |alike: &[Shelf]| {
            let mut strings = alike[0].strings.clone();
            for Shelf { strings: more, .. } in &alike[1..] {
                let all = Arc::make_mut(&mut strings);
                (0..more.count()).for_each(|row| all.push(more.row(row)));
            }
            Shelf { strings, ..alike[0] }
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
