//! What a sweep compares its guesses with.

use crate::functions::Shortcut;
use crate::functions::plain::{self, One};
use crate::search::plan::Plan;
use saltmine_core::{Bitmap, Salt};
use saltmine_lanes::{Scalar, Vector, Word};

/// How a sweep's kernel meets its targets. Each has a header of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Targets {
    /// Each lane undoes the last steps of the one digest.
    One,
    /// The host undoes those of every digest, as far as the last use of the word `pivot`. No later
    /// step reads a word in which guesses differ.
    Undone { pivot: usize },
    /// A hash's key is looked up.
    Many,
}

impl Targets {
    /// The fastest that suits all `salts`.
    pub fn of<H: Shortcut>(plan: &Plan<H>, salts: &[&Salt]) -> Self {
        let has_whole_digests = |salt: &&Salt| {
            salt.filter.digests().map(<[u8]>::len)
                == Some(H::DIGEST_BYTES * salt.filter.keys().len())
        };
        match plan.varied_words().max_by_key(|&word| H::steps(word)) {
            _ if Self::are_single(salts) => Self::One,
            Some(pivot) if H::HAS_SHARED_AIMS && salts.iter().all(has_whole_digests) => {
                Self::Undone { pivot }
            }
            _ => Self::Many,
        }
    }

    /// Whether each of `salts` has one.
    pub fn are_single(salts: &[&Salt]) -> bool {
        salts.iter().all(|salt| salt.filter.only_digest().is_some())
    }

    /// What the kernel's test reads of `salt`, whose messages share the bits of `blank`.
    pub fn aims<H: Shortcut>(self, salt: &Salt, mut blank: [H::Scalar; 16]) -> Vec<H::Scalar> {
        let digests = salt.filter.digests().unwrap_or_default();
        match self {
            Self::One => plain::words::<H>(digests).collect(),
            Self::Undone { pivot } => {
                blank[pivot] = Default::default();
                let fixed = blank.map(One::<H>::splat);
                let aim = |digest: &[u8]| {
                    let mut words = plain::words::<H>(digest).map(One::<H>::splat);
                    let digest = [(); 8].map(|()| words.next().unwrap_or(Word::zero()));
                    H::aim(&digest, &fixed, pivot).lane(0).into()
                };
                let bitmap = Bitmap::new(&Vec::from_iter(digests.chunks(H::DIGEST_BYTES).map(aim)));
                let words = bitmap.words().iter().map(|&word| word.into());
                [words.len() as u64].into_iter().chain(words).map(Scalar::truncate).collect()
            }
            Self::Many => Vec::new(),
        }
    }
}
