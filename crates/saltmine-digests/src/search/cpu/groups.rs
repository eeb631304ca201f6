//! Tries words of one length together, from their letters.

use super::Hasher;
use super::jobs::{Blocks, Looping};
use super::letters::gather;
use super::messages::{self, MOST_LANES};
use super::packer::Packer;
use crate::functions::Shortcut;
use saltmine_core::{Batch, Hit, Letters, Ruled};
use saltmine_devices::{Result, Stop};

/// Fewer words are faster one by one.
const LEAST_GROUP: usize = 8;

pub struct Groups<'a, H: Shortcut> {
    hasher: &'a Hasher<H>,
    batch: &'a Batch<'a>,
    stop: &'a Stop,
    /// Takes the words that cannot go together.
    packer: Packer<'a, H>,
    blocks: Blocks<H>,
    longest_salt: usize,
    hits: Vec<Hit>,
}

impl<'a, H: Shortcut> Groups<'a, H> {
    pub fn new(hasher: &'a Hasher<H>, batch: &'a Batch<'a>, stop: &'a Stop) -> Self {
        let longest_salt =
            batch.salts.iter().map(|salt| salt.setting.salt.len()).max().unwrap_or(0);
        let (packer, blocks) = (Packer::new(hasher, batch, stop), Blocks::new());
        Self { hasher, batch, stop, packer, blocks, longest_salt, hits: Vec::new() }
    }

    pub fn try_ruled(mut self, ruled: &Ruled) -> Result<Vec<Hit>> {
        let (mut word, mut letters) = (Vec::new(), Vec::new());
        ruled.try_for_groups(self.batch.range.clone(), self.room(), |group| {
            let original = (group.count() >= LEAST_GROUP).then(|| group.letters());
            for rule in group.rules() {
                let is_together = original.as_ref().is_some_and(|original| {
                    letters.clone_from(original);
                    ruled.rules.apply_together(rule, &mut letters) && self.fit(&letters)
                });
                if is_together {
                    self.try_together(&letters, group.count(), |lane| group.guess(lane, rule))?;
                } else {
                    group.try_for_each(rule, &mut word, |guess, word| {
                        self.packer.add(guess, word)
                    })?;
                }
            }
            Ok(())
        })?;
        self.finish()
    }

    pub fn try_spelled(mut self) -> Result<Vec<Hit>> {
        let (guesses, room) = (self.batch.guesses, self.room());
        for (stretch, length) in guesses.lengths(self.batch.range.clone()) {
            let mut letters: Vec<Letters> = vec![[0; MOST_LANES]; length];
            for first in stretch.clone().step_by(room) {
                let group = first..stretch.end.min(first + room);
                gather(&mut letters, guesses, group.clone());
                if group.len() >= LEAST_GROUP && self.fit(&letters) {
                    self.try_together(&letters, group.len(), |lane| first + lane)?;
                } else {
                    self.packer.add_all(group)?;
                }
            }
        }
        self.finish()
    }

    /// The most words in a group, which fill whole vectors.
    fn room(&self) -> usize {
        MOST_LANES / self.hasher.width * self.hasher.width
    }

    fn fit(&self, letters: &[Letters]) -> bool {
        let form = self.hasher.form;
        messages::fit::<H>(form, letters.len(), self.longest_salt, letters.as_flattened())
    }

    /// Tries the first `count` words, each of which `guess` numbers, with every salt.
    fn try_together(
        &mut self,
        letters: &[Letters],
        count: usize,
        guess: impl Fn(usize) -> usize,
    ) -> Result<()> {
        let (&Hasher { form, simd, width, .. }, no_value) = (self.hasher, [H::Scalar::default()]);
        for (place, salt) in self.batch.salts.iter().enumerate() {
            self.stop.check()?;
            messages::of_letters::<H>(form, letters, &salt.setting.salt, &mut self.blocks.0);
            for first_lane in (0..count).step_by(width) {
                let (blocks, rows) = (&self.blocks, no_value.chunks_exact(1));
                let found = simd.run(Looping {
                    blocks,
                    first_lane,
                    varying: 0,
                    rows,
                    salt,
                    is_probed: false,
                });
                let lanes = found.into_iter().map(|(lane, _)| first_lane + lane);
                let hit = |lane: usize| Hit { salt: place, guess: guess(lane) };
                self.hits.extend(lanes.filter(|&lane| lane < count).map(hit));
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Vec<Hit>> {
        Ok([self.hits, self.packer.finish()?].concat())
    }
}
