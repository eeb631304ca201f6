//! Joins the halves of an LM hash into a password, and splits a password into them.

use super::api::Target;
use super::board::{Board, Find};
use crate::Recovery;
use foldhash::HashMap;
use rayon::prelude::*;
use saltmine_schemes::Hash;
use std::collections::BTreeSet;

const HALF: usize = 7;
const JOINED: &str = "given away by its LM hash";

/// A hash whose password is that of two `lm-half` hashes, in some case. All are named by their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Split {
    /// The NT or LM hash of all of it.
    pub whole: usize,
    /// The halves, where they are not empty.
    pub halves: [Option<usize>; 2],
}

/// The halves are recovered, and in no case give the whole.
pub struct Mismatch;

impl Split {
    pub(super) fn targets(self) -> impl Iterator<Item = usize> {
        self.halves.into_iter().flatten().chain([self.whole])
    }

    /// The recoveries that follow from those in `targets`.
    pub(super) fn consequences(
        self,
        hashes: &[Hash],
        targets: &[Target],
    ) -> Result<Vec<(usize, Recovery)>, Mismatch> {
        if let Some(whole) = targets[self.whole].recovery() {
            let half = |(place, half): (Option<usize>, &[u8])| {
                let place = place.filter(|&place| {
                    targets[place].recovery().is_none() && hashes[place].matches(half)
                })?;
                Some((place, Recovery { password: half.to_ascii_uppercase(), ..whole.clone() }))
            };
            return Ok(self
                .halves
                .into_iter()
                .zip(whole.password.chunks(HALF))
                .filter_map(half)
                .collect());
        }
        let halves = self.halves.iter().flatten().map(|&place| targets[place].recovery());
        let Some(halves) = halves.collect::<Option<Vec<&Recovery>>>() else {
            return Ok(Vec::new());
        };
        let upper: Vec<u8> = halves.iter().flat_map(|half| half.password.iter().copied()).collect();
        let whole = &hashes[self.whole];
        let password = cases(&upper).find(|password| whole.matches(password)).ok_or(Mismatch)?;
        let password = whole.scheme.passwords_in(&password).remove(0);
        let guesses = halves.iter().map(|half| half.guesses).max().unwrap_or(1);
        Ok(vec![(self.whole, Recovery { password, reason: JOINED.into(), guesses })])
    }
}

/// `upper` in every case, with small letters and then capitals near its start first. Bytes above
/// ASCII are taken as Latin-1.
fn cases(upper: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let is_capital = |byte: u8| char::from(byte).is_uppercase();
    let letters: Vec<usize> = (0..upper.len()).filter(|&at| is_capital(upper[at])).collect();
    (0..1u32 << letters.len()).map(move |capitals| {
        let mut password = upper.to_vec();
        for (bit, &at) in letters.iter().enumerate() {
            password[at] |= if capitals >> bit & 1 == 0 { 0x20 } else { 0 };
        }
        password
    })
}

/// Passes on to the board what follows from each recovery.
pub struct Joiner {
    /// Each split under each of its hashes, sorted.
    splits: Vec<(usize, Split)>,
    /// The track and group of those among them that are under attack.
    homes: HashMap<usize, (usize, usize)>,
    /// The recovered hashes that have yet to be looked at.
    pub waiting: Vec<usize>,
    mismatches: BTreeSet<Split>,
}

impl Joiner {
    pub fn new(splits: &[Split], board: &Board, targets: &[Target]) -> Self {
        let each =
            splits.iter().flat_map(|&split| split.targets().map(move |target| (target, split)));
        let splits = Vec::from_iter(BTreeSet::from_iter(each));
        let mut homes = HashMap::default();
        for (index, track) in board.lock().tracks.iter().enumerate().filter(|_| !splits.is_empty())
        {
            for &group in &track.groups {
                homes.extend(board.groups[group].targets().map(|target| (target, (index, group))));
            }
        }
        let known = splits
            .iter()
            .map(|(target, _)| *target)
            .filter(|&target| targets[target].recovery().is_some());
        Self { waiting: known.collect(), splits, homes, mismatches: BTreeSet::new() }
    }

    /// Returns whether anything followed.
    pub fn join(&mut self, board: &Board, hashes: &[Hash], targets: &[Target]) -> bool {
        let of_target = |target: usize| {
            let rest = &self.splits[self.splits.partition_point(|(other, _)| *other < target)..];
            rest.iter().take_while(move |(other, _)| *other == target).map(|(_, split)| *split)
        };
        let splits: BTreeSet<Split> = self.waiting.drain(..).flat_map(of_target).collect();
        let results: Vec<_> = splits
            .into_par_iter()
            .map(|split| (split, split.consequences(hashes, targets)))
            .collect();
        let mut follows = false;
        for (split, result) in results {
            let Ok(recoveries) = result else {
                self.mismatches.insert(split);
                continue;
            };
            for (target, recovery) in recoveries {
                let Some(&(track, group)) = self.homes.get(&target) else { continue };
                board.update(|state| state.solve(track, Find { group, target, recovery }));
                follows = true;
            }
        }
        follows
    }

    /// What to tell of the hashes whose halves gave no password.
    pub fn notice(&self, targets: &[Target]) -> Option<String> {
        let count = self
            .mismatches
            .iter()
            .filter(|split| targets[split.whole].recovery().is_none())
            .count();
        (count > 0).then(|| {
            format!(
                "{count} of the recovered LM hashes gave their NT hash in no case: each is of an \
                 older password, or of one outside ASCII; `saltmine export` has their halves"
            )
        })
    }
}
