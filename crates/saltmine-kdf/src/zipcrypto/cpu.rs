//! ZipCrypto on the CPU. Each step waits for two lookups, so several guesses alternate in scalar code.

use saltmine_core::kdf::zipcrypto::{HEADER_BYTES, Keys, ZipCrypto};
use saltmine_core::{Batch, Hit, Salt, Setting, key_of};
use saltmine_devices::{Result, Stop};
use saltmine_search::{Searcher, on_cpu};

const INTERLEAVE: usize = 8;

pub fn searcher() -> Box<dyn Searcher> {
    on_cpu(format!("scalar × {INTERLEAVE}"), |_| INTERLEAVE, search)
}

/// Those of `keyed` that are hits on `salt`, by their places.
#[inline]
fn passing<const N: usize>(keyed: [Keys; N], salt: &Salt) -> impl Iterator<Item = usize> {
    let (mut states, mut checks, Setting { kdf, salt: bytes, .. }) = (keyed, [0; N], &salt.setting);
    for &byte in &bytes[..HEADER_BYTES] {
        checks = std::array::from_fn(|i| states[i].decrypt(byte));
    }
    let (targets, work) = (salt.filter.keys(), ZipCrypto::of(*kdf));
    let may_pass =
        move |i: usize| targets.len() > 2 || targets.iter().any(|&key| key as u8 == checks[i]);
    (0..N)
        .filter(move |&i| may_pass(i) && salt.filter.passes(key_of(&work.digest(keyed[i], bytes))))
}

fn search(batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
    let mut hits = Vec::new();
    let (mut keyed, mut next) = ([Keys::FIRST; INTERLEAVE], batch.range.start);
    // Tries the guesses from `next` up to `end`.
    let mut check = |keyed: &[Keys; INTERLEAVE], next: usize, end: usize| {
        if batch.paired {
            for (guess, &keys) in (next..end).zip(keyed) {
                let salt = batch.salts_of(guess).start;
                hits.extend(passing([keys], batch.salts[salt]).map(|_| Hit { salt, guess }));
            }
        } else {
            for (place, salt) in batch.salts.iter().enumerate() {
                let guesses = passing(*keyed, salt).map(|i| next + i).filter(|&guess| guess < end);
                hits.extend(guesses.map(|guess| Hit { salt: place, guess }));
            }
        }
        stop.check()
    };
    for run in batch.guesses.runs(batch.range.clone()) {
        for (first_guess, head, tails) in run.heads() {
            let after_head = Keys::FIRST.after(head);
            for (guess, tail) in (first_guess..).zip(tails) {
                keyed[guess - next] = after_head.after(run.block.tails.row(tail));
                if guess + 1 - next == INTERLEAVE {
                    check(&keyed, std::mem::replace(&mut next, guess + 1), guess + 1)?;
                }
            }
        }
    }
    check(&keyed, next, batch.range.end)?;
    Ok(hits)
}
