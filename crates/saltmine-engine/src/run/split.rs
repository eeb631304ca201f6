//! Joins the parts of an LM or bigcrypt hash into a password, and splits a password into them.

use super::api::Target;
use crate::Recovery;
use rayon::prelude::*;
use saltmine_schemes::Hash;
use std::collections::BTreeSet;
use std::sync::Arc;

const BY_LM: &str = "given away by its LM hash";
const BY_PARTS: &str = "recovered 8 characters at a time";

/// A hash whose password is those of some others in turn: of `descrypt` hashes, or in some case of two
/// `lm-half` hashes. All are named by their places.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Split {
    /// The NT, LM or bigcrypt hash of all of it.
    pub whole: usize,
    /// The parts, where they are not empty.
    pub parts: Arc<[Option<usize>]>,
}

/// The parts are recovered, and in no case give the whole.
pub struct Mismatch;

impl Split {
    /// Whether its parts are the halves of an LM hash.
    pub fn is_lm(&self, hashes: &[Hash]) -> bool {
        hashes[self.whole].scheme.about().name != "bigcrypt"
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().flatten().copied().chain([self.whole])
    }

    /// The recoveries that follow from those in `targets`.
    pub(super) fn consequences(
        &self,
        hashes: &[Hash],
        targets: &[Target],
    ) -> Result<Vec<(usize, Recovery)>, Mismatch> {
        let is_lm = self.is_lm(hashes);
        let stored =
            |place: usize, password: &[u8]| hashes[place].scheme.passwords_in(password).remove(0);
        if let Some(whole) = targets[self.whole].recovery() {
            let part = |(place, part): (&Option<usize>, &[u8])| {
                let place = place.filter(|&place| {
                    targets[place].recovery().is_none() && hashes[place].matches(part)
                })?;
                Some((place, Recovery { password: stored(place, part), ..whole.clone() }))
            };
            let parts = whole.password.chunks(if is_lm { 7 } else { 8 });
            return Ok(self.parts.iter().zip(parts).filter_map(part).collect());
        }
        let parts = self.parts.iter().flatten().map(|&place| targets[place].recovery());
        let Some(parts) = parts.collect::<Option<Vec<&Recovery>>>() else {
            return Ok(Vec::new());
        };
        let joined: Vec<u8> = parts.iter().flat_map(|part| part.password.iter().copied()).collect();
        let is_right = |password: &Vec<u8>| hashes[self.whole].matches(password);
        let (password, reason) = match is_lm {
            true => (cases(&joined).find(is_right), BY_LM.into()),
            false => (Some(joined).filter(is_right), BY_PARTS.into()),
        };
        let password = stored(self.whole, &password.ok_or(Mismatch)?);
        let guesses = parts.iter().map(|part| part.guesses).max().unwrap_or(1);
        Ok(vec![(self.whole, Recovery { password, reason, guesses })])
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

/// Works out what follows from each recovery.
pub struct Joiner {
    /// Each split under each of its hashes, sorted.
    splits: Vec<(usize, Split)>,
    /// The recovered hashes that have yet to be looked at.
    pub waiting: Vec<usize>,
    mismatches: BTreeSet<Split>,
}

impl Joiner {
    pub fn new(splits: &[Split], targets: &[Target]) -> Self {
        let each =
            splits.iter().flat_map(|split| split.targets().map(|target| (target, split.clone())));
        let splits = Vec::from_iter(BTreeSet::from_iter(each));
        let known = splits
            .iter()
            .map(|(target, _)| *target)
            .filter(|&target| targets[target].recovery().is_some());
        Self { waiting: known.collect(), splits, mismatches: BTreeSet::new() }
    }

    /// The recoveries that follow from those that were waiting.
    pub fn join(&mut self, hashes: &[Hash], targets: &[Target]) -> Vec<(usize, Recovery)> {
        let of_target = |target: usize| {
            let rest = &self.splits[self.splits.partition_point(|(other, _)| *other < target)..];
            rest.iter().take_while(move |(other, _)| *other == target).map(|(_, split)| split)
        };
        let splits: BTreeSet<&Split> = self.waiting.drain(..).flat_map(of_target).collect();
        let results: Vec<_> = splits
            .into_par_iter()
            .map(|split| (split, split.consequences(hashes, targets)))
            .collect();
        let mut following = Vec::new();
        for (split, result) in results {
            match result {
                Ok(recoveries) => following.extend(recoveries),
                Err(Mismatch) => _ = self.mismatches.insert(split.clone()),
            }
        }
        following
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
