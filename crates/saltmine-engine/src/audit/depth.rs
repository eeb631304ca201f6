//! How many guesses make a verdict, and how long the rest of them would take.

use crate::{Outcome, Target};
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use saltmine_candidates::Shard;
use saltmine_formats::Hash;
use std::hash::BuildHasher;

/// An account has held only once it has withstood so many guesses, or all that were asked for.
pub const LEAST_GUESSES: u64 = 1000;
/// Guesses from names, words and seasons come between those of the main order.
const WITH_OTHER_GUESSES: f64 = 2.0;

pub struct Depth {
    /// The guesses that a hash must withstand. A shard counts its own.
    pub needed: u64,
    /// What to say of one that has not.
    pub shortfall: String,
}

impl Depth {
    /// `targets` are the places of the hashes that verdicts rest on.
    pub fn new(hashes: &[Hash], outcome: &Outcome, targets: impl Iterator<Item = usize>) -> Self {
        let whole = outcome.asked.unwrap_or(u64::MAX).min(LEAST_GUESSES);
        let needed = outcome.shard.unwrap_or(Shard::WHOLE).count_before(whole).max(1);
        let cost = |hash: &Hash| hash.cost().seconds;
        let speedup = |&(example, rate): &(usize, f64)| {
            (hashes[example].scheme.name, rate * cost(&hashes[example]))
        };
        let speedups: HashMap<&str, f64> = outcome.rates.iter().map(speedup).collect();
        let (mut settings, mut seconds, mut has_deep_ones) = (HashSet::default(), 0.0, false);
        // Hashes that share a setting are computed together.
        let state = FixedState::default();
        for target in targets {
            let (Target::Withstood(made), hash) = (&outcome.targets[target], &hashes[target])
            else {
                continue;
            };
            let name = hash.scheme.name;
            has_deep_ones |= *made >= needed;
            if *made < needed && settings.insert(state.hash_one((name, &hash.setting))) {
                seconds += (needed - made) as f64 * cost(hash) / speedups.get(name).unwrap_or(&1.0);
            }
        }
        // Cheaper hashes keep half of the time.
        let time = rounded_up(seconds * WITH_OTHER_GUESSES * if has_deep_ones { 2.0 } else { 1.0 });
        let first = match whole {
            LEAST_GUESSES => "the first 1,000 guesses".into(),
            _ => format!("the {whole} guesses that were asked for"),
        };
        Self {
            needed,
            shortfall: format!("it has not met {first}; that needs about --time {time} more"),
        }
    }
}

/// Such as `3m`, as `--time` takes it.
fn rounded_up(seconds: f64) -> String {
    let units = [("d", 86400.0), ("h", 3600.0), ("m", 60.0)];
    let (unit, size) =
        units.into_iter().find(|(_, size)| seconds >= 2.0 * size).unwrap_or(("s", 1.0));
    // Starting takes a moment too.
    format!("{}{unit}", (seconds / size).ceil().max(2.0))
}
