//! Tries words of one length together, from their letters.

use super::CpuSearcher;
use super::jobs::{Blocks, Looping};
use super::messages::{self, MOST_LANES};
use super::packer::Packer;
use crate::primitives::Shortcut;
use crate::search::{Batch, Hit, Letters, Ruled};
use saltmine_devices::{Result, Stop};

/// Fewer words are faster one by one.
const LEAST_CROWD: usize = 8;

pub struct Crowds<'a, H: Shortcut> {
    searcher: &'a CpuSearcher<H>,
    batch: &'a Batch<'a>,
    stop: &'a Stop,
    /// Takes the words that cannot go together.
    packer: Packer<'a, H>,
    blocks: Blocks<H>,
    longest_salt: usize,
    hits: Vec<Hit>,
}

impl<'a, H: Shortcut> Crowds<'a, H> {
    pub fn new(searcher: &'a CpuSearcher<H>, batch: &'a Batch<'a>, stop: &'a Stop) -> Self {
        let longest_salt =
            batch.salts.iter().map(|salt| salt.setting.salt.len()).max().unwrap_or(0);
        let (packer, blocks) = (Packer::new(searcher, batch, stop), Blocks::new());
        Self { searcher, batch, stop, packer, blocks, longest_salt, hits: Vec::new() }
    }

    pub fn try_ruled(mut self, ruled: &Ruled) -> Result<Vec<Hit>> {
        let (mut word, mut letters) = (Vec::new(), Vec::new());
        ruled.try_for_crowds(self.batch.range.clone(), self.room(), |crowd| {
            let original = (crowd.count() >= LEAST_CROWD).then(|| crowd.letters());
            for rule in crowd.rules() {
                let is_together = original.as_ref().is_some_and(|original| {
                    letters.clone_from(original);
                    ruled.rules.apply_together(rule, &mut letters) && self.fit(&letters)
                });
                if is_together {
                    self.try_together(&letters, crowd.count(), |lane| crowd.guess(lane, rule))?;
                } else {
                    crowd.try_for_each(rule, &mut word, |guess, word| {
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
                let crowd = first..stretch.end.min(first + room);
                guesses.try_for_each(crowd.clone(), |guess, word| {
                    let lane = guess - first;
                    letters.iter_mut().zip(word).for_each(|(place, &byte)| place[lane] = byte);
                    Ok(())
                })?;
                if crowd.len() >= LEAST_CROWD && self.fit(&letters) {
                    self.try_together(&letters, crowd.len(), |lane| first + lane)?;
                } else {
                    self.packer.add_all(crowd)?;
                }
            }
        }
        self.finish()
    }

    /// The most words in a crowd, which fill whole vectors.
    fn room(&self) -> usize {
        MOST_LANES / self.searcher.width * self.searcher.width
    }

    fn fit(&self, letters: &[Letters]) -> bool {
        let form = self.searcher.scheme.form;
        messages::fit::<H>(form, letters.len(), self.longest_salt, letters.as_flattened())
    }

    /// Tries the first `count` words, each of which `guess` numbers, with every salt.
    fn try_together(
        &mut self,
        letters: &[Letters],
        count: usize,
        guess: impl Fn(usize) -> usize,
    ) -> Result<()> {
        let (CpuSearcher { scheme, simd, width }, no_value) =
            (self.searcher, [H::Scalar::default()]);
        for (place, salt) in self.batch.salts.iter().enumerate() {
            self.stop.check()?;
            messages::of_letters::<H>(scheme.form, letters, &salt.setting.salt, &mut self.blocks.0);
            for first_lane in (0..count).step_by(*width) {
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
