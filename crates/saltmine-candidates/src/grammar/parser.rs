//! Finds about where some patterns come to a guess, from its level and the number of guesses on each.

use super::{Pattern, Table};
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

pub struct Parser {
    /// The level of each string by its digest, for each table by its address.
    levels: HashMap<usize, HashMap<u64, i32>>,
    /// How many guesses each level has, whatever the policy.
    counts: BTreeMap<i32, f64>,
}

fn address(table: &Table) -> usize {
    Arc::as_ptr(&table.0).addr()
}

fn levels_in(Table(shelves): &Table) -> HashMap<u64, i32> {
    let strings =
        shelves.iter().flat_map(|shelf| (0..shelf.strings.count()).map(move |row| (shelf, row)));
    strings.map(|(shelf, row)| (xxh3_64(shelf.strings.row(row)), shelf.level)).collect()
}

fn counts_of(pattern: &Pattern) -> BTreeMap<i32, f64> {
    pattern.tables.iter().fold(BTreeMap::from([(pattern.level, 1.0)]), |before, Table(shelves)| {
        let mut counts = BTreeMap::new();
        for alike in shelves.chunk_by(|a, b| a.level == b.level) {
            let strings: usize = alike.iter().map(|shelf| shelf.strings.count()).sum();
            before.iter().for_each(|(level, count)| {
                *counts.entry(level + alike[0].level).or_default() += count * strings as f64
            });
        }
        counts
    })
}

impl Parser {
    pub fn new(patterns: &[Pattern]) -> Self {
        let mut parser = Self { levels: HashMap::default(), counts: BTreeMap::new() };
        for pattern in patterns {
            pattern.tables.iter().for_each(|table| {
                _ = parser.levels.entry(address(table)).or_insert_with(|| levels_in(table))
            });
            counts_of(pattern)
                .into_iter()
                .for_each(|(level, count)| *parser.counts.entry(level).or_default() += count);
        }
        parser
    }

    /// The highest level at which `pattern` spells `guess`.
    fn level_in(&self, pattern: &Pattern, guess: &[u8]) -> Option<i32> {
        // The highest level that spells each beginning of it, by that one's length.
        let mut reached = BTreeMap::from([(0, pattern.level)]);
        for table in &pattern.tables {
            let levels = &self.levels[&address(table)];
            for (start, before) in std::mem::take(&mut reached) {
                for end in start..=guess.len() {
                    if let Some(own) = levels.get(&xxh3_64(&guess[start..end])) {
                        let best = reached.entry(end).or_insert(i32::MIN);
                        *best = (before + own).max(*best);
                    }
                }
            }
        }
        reached.get(&guess.len()).copied()
    }

    /// The middle of its level.
    pub fn position_of(&self, patterns: &[Pattern], guess: &[u8]) -> Option<f64> {
        let level = patterns.iter().filter_map(|pattern| self.level_in(pattern, guess)).max()?;
        Some(
            self.counts.range(level + 1..).map(|(_, count)| count).sum::<f64>()
                + self.counts[&level] / 2.0,
        )
    }
}
