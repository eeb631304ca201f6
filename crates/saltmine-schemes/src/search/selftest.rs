//! A thorough check of one searcher: planted passwords at every length, lane and batch edge.

use super::{Batch, Block, Column, Guesses, Hit, Salt, Searcher, key_of, plant};
use crate::{Scheme, Setting};
use saltmine_devices::{Error, Result, Stop};
use std::sync::Arc;

/// Slower schemes get fewer passwords, so that no check takes more than seconds.
const SLOW_SECONDS: f64 = 2e-3;

/// Runs every check, and returns how many planted passwords were found.
pub fn check(scheme: &dyn Scheme, searcher: &dyn Searcher) -> Result<usize> {
    let check = Check { scheme, searcher };
    Ok(check.every_length()? + check.lane_edges()? + check.salts_by_guesses()? + check.pairs()?)
}

struct Check<'a> {
    scheme: &'a dyn Scheme,
    searcher: &'a dyn Searcher,
}

impl Check<'_> {
    fn setting(&self, seed: usize) -> Setting {
        plant::cheap_setting(self.scheme, seed as u64)
    }

    fn is_slow(&self) -> bool {
        self.scheme.cost(&self.setting(0)).seconds > SLOW_SECONDS
    }

    fn every_length(&self) -> Result<usize> {
        let lengths: Vec<usize> = (0..=128).chain([256, 511, crate::MAX_PASSWORD]).collect();
        let search = |batch: &Batch<'_>| self.searcher.search(batch, &Stop::default());
        plant::prove(self.scheme, self.setting(0), &lengths, search)?;
        Ok(lengths.len())
    }

    /// One salt, and a mask-like block that begins and ends part-way through its tails.
    fn lane_edges(&self) -> Result<usize> {
        let width = self.searcher.width(&self.setting(0));
        let count = 2 * width + 3;
        let digits = |count: usize, width: usize| {
            let mut column = Column::new(width);
            for number in 0..count {
                column.push(
                    &[0, 6, 12, 18].map(|shift| b'0' + (number >> shift & 63) as u8)[..width],
                );
            }
            column
        };
        let mut guesses = Guesses::default();
        let (heads, tails) = (digits(count / 100 + 2, 4), Arc::new(digits(100, 2)));
        guesses.push(Block { heads, tails, range: 37..42 + count });
        let near = |edge: usize| [edge.saturating_sub(1), edge, edge + 1];
        let edges = (0..width.ilog2() + 1).map(|power| 1 << power).chain([width, 2 * width, count]);
        let planted = edges.flat_map(near).filter(|&lane| lane < count).map(|lane| (0, 3 + lane));
        self.expect(
            1,
            Batch { salts: &[], guesses: &guesses, range: 3..3 + count, paired: false },
            planted,
        )
    }

    /// Many salts, each with its password at another place among few guesses of mixed lengths.
    fn salts_by_guesses(&self) -> Result<usize> {
        let guesses = Guesses::of_words(&["a", "bc", "de", "fghijkl", "mnopqrs", "tuvwxyz012345"]);
        let salts = if self.is_slow() { 7 } else { 67 };
        let batch = Batch { salts: &[], guesses: &guesses, range: 0..6, paired: false };
        self.expect(salts, batch, (0..salts).map(|salt| (salt, salt % 6)))
    }

    fn pairs(&self) -> Result<usize> {
        let words: Vec<String> = (0..35).map(|i: usize| (i * i).to_string()).collect();
        let batch =
            Batch { salts: &[], guesses: &Guesses::of_words(&words), range: 2..35, paired: true };
        self.expect(33, batch, (0..33).filter(|salt| salt % 3 != 1).map(|salt| (salt, salt + 2)))
    }

    /// Gives `batch` that many salts, with the `planted` (salt, guess) pairs as their targets.
    fn expect(
        &self,
        salts: usize,
        batch: Batch<'_>,
        planted: impl Iterator<Item = (usize, usize)>,
    ) -> Result<usize> {
        let mut planted: Vec<Hit> = planted.map(|(salt, guess)| Hit { salt, guess }).collect();
        planted.sort_unstable();
        planted.dedup();
        let salt = |salt: usize| {
            let setting = self.setting(salt);
            let key =
                |hit: &Hit| key_of(&self.scheme.reference(&batch.guesses.get(hit.guess), &setting));
            Salt::new(setting.clone(), planted.iter().filter(|hit| hit.salt == salt).map(key))
        };
        let salts: Vec<Salt> = (0..salts).map(salt).collect();
        let salts: Vec<&Salt> = salts.iter().collect();
        let mut hits = self.searcher.search(&Batch { salts: &salts, ..batch }, &Stop::default())?;
        hits.sort_unstable();
        if hits == planted {
            return Ok(hits.len());
        }
        let found = planted.iter().filter(|hit| hits.contains(hit)).count();
        Err(Error::WrongResult(format!(
            "{} found {found} of {} planted passwords, and {} that were not planted",
            self.scheme.about().name,
            planted.len(),
            hits.len() - found
        )))
    }
}
