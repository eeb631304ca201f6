//! Joins the parts of an LM or bigcrypt hash into a password, and splits a password into them.

use super::api::Target;
use crate::Recovery;
use crate::store::Secret;
use rayon::prelude::*;
use saltmine_formats::{Hash, Scheme};
use std::collections::BTreeSet;
use std::sync::Arc;
use zeroize::Zeroizing;

const BY_LM: &str = "given away by its LM hash";
const BY_PARTS: &str = "recovered 8 characters at a time";

/// A hash whose password is those of some others in turn: of `descrypt` hashes, or in some case of two
/// `lm-half` hashes. All are named by their places.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Split {
    /// The NT, LM or bigcrypt hash of all of it.
    pub whole: usize,
    /// The scheme that cuts passwords into these parts.
    pub of: &'static Scheme,
    /// The parts, where they are not empty.
    pub parts: Arc<[Option<usize>]>,
}

/// The parts are recovered, and in no case give the whole.
pub struct Mismatch;

impl Split {
    /// Whether its parts give the password only in capitals.
    pub fn ignores_case(&self) -> bool {
        self.of.kdf.ignores_case()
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
        let ignores_case = self.ignores_case();
        if let Some(whole) = targets[self.whole].recovery() {
            let part = |(number, place): (usize, &Option<usize>)| {
                let place = place.filter(|&place| targets[place].recovery().is_none())?;
                // A half of LM is looked for in both halves of a password.
                let stretch = if ignores_case {
                    &whole.password
                } else {
                    whole.password.chunks(8).nth(number)?
                };
                Some((place, whole.of(hashes[place].password_in(stretch)?)))
            };
            return Ok(self.parts.iter().enumerate().filter_map(part).collect());
        }
        let parts = self.parts.iter().flatten().map(|&place| targets[place].recovery());
        let Some(parts) = parts.collect::<Option<Vec<&Recovery>>>() else {
            return Ok(Vec::new());
        };
        let joined =
            Secret::new(parts.iter().flat_map(|part| part.password.iter().copied()).collect());
        let right = |guess: &[u8]| hashes[self.whole].password_in(guess);
        let (password, reason) = match ignores_case {
            true => (cases(&joined).find_map(|guess| right(&guess)), BY_LM.into()),
            false => (right(&joined), BY_PARTS.into()),
        };
        let guesses = parts.iter().map(|part| part.guesses).max().unwrap_or(1);
        Ok(vec![(self.whole, Recovery { password: password.ok_or(Mismatch)?, reason, guesses })])
    }
}

/// `upper` in every case, with small letters and then capitals near its start first. Bytes that are
/// not UTF-8 are taken as Latin-1.
fn cases(upper: &[u8]) -> impl Iterator<Item = Secret> {
    let text = str::from_utf8(upper).ok();
    let letters: Vec<char> = text.map_or_else(
        || upper.iter().map(|&byte| byte.into()).collect(),
        |text| text.chars().collect(),
    );
    let capitals: Vec<usize> =
        (0..letters.len()).filter(|&at| letters[at].is_uppercase()).collect();
    (0..1u32 << capitals.len()).map(move |kept| {
        let mut letters = Zeroizing::new(letters.clone());
        for (_, &at) in capitals.iter().enumerate().filter(|(bit, _)| kept >> bit & 1 == 0) {
            letters[at] = letters[at].to_lowercase().next().unwrap_or(letters[at]);
        }
        Secret::new(match text {
            Some(_) => String::from_iter(&*letters).into(),
            None => letters.iter().map(|&letter| letter as u8).collect(),
        })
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
                 older password, or lost an accent"
            )
        })
    }
}
