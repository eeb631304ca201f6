//! Tries any guesses, one to a lane.

use super::Hasher;
use super::jobs::Blocks;
use super::messages::Messages;
use crate::functions::{Shortcut, plain};
use saltmine_core::{Batch, Hit};
use saltmine_devices::{Result, Stop};
use saltmine_search::plant;
use std::ops::Range;

pub struct Packer<'a, H: Shortcut> {
    hasher: &'a Hasher<H>,
    batch: &'a Batch<'a>,
    stop: &'a Stop,
    messages: Messages<H>,
    blocks: Blocks<H>,
    /// What each lane holds so far.
    places: Vec<Hit>,
    hits: Vec<Hit>,
}

impl<'a, H: Shortcut> Packer<'a, H> {
    pub fn new(hasher: &'a Hasher<H>, batch: &'a Batch<'a>, stop: &'a Stop) -> Self {
        let (messages, blocks) = (Messages::new(hasher.form), Blocks::new());
        Self { hasher, batch, stop, messages, blocks, places: Vec::new(), hits: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, guess: usize, word: &[u8]) -> Result<()> {
        for place in self.batch.salts_of(guess) {
            let (salt, hit) = (self.batch.salts[place], Hit { salt: place, guess });
            if self.messages.set(self.places.len(), word, &salt.setting.salt) {
                self.places.push(hit);
            } else {
                self.hits.extend(plant::passes(salt, word).then_some(hit));
                self.stop.check()?;
            }
            if self.places.len() == self.hasher.width {
                self.compute()?;
            }
        }
        Ok(())
    }

    pub fn add_all(&mut self, guesses: Range<usize>) -> Result<()> {
        self.batch.guesses.try_for_each(guesses, |guess, word| self.add(guess, word))
    }

    fn compute(&mut self) -> Result<()> {
        self.messages.transpose(self.places.len(), &mut self.blocks.0);
        let [first, second] = self.hasher.simd.run(&self.blocks);
        for (lane, place) in self.places.drain(..).enumerate() {
            let (salt, key) =
                (self.batch.salts[place.salt], plain::key::<H>(first[lane], second[lane]));
            // `Filter::passes` is too long to be inlined.
            if salt.filter.bitmap().passes(key as u32) && salt.filter.passes(key) {
                self.hits.push(place);
            }
        }
        self.stop.check()
    }

    pub fn finish(mut self) -> Result<Vec<Hit>> {
        self.compute().map(|()| self.hits)
    }
}
