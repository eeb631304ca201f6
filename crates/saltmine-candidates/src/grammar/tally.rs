//! Sums weights by string, in an order that is the same on every machine.

use super::Table;
use foldhash::HashMap;
use saltmine_core::Words;
use std::collections::hash_map::Entry;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Default)]
pub struct Tally {
    /// By a digest, which spares a copy of each string. Two that shared one would only be one guess.
    places: HashMap<u64, u32>,
    strings: Words,
    weights: Vec<f64>,
    total: f64,
}

impl Tally {
    pub fn add(&mut self, string: impl AsRef<[u8]>, weight: f64) {
        self.total += weight;
        match self.places.entry(xxh3_64(string.as_ref())) {
            Entry::Occupied(place) => self.weights[*place.get() as usize] += weight,
            Entry::Vacant(place) => {
                place.insert(self.weights.len() as u32);
                self.strings.push(string.as_ref());
                self.weights.push(weight);
            }
        }
    }

    /// Adds all of an `other`, with so much `weight` in all.
    pub fn mix(&mut self, other: &Self, weight: f64) {
        other.iter().for_each(|(string, own)| self.add(string, own * weight / other.total));
    }

    pub fn weight(&self, string: &[u8]) -> f64 {
        self.places.get(&xxh3_64(string)).map_or(0.0, |&place| self.weights[place as usize])
    }

    pub fn total(&self) -> f64 {
        self.total
    }

    /// In the order in which they were first added.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], f64)> {
        self.strings.iter().zip(self.weights.iter().copied()).filter(|(_, weight)| *weight > 0.0)
    }

    /// Its strings by their shares.
    pub fn table(&self) -> Table {
        Table::new(self.iter().map(|(string, weight)| (string, weight / self.total)))
    }

    /// The same with fewer levels for its rare strings, so that their products are large.
    pub fn coarse_table(&self) -> Table {
        Table::of_levels(self.iter().map(|(string, weight)| {
            let level = super::level(weight / self.total);
            (
                string,
                match level {
                    -14.. => level,
                    -22.. => level & !1,
                    _ => (level & !3) + 1,
                },
            )
        }))
    }
}

impl<S: AsRef<[u8]>> FromIterator<(S, f64)> for Tally {
    fn from_iter<I: IntoIterator<Item = (S, f64)>>(strings: I) -> Self {
        let mut tally = Self::default();
        strings.into_iter().for_each(|(string, weight)| tally.add(string, weight));
        tally
    }
}
