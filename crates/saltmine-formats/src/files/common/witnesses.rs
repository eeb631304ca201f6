//! Chooses the files of an archive that guesses are tried on.
//!
//! Each file has its own salt or IV, so trying all would divide the speed by their number. They usually
//! share a password, and nothing shows when they do not. So one leads, and a few are tried beside it.

use super::{Fault, Secret};
use crate::Hash;

/// How many files are tried on their own. Files that were added later come last.
pub const MOST_ALONE: usize = 3;

/// Up to `most` of `all`: the first, the last, and others evenly between.
pub fn spread<T: Copy>(all: &[T], most: usize) -> Vec<T> {
    let count = all.len().min(most);
    (0..count).map(|i| all[i * (all.len() - 1) / (count - 1).max(1)]).collect()
}

/// What is assumed where only so many are `tried` of so many `files`.
pub fn assumption(tried: usize, files: usize) -> Option<String> {
    (tried < files).then(|| match tried {
        0 | 1 => format!("its {files} files are taken to have one password"),
        _ => format!("{tried} of its {files} files are tried on their own, and the others are taken to share their passwords"),
    })
}

/// How a file serves as a witness, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Whether each guess would have to read much of it.
    is_slow: bool,
    /// Whether a checksum is all that a wrong password must meet.
    is_stored: bool,
    bytes: u64,
}

impl Rank {
    /// That of a file of so many `bytes`.
    pub fn new(is_stored: bool, bytes: u64) -> Self {
        Self { is_slow: is_stored && bytes > 64 << 10, is_stored, bytes }
    }
}

/// The secret of some `files`, of which there is at least one.
pub fn secret<T>(
    files: &[T],
    rank: impl Fn(&T) -> Rank,
    hash: impl Fn(&T) -> Result<Hash, Fault>,
) -> Result<Secret, Fault> {
    let best = (0..files.len()).min_by_key(|&place| rank(&files[place])).expect("a file");
    // A stored file of a few bytes would open to many a wrong password.
    let is_good = |own: Rank| !own.is_slow && (!own.is_stored || own.bytes >= 4);
    let good = Vec::from_iter((0..files.len()).filter(|&place| is_good(rank(&files[place]))));
    let best = good.iter().copied().min_by_key(|&place| rank(&files[place])).unwrap_or(best);
    let chosen = Vec::from_iter(
        [best]
            .into_iter()
            .chain(spread(&good, MOST_ALONE).into_iter().filter(|&place| place != best)),
    );
    let hashes = chosen.iter().map(|&place| hash(&files[place])).collect::<Result<_, _>>()?;
    let stored = chosen.iter().map(|&place| rank(&files[place])).filter(|own| own.is_stored);
    let doubt = stored.map(|own| 8 * own.bytes.min(4)).min().and_then(super::little_to_check);
    Ok(Secret::of(hashes).warning(assumption(chosen.len(), files.len())).warning(doubt))
}
