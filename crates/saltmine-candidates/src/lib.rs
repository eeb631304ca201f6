//! Where guesses come from.
//!
//! Every kind of [`Candidates`] has a fixed order, so a position means the same on every device.
//! A [`Cursor`] hands that order out in [`Chunk`]s, each sorted by length for the kernels.
//!
//! ```
//! use saltmine_candidates::{Candidates, Mask};
//!
//! let mask: Mask = "pin?d?d".parse()?;
//! let chunk = mask.cursor()?.next(1000)?.expect("a first chunk");
//! assert_eq!(chunk.guesses.count(), 100);
//! assert_eq!(chunk.guesses.get(42), b"pin42");
//! # Ok::<(), saltmine_candidates::Error>(())
//! ```

mod chunk;
mod common;
pub mod escape;
mod lines;
mod mask;
mod wordlist;

pub use chunk::Chunk;
pub use common::CommonPasswords;
pub use lines::Lines;
pub use mask::Mask;
pub use wordlist::Wordlist;

use std::path::PathBuf;

/// Guesses in a fixed order.
pub trait Candidates: Send + Sync {
    /// How many there are.
    fn size(&self) -> Size;

    /// A reader that starts at the first.
    fn cursor(&self) -> Result<Box<dyn Cursor>, Error>;
}

/// A place in some [`Candidates`].
pub trait Cursor: Send {
    /// The next positions, at most `most` and at least one, or `None` after the last.
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error>;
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
}

/// Why guesses cannot be had.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A wordlist cannot be read.
    #[error("{}: {cause}", path.display())]
    Wordlist {
        /// The wordlist.
        path: PathBuf,
        /// What went wrong.
        cause: std::io::Error,
    },
    /// A mask is not sound.
    #[error("{0}")]
    Mask(String),
}
