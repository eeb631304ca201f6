//! Guesses that are text outside ASCII, which some schemes hash in more than one way.

use crate::{Searcher, Wrapped, plant, search_sorted};
use saltmine_core::{Batch, Column, Formula, Guesses, Hit, Salt, Sorter, as_unicode};
use saltmine_devices::{Result, Stop};
use std::ops::Range;

/// Bounds the memory of the respelled guesses.
const RESPELLED_AT_ONCE: usize = 1 << 16;
/// What a rule is tried on, to see whether it adds characters outside ASCII.
const PLAIN_WORD: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789";

/// The stretches of `batch` that may hold such guesses. Most batches have none, and are not spelled.
fn stretches(batch: &Batch<'_>) -> Vec<Range<usize>> {
    let all = batch.range.clone();
    match batch.guesses.formula() {
        None => {
            let runs = batch.guesses.runs(all);
            let runs =
                runs.filter(|run| !run.block.heads.is_ascii() || !run.block.tails.is_ascii());
            runs.map(|run| run.guesses).collect()
        }
        // A set of single bytes, such as `?b`, is meant as bytes.
        Some(Formula::Mask(mask)) => {
            let has_characters = |place: &Column| place.width() > 1 && !place.is_ascii();
            Vec::from_iter(mask.places.iter().any(has_characters).then_some(all))
        }
        Some(Formula::Rules(ruled)) => {
            let (rules, mut word) = (ruled.rules.count(), Vec::new());
            let adds_characters = (0..rules).any(|rule| {
                PLAIN_WORD.clone_into(&mut word);
                ruled.rules.apply(rule, &mut word) && as_unicode(&word).is_some()
            });
            let words =
                ruled.words_in(&all).filter(|(_, word)| adds_characters || !word.is_ascii());
            words.map(|(word, _)| ruled.guesses_of(word, &all)).collect()
        }
    }
}

/// Passes each such guess of `batch` to `visit`, with its number.
pub fn for_each_unicode(
    batch: &Batch<'_>,
    stop: &Stop,
    mut visit: impl FnMut(usize, &str) -> Result<()>,
) -> Result<()> {
    let mut each = |guess: usize, word: &[u8]| match as_unicode(word) {
        Some(text) => stop.check().and_then(|()| visit(guess, text)),
        None => Ok(()),
    };
    stretches(batch).into_iter().try_for_each(|range| batch.guesses.try_for_each(range, &mut each))
}

/// `inner`, whose kernels take each byte for a character. The host hashes each such guess by the
/// reference, and every guess on a salt that `is_for_host`.
pub fn with_characters_on_host(
    inner: Box<dyn Searcher>,
    is_for_host: impl Fn(&Salt) -> bool + Send + Sync + 'static,
) -> Box<dyn Searcher> {
    Box::new(Wrapped::new(inner, move |inner, batch, stop| {
        let mut hits = inner.search(batch, stop)?;
        hits.retain(|hit| plant::passes(batch.salts[hit.salt], &batch.guesses.get(hit.guess)));
        let mut try_on = |guess: usize, word: &[u8], is_wanted: &dyn Fn(&Salt) -> bool| {
            let is_hit = |salt: &Salt| is_wanted(salt) && plant::passes(salt, word);
            let salts = batch.salts_of(guess).filter(|&place| is_hit(batch.salts[place]));
            hits.extend(salts.map(|salt| Hit { salt, guess }));
            stop.check()
        };
        for_each_unicode(batch, stop, |guess, text| try_on(guess, text.as_bytes(), &|_| true))?;
        if batch.salts.iter().any(|salt| is_for_host(salt)) {
            let all = batch.range.clone();
            batch.guesses.try_for_each(all, |guess, word| try_on(guess, word, &is_for_host))?;
        }
        hits.sort_unstable();
        hits.dedup();
        Ok(hits)
    }))
}

/// `inner`, which also tries what `respell` makes of each such guess.
pub fn with_respellings(
    inner: Box<dyn Searcher>,
    respell: fn(&str) -> Vec<Vec<u8>>,
) -> Box<dyn Searcher> {
    Box::new(Wrapped::new(inner, move |inner, batch, stop| {
        let (mut hits, mut waiting) = (inner.search(batch, stop)?, Vec::new());
        let plain_hits = hits.len();
        for_each_unicode(batch, stop, |guess, text| {
            let words =
                respell(text).into_iter().filter(|word| word.len() <= saltmine_core::MAX_PASSWORD);
            waiting.extend(words.map(|word| (guess, word)));
            if waiting.len() >= RESPELLED_AT_ONCE {
                hits.extend(search_in_place_of(inner, batch, &std::mem::take(&mut waiting), stop)?);
            }
            Ok(())
        })?;
        hits.extend(search_in_place_of(inner, batch, &waiting, stop)?);
        if hits.len() > plain_hits {
            hits.sort_unstable();
            hits.dedup();
        }
        Ok(hits)
    }))
}

/// Tries each of `words` on the salts that the guess with its number meets in `batch`.
fn search_in_place_of(
    searcher: &dyn Searcher,
    batch: &Batch<'_>,
    words: &[(usize, Vec<u8>)],
    stop: &Stop,
) -> Result<Vec<Hit>> {
    if !batch.paired || words.is_empty() {
        let mut sorter = Sorter::default();
        words.iter().for_each(|(guess, word)| sorter.push(*guess, word));
        return search_sorted(sorter, batch, |part| searcher.search(part, stop));
    }
    let pair = |&(guess, _): &(usize, Vec<u8>)| Hit { salt: guess - batch.range.start, guess };
    let salts = &Vec::from_iter(words.iter().map(|word| batch.salts[pair(word).salt]));
    let guesses = &Guesses::of_words(&Vec::from_iter(words.iter().map(|(_, word)| word)));
    let part = Batch { salts, guesses, range: 0..words.len(), paired: true };
    Ok(searcher.search(&part, stop)?.into_iter().map(|hit| pair(&words[hit.guess])).collect())
}
