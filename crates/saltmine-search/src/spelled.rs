//! Formulas that the host spells out after all.

use saltmine_core::{Batch, Formula, Guesses, Hit, Sorter};
use saltmine_devices::{Result, Stop};

/// How many guesses the host changes by rules at a time.
const RULED_AT_ONCE: usize = 1 << 20;

/// Gives `search` the batch in parts that have blocks of guesses, and no more hashes than any scheme takes.
pub fn search_spelled(
    batch: &Batch<'_>,
    stop: &Stop,
    search: impl Fn(&Batch<'_>) -> Result<Vec<Hit>>,
) -> Result<Vec<Hit>> {
    if batch.paired {
        return search(batch);
    }
    let most = Batch::MAX_HASHES / batch.salts.len().max(1);
    let (mut next, mut hits) = (batch.range.start, Vec::new());
    while next < batch.range.end {
        let mut part = next..batch.range.end.min(next + most);
        match batch.guesses.formula() {
            None => hits.extend(search(&Batch { range: part.clone(), ..*batch })?),
            Some(Formula::Mask(mask)) => {
                let mut guesses = Guesses::default();
                guesses.push(mask.block(part.clone()));
                let found =
                    search(&Batch { guesses: &guesses, range: 0..guesses.count(), ..*batch })?;
                hits.extend(found.into_iter().map(|hit| hit.after(next)));
                part.end = next + guesses.count();
            }
            Some(Formula::Rules(ruled)) => {
                part.end = part.end.min(next + RULED_AT_ONCE);
                let mut sorter = Sorter::default();
                ruled.try_for_each(part.clone(), |guess, word| {
                    sorter.push(guess, word);
                    stop.check()
                })?;
                hits.extend(search_sorted(sorter, batch, &search)?);
            }
        }
        next = part.end;
    }
    Ok(hits)
}

/// Tries the words of `sorter` on the salts of `batch`. A hit's guess is its word's number.
pub fn search_sorted(
    sorter: Sorter<usize>,
    batch: &Batch<'_>,
    search: impl Fn(&Batch<'_>) -> Result<Vec<Hit>>,
) -> Result<Vec<Hit>> {
    let (guesses, numbers) = &sorter.finish();
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    let found = search(&Batch { guesses, range: 0..numbers.len(), ..*batch })?;
    Ok(found.into_iter().map(|hit| Hit { guess: numbers[hit.guess], ..hit }).collect())
}
