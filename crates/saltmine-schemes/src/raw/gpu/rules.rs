//! Applies rules on a GPU. `rules.h` is the other side.

use super::programs::{self, GROUP};
use super::{GpuSearcher, Paced, Speller};
use crate::primitives::Shortcut;
use crate::search::{Batch, Hit, Ruled, Sorter, Upload};
use saltmine_devices::gpu::Argument;
use saltmine_devices::{Result, Stop};
use std::ops::Range;

/// The host spells fewer guesses in the time of a launch or two.
const LEAST_RULED: usize = 1 << 18;
/// With more salts the host keeps up, and one thread's loop over them would be too long.
const MOST_SALTS: usize = 256;
/// The most rules for one thread.
const LONGEST_SLICE: usize = 256;

/// The sound words that have guesses in `range`.
fn words_in<'a>(
    ruled: &'a Ruled,
    range: &Range<usize>,
) -> impl Iterator<Item = (usize, &'a [u8])> + use<'a> {
    let rules = ruled.rules.count();
    let words = (ruled.first + range.start) / rules..(ruled.first + range.end).div_ceil(rules);
    words.filter(|&word| ruled.is_sound[word]).map(|word| (word, ruled.words.get(word)))
}

impl<H: Shortcut> GpuSearcher<H> {
    /// `None` leaves the rules for the host to apply.
    pub(super) fn search_rules(
        &self,
        ruled: &Ruled,
        batch: &Batch<'_>,
        stop: &Stop,
    ) -> Result<Option<Vec<Hit>>> {
        // A kernel applies every rule to the first and the last word too.
        if !self.is_worth_spelling(batch, LEAST_RULED.max(ruled.rules.count()))
            || batch.salts.len() > MOST_SALTS
        {
            return Ok(None);
        }
        let words = || words_in(ruled, &batch.range);
        let is_long = |word: &[u8]| word.len() > Ruled::LONGEST_WORD;
        let guesses_of = |(word, _): (usize, &[u8])| ruled.guesses_of(word, &batch.range);
        let mut short = words().filter(|(_, word)| !is_long(word)).flat_map(guesses_of);
        let search = |kernel: &Paced, batch: &Batch<'_>| self.apply(kernel, ruled, batch, stop);
        let build = || {
            Paced::new(
                &self.gpu,
                &programs::rules(self.scheme, ruled.rules.interpreter()),
                "try_rules",
            )
        };
        let Some(planted) =
            short.by_ref().take(LEAST_RULED).find(|&guess| ruled.spell(guess, &mut Vec::new()))
        else {
            return Ok(None);
        };
        let mut hits =
            search(&*self.speller(Speller::Rules, build, (batch, planted), search)?, batch)?;
        for range in words().filter(|(_, word)| is_long(word)).map(guesses_of) {
            hits.extend(self.search_spelled(&Batch { range, ..*batch }, stop)?);
        }
        Ok(Some(hits))
    }

    /// Searches the guesses that come from short words.
    fn apply(
        &self,
        paced: &Paced,
        ruled: &Ruled,
        batch: &Batch<'_>,
        stop: &Stop,
    ) -> Result<Vec<Hit>> {
        let mut sorter = Sorter::default();
        for (number, word) in
            words_in(ruled, &batch.range).filter(|(_, word)| word.len() <= Ruled::LONGEST_WORD)
        {
            sorter.push(number, word);
        }
        let (guesses, numbers) = &sorter.finish();
        let (words, rules, salts) = (numbers.len(), ruled.rules.count(), batch.salts.len());
        let upload = Upload::new(&self.gpu, &Batch { guesses, range: 0..words, ..*batch })?;
        let code = self.gpu.buffer_of(&ruled.rules.code())?;
        let most = (words * rules / (16 * self.gpu.fill())).min(LONGEST_SLICE / salts).max(1);
        let slices = rules.div_ceil(most);
        let slice = rules.div_ceil(slices);
        let found = upload.collect(|found| {
            paced.split(&self.gpu, (words * slices, slice * salts), stop, |turn, threads| {
                let share = [threads.start, threads.end, words, rules, slice, salts];
                let share = share.map(|number| u32::try_from(number).expect("a batch's limit"));
                let arguments =
                    [upload.argument(), Argument::Buffer(&code), Argument::value(&share), found];
                turn.launch(&paced.kernel, threads.len(), GROUP, &arguments)
            })
        })?;
        let placed = |hit: Hit| {
            let combination = numbers[hit.guess >> 32] * rules + hit.guess as u32 as usize;
            let guess =
                combination.checked_sub(ruled.first).filter(|guess| batch.range.contains(guess))?;
            Some(Hit { guess, ..hit })
        };
        Ok(found.into_iter().filter_map(placed).collect())
    }
}
