//! How deep the test went, in terms that need no knowledge of hashes.

use super::Report;
use crate::{attacker, output};
use saltmine_engine::audit::Status;
use serde::Serialize;
use std::collections::BTreeMap;

pub const LIST: &str = "the UK NCSC's list of the 100,000 most common passwords";
/// The share of that list among so many of the first guesses, as `docs/performance.md` has it.
const SHARES: [(f64, f64); 6] =
    [(0.0, 0.0), (1e3, 0.0094), (1e4, 0.089), (1e5, 0.505), (1e6, 0.848), (1e7, 0.938)];

/// The accounts of one scheme.
#[derive(Default, Serialize)]
pub struct Depth {
    pub scheme: &'static str,
    pub weak: usize,
    pub held: usize,
    pub untested: usize,
    /// The fewest that an account held against.
    pub guesses: Option<u64>,
    /// The share of the public list that so many open.
    pub list_share: Option<f64>,
    /// What they take one H100, at the lowest cost among those accounts.
    pub h100_seconds: Option<f64>,
}

/// The shares rise ever more slowly, so a straight line between two errs low.
fn list_share(guesses: u64) -> f64 {
    let guesses = (guesses as f64).min(SHARES[SHARES.len() - 1].0);
    let after = SHARES.partition_point(|(own, _)| *own < guesses).max(1);
    let [(start, low), (end, high)] = [SHARES[after - 1], SHARES[after]];
    low + (high - low) * (guesses - start) / (end - start)
}

impl Depth {
    /// One for each scheme, that with the most accounts first.
    pub fn all(report: &Report<'_>) -> Vec<Self> {
        let mut all = BTreeMap::new();
        for verdict in report.verdicts {
            let Some(hash) = verdict.target.map(|target| &report.accounts.hashes[target]) else {
                continue;
            };
            let (scheme, kdf) = (hash.scheme.name, hash.setting.kdf);
            let (depth, cheapest) =
                all.entry(scheme).or_insert_with(|| (Self { scheme, ..Self::default() }, None));
            match verdict.status {
                Status::Weak => depth.weak += 1,
                Status::Held => {
                    (depth.held, depth.guesses) = (
                        depth.held + 1,
                        Some(depth.guesses.unwrap_or(u64::MAX).min(verdict.guesses)),
                    );
                    *cheapest = cheapest
                        .filter(|own: &saltmine_formats::Kdf| {
                            *own == kdf || own.cost().seconds < kdf.cost().seconds
                        })
                        .or(Some(kdf));
                }
                _ => depth.untested += 1,
            }
        }
        let mut all = Vec::from_iter(all.into_values().map(|(depth, cheapest)| {
            Self {
                list_share: depth.guesses.map(list_share),
                h100_seconds: depth
                    .guesses
                    .zip(cheapest.and_then(attacker::rate))
                    .map(|(guesses, rate)| guesses as f64 / rate),
                ..depth
            }
        }));
        all.sort_by_key(|depth| std::cmp::Reverse(depth.accounts()));
        all
    }

    pub fn accounts(&self) -> usize {
        self.weak + self.held + self.untested
    }

    /// Such as `about 50%`.
    pub fn share(&self) -> String {
        match self.list_share.map(|share| 100.0 * share) {
            None => String::new(),
            Some(..1.0) => "under 1%".into(),
            Some(share) => format!("about {}%", share.floor()),
        }
    }

    pub fn time(&self) -> String {
        self.h100_seconds.map(output::span).unwrap_or_default()
    }

    /// A sentence on the shallowest of `all`, if any account held.
    pub fn sentence(all: &[Self]) -> Option<String> {
        let (guesses, least) = all
            .iter()
            .filter_map(|depth| Some((depth.guesses?, depth)))
            .min_by_key(|(guesses, _)| *guesses)?;
        let time = least.h100_seconds.map(|_| {
            format!(
                ", and take an attacker with one H100 {} against {}",
                least.time(),
                least.scheme
            )
        });
        Some(format!(
            "Each account that held met at least {}. So many open {} of {LIST}{}.",
            output::count(guesses as usize, "guess", "guesses"),
            least.share(),
            time.unwrap_or_default()
        ))
    }
}
