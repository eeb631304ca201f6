//! Where guesses come from.
//!
//! Every kind of [`Candidates`] has a fixed order, so a position means the same on every device
//! and in every run. A [`Cursor`] hands that order out in [`Chunk`]s, each sorted by length for the
//! kernels.
//!
//! ```
//! use saltmine_candidates::{Candidates, Mask};
//!
//! let mask: Mask = "pin?d?d".parse()?;
//! let chunk = mask.cursor(40)?.next(1000)?.expect("a first chunk");
//! assert_eq!(chunk.guesses.count(), 60);
//! assert_eq!(chunk.guesses.get(2), b"pin42");
//! # Ok::<(), saltmine_candidates::Error>(())
//! ```

mod chain;
mod chunk;
pub mod common;
mod distinct;

pub mod escape;

mod gaps;
mod grammar;
pub mod habits;
mod indexed;
mod keyboard;
mod like;
mod limits;
mod listed;

mod mask;
mod model;
mod policy;
mod product;
mod queue;
mod ranker;
mod remember;
mod rules;
mod script;
mod shard;
mod spelling;
pub mod tailored;
mod vocabulary;
mod wordlist;

pub use chain::{Chain, Pace};
pub use chunk::{Buckets, Chunk};
pub use distinct::Distinct;
pub use like::Like;
pub use listed::Listed;
pub use policy::{BadPolicy, Fitted, Policy};
pub use remember::{BadFragment, remembered};
pub use saltmine_core::Fingerprint;
pub use saltmine_core::input::{Encoding, Lines, decoded};

pub use mask::{BadMask, Mask, MaskOptions};
pub use model::train;
pub use product::Product;
pub use queue::Queue;
pub use ranker::{Rank, Ranker};
pub use rules::{BadRule, RuleFile, Rules};
pub use saltmine_core::Rulebook;
pub use shard::{BadShard, Shard, ShardCursor};
pub use wordlist::{Wordlist, WordlistOptions};

use std::path::{Path, PathBuf};

/// Guesses in a fixed order.
pub trait Candidates: Send + Sync {
    /// How many positions there are.
    fn size(&self) -> Size;

    /// A reader that starts at `position`. It is quick to make: any seeking is done as it reads.
    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error>;

    /// Equal for the same guesses in the same order. A pipe has none.
    fn fingerprint(&self) -> Option<Fingerprint>;

    /// Why the guess at `position` makes a weak password, if it knows.
    fn reason(&self, _position: u64) -> Option<&'static str> {
        None
    }

    /// About where `guess` first comes, if it does and that can be told without spelling the order.
    fn position_of(&self, _guess: &[u8]) -> Option<u64> {
        None
    }
}

/// A place in some [`Candidates`].
pub trait Cursor: Send {
    /// The next positions, at most `most` and at least one, or `None` after the last.
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error>;

    /// The same, but as a formula where there is one. Only a fast scheme's search takes that.
    fn next_unspelled(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        self.next(most)
    }

    /// Passes over `count` positions, or returns false if a new cursor would be as quick.
    fn skip(&mut self, _count: u64) -> bool {
        false
    }
}

/// How many guesses there are. A mask can have more than any integer type holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// Counted.
    Exact(f64),
    /// Judged from the start of a long file.
    About(f64),
    /// They come from a pipe.
    Unknown,
}

impl Size {
    /// The number, exact or not.
    pub fn count(self) -> Option<f64> {
        match self {
            Self::Exact(count) | Self::About(count) => Some(count),
            Self::Unknown => None,
        }
    }

    fn combine(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        match (self, other, self.count().zip(other.count())) {
            (Self::Exact(a), Self::Exact(b), _) => Self::Exact(operation(a, b)),
            (.., Some((a, b))) => Self::About(operation(a, b)),
            _ => Self::Unknown,
        }
    }
}

/// Why guesses cannot be had.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file of words, rules or masks cannot be used.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A mask is not sound.
    #[error(transparent)]
    Mask(#[from] BadMask),
}

fn in_file<E: ToString>(path: &Path) -> impl Fn(E) -> Error {
    |cause| Error::File { path: path.to_owned(), cause: cause.to_string() }
}
