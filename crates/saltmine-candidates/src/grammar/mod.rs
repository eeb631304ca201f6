//! Guesses by falling probability, as products of tables.
//!
//! A *pattern* takes one string from each of its tables, and the guess is as likely as the product
//! of their weights. Weights are rounded to levels, so the guesses of one level are whole products
//! of shelves. Those reach a device as heads and tails, and a policy takes or leaves each at once.
//!
//! Stored positions must mean the same on every machine, so weights come only from the arithmetic
//! that IEEE 754 defines exactly, in a fixed order.

mod parser;
mod product;
mod table;
mod tally;

pub use table::{Shelving, Table, level};
pub use tally::Tally;

use crate::chunk::MOST_BYTES;
use crate::policy::Traits;
use crate::{Candidates, Chunk, Cursor, Error, Fingerprint, Policy, Size};
use parking_lot::Mutex;
use parser::Parser;
use product::Product;
use rayon::prelude::*;
use saltmine_core::MAX_PASSWORD;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, OnceLock};
use table::Shelf;

/// How many levels stay laid out.
const KEPT_LEVELS: usize = 4;
const MOST_BLOCKS: usize = 1 << 16;
/// No run gets further, and counts up to here are exact.
const MOST_GUESSES: f64 = 1e15;

#[derive(Clone)]
pub struct Pattern {
    pub level: i32,
    pub tables: Vec<Table>,
    /// Why such a password is weak.
    pub reason: &'static str,
}

impl Pattern {
    /// There is none that could spell nothing.
    pub fn new(weight: f64, tables: &[&Table], reason: &'static str) -> Option<Self> {
        let tables = Vec::from_iter(tables.iter().map(|&table| table.clone()));
        (weight > 0.0 && tables.iter().all(|table| !table.0.is_empty())).then(|| Self {
            level: level(weight),
            tables,
            reason,
        })
    }

    /// The highest and the lowest level that its tables from `slot` on can sum to.
    fn reach(&self, slot: usize) -> (i32, i32) {
        let ends = self.tables[slot..]
            .iter()
            .map(|Table(shelves)| (shelves[0].level, shelves[shelves.len() - 1].level));
        ends.fold((0, 0), |sums, own| (sums.0 + own.0, sums.1 + own.1))
    }

    /// Passes `visit` each way to follow the `chosen` shelves by some whose levels sum to `rest`.
    fn choose(&self, rest: i32, chosen: &mut Vec<u32>, visit: &mut impl FnMut(&[u32])) {
        let Some(Table(shelves)) = self.tables.get(chosen.len()) else { return visit(chosen) };
        let (highest, lowest) = self.reach(chosen.len() + 1);
        let first = shelves.partition_point(|shelf| shelf.level > rest - lowest);
        for (place, shelf) in shelves
            .iter()
            .enumerate()
            .skip(first)
            .take_while(|(_, shelf)| shelf.level >= rest - highest)
        {
            chosen.push(place as u32);
            self.choose(rest - shelf.level, chosen, visit);
            chosen.pop();
        }
    }

    fn shelves<'a>(&'a self, chosen: &[u32]) -> impl Iterator<Item = &'a Shelf> {
        self.tables.iter().zip(chosen).map(|(table, &place)| &table.0[place as usize])
    }

    /// How many of its guesses `policy` allows.
    fn count(&self, policy: Policy) -> f64 {
        let mut counts = BTreeMap::from([(Traits::default(), 1.0)]);
        for Table(shelves) in &self.tables {
            let (mut own, before) = (BTreeMap::<Traits, f64>::new(), std::mem::take(&mut counts));
            shelves.iter().for_each(|shelf| {
                *own.entry(shelf.traits).or_default() += shelf.strings.count() as f64
            });
            for ((first, a), (next, b)) in
                before.iter().flat_map(|first| own.iter().map(move |next| (first, next)))
            {
                *counts.entry(first.and(*next)).or_default() += a * b;
            }
        }
        counts
            .into_iter()
            .filter(|&(traits, _)| is_allowed(policy, traits))
            .map(|(_, count)| count)
            .sum()
    }
}

fn is_allowed(policy: Policy, traits: Traits) -> bool {
    // A character has up to four bytes.
    policy.takes(traits) && usize::from(traits.characters) <= MAX_PASSWORD / 4
}

/// The products of one level.
#[derive(Default)]
struct Layer {
    /// Each one's first position, its pattern, and where its shelves begin in `chosen`.
    products: Vec<(u64, u32, u32)>,
    chosen: Vec<u32>,
    positions: std::ops::Range<u64>,
}

#[derive(Default)]
struct Layers {
    /// The end of each level that has been laid out, from the highest down.
    ends: Vec<u64>,
    kept: VecDeque<Arc<Layer>>,
}

/// The guesses of some patterns. Clones share them.
#[derive(Clone)]
pub struct Grammar {
    patterns: Arc<[Pattern]>,
    policy: Policy,
    fingerprint: Fingerprint,
    layers: Arc<Mutex<Layers>>,
    count: Arc<OnceLock<f64>>,
    parser: Arc<OnceLock<Parser>>,
}

impl Grammar {
    /// `fingerprint` must be another for other `patterns`.
    pub fn new(patterns: Arc<[Pattern]>, policy: Policy, fingerprint: Fingerprint) -> Self {
        let (fingerprint, mut plain) =
            (fingerprint.and(policy.to_string()), foldhash::HashMap::default());
        let mut joined = |table: &Table| {
            plain.entry(Arc::as_ptr(&table.0)).or_insert_with(|| table.without_classes()).clone()
        };
        let own = |pattern: &Pattern| Pattern {
            tables: pattern.tables.iter().map(&mut joined).collect(),
            ..*pattern
        };
        let patterns =
            if policy == Policy::default() { patterns.iter().map(own).collect() } else { patterns };
        Self {
            patterns,
            policy,
            fingerprint,
            layers: Arc::default(),
            count: Arc::default(),
            parser: Arc::default(),
        }
    }

    fn lay_out(&self, level: i32, first: u64) -> Layer {
        let mut layer = Layer { positions: first..first, ..Layer::default() };
        for (number, pattern) in (0..).zip(self.patterns.iter()) {
            pattern.choose(level - pattern.level, &mut Vec::new(), &mut |chosen| {
                let and = |(traits, count): (Traits, u64), shelf: &Shelf| {
                    (traits.and(shelf.traits), count.saturating_mul(shelf.strings.count() as u64))
                };
                let (traits, count) = pattern.shelves(chosen).fold((Traits::default(), 1), and);
                if is_allowed(self.policy, traits) {
                    layer.products.push((layer.positions.end, number, layer.chosen.len() as u32));
                    layer.chosen.extend(chosen);
                    layer.positions.end = layer.positions.end.saturating_add(count);
                }
            });
        }
        layer
    }

    /// The layer that holds `position`, and the place of the product that does.
    fn find(&self, position: u64) -> Option<(Arc<Layer>, usize)> {
        let (mut layers, mut levels) = (self.layers.lock(), None);
        loop {
            if let Some(layer) =
                layers.kept.iter().find(|layer| layer.positions.contains(&position))
            {
                return Some((
                    layer.clone(),
                    layer.products.partition_point(|product| product.0 <= position) - 1,
                ));
            }
            let (highest, lowest) = *levels.get_or_insert_with(|| {
                let reaches = self.patterns.iter().map(|pattern| (pattern.level, pattern.reach(0)));
                reaches.fold((i32::MIN / 2, i32::MAX / 2), |(high, low), (own, reach)| {
                    (high.max(own + reach.0), low.min(own + reach.1))
                })
            });
            let depth = layers.ends.partition_point(|&end| end <= position);
            let level = Some(highest - depth as i32).filter(|&level| level >= lowest)?;
            let layer =
                self.lay_out(level, depth.checked_sub(1).map_or(0, |last| layers.ends[last]));
            if depth == layers.ends.len() {
                layers.ends.push(layer.positions.end);
            }
            layers.kept.truncate(KEPT_LEVELS - 1);
            layers.kept.push_front(layer.into());
        }
    }

    /// Up to `most` guesses from `first` on.
    pub fn chunk(&self, first: u64, most: usize) -> Option<Chunk> {
        let (mut products, mut next, mut bytes) = (Vec::new(), first, 0);
        let end = first.saturating_add(most as u64);
        'filling: while let Some((layer, place)) = self.find(next) {
            for &(start, pattern, chosen) in &layer.products[place..] {
                let shelves =
                    self.patterns[pattern as usize].shelves(&layer.chosen[chosen as usize..]);
                let product =
                    Product::new(shelves.map(|shelf| &shelf.strings), next - start..end - start);
                (next, bytes) = (start + product.places.end, bytes + product.bytes());
                let is_whole = product.is_whole();
                products.push(product);
                if next == end || !is_whole || bytes >= MOST_BYTES || products.len() == MOST_BLOCKS
                {
                    break 'filling;
                }
            }
        }
        (next > first).then(|| {
            Chunk::of_blocks(
                first,
                products.par_iter().with_min_len(16).map(Product::block).collect(),
            )
        })
    }
}

impl Candidates for Grammar {
    fn size(&self) -> Size {
        Size::Exact(*self.count.get_or_init(|| {
            self.patterns
                .iter()
                .map(|pattern| pattern.count(self.policy))
                .sum::<f64>()
                .min(MOST_GUESSES)
        }))
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        Ok(Box::new(GrammarCursor(self.clone(), position)))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.fingerprint)
    }

    fn reason(&self, position: u64) -> Option<&'static str> {
        self.find(position)
            .map(|(layer, place)| self.patterns[layer.products[place].1 as usize].reason)
    }

    fn position_of(&self, guess: &[u8]) -> Option<u64> {
        let parser = self
            .policy
            .allows(guess)
            .then(|| self.parser.get_or_init(|| Parser::new(&self.patterns)))?;
        parser
            .position_of(&self.patterns, guess)
            .filter(|&position| position < MOST_GUESSES)
            .map(|position| position as u64)
    }
}

struct GrammarCursor(Grammar, u64);

impl Cursor for GrammarCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        Ok(self.0.chunk(self.1, most).inspect(|chunk| self.1 = chunk.positions.end))
    }

    fn skip(&mut self, count: u64) -> bool {
        self.1 += count;
        true
    }
}
