//! ZipCrypto on the CPU. Each step waits for two lookups, so several guesses alternate in scalar code.

use saltmine_core::kdf::zipcrypto::{HEADER_BYTES, Keys};
use saltmine_core::{Batch, Hit, Salt};
use saltmine_devices::{Result, Stop};
use saltmine_search::{Searcher, on_cpu};

const INTERLEAVE: usize = 8;

pub fn searcher() -> Box<dyn Searcher> {
    on_cpu(format!("scalar × {INTERLEAVE}"), |_| INTERLEAVE, search)
}

/// The check bytes of `salt`'s headers under each of `keyed`, as a filter's keys.
#[inline]
fn keys_of<const N: usize>(keyed: [Keys; N], salt: &Salt) -> [u64; N] {
    let mut checks = [0; N];
    for (number, header) in salt.setting.salt.as_chunks::<HEADER_BYTES>().0.iter().enumerate() {
        let (mut states, mut last) = (keyed, [0; N]);
        for &byte in header {
            last = std::array::from_fn(|i| states[i].decrypt(byte));
        }
        checks.iter_mut().zip(last).for_each(|(all, byte)| *all |= u64::from(byte) << (8 * number));
    }
    checks
}

fn search(batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
    let mut hits = Vec::new();
    let (mut keyed, mut next) = ([Keys::FIRST; INTERLEAVE], batch.range.start);
    // Tries the guesses from `next` up to `end`.
    let mut check = |keyed: &[Keys; INTERLEAVE], next: usize, end: usize| {
        if batch.paired {
            for (guess, &keys) in (next..end).zip(keyed) {
                let salt = batch.salts_of(guess).start;
                let [key] = keys_of([keys], batch.salts[salt]);
                hits.extend(batch.salts[salt].filter.passes(key).then_some(Hit { salt, guess }));
            }
        } else {
            for (place, salt) in batch.salts.iter().enumerate() {
                let keys = (next..end).zip(keys_of(*keyed, salt));
                let passing = keys.filter(|&(_, key)| salt.filter.passes(key));
                hits.extend(passing.map(|(guess, _)| Hit { salt: place, guess }));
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
