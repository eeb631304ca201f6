//! What can be wrong with a mask.

use super::MOST_SHAPES;
use saltmine_core::MAX_PASSWORD;

/// Why a mask is not sound. A `column` counts characters from 1.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what it is")]
pub enum BadMask {
    #[error("the set ?{name} at character {column} is not defined")]
    UndefinedSet { name: char, column: usize },
    #[error("the ? at character {column} needs one of l u d s a b h H 1 2 3 4 ? after it")]
    UnknownSet { column: usize },
    #[error("{encoding} lacks character {column}")]
    Unwritable { encoding: &'static str, column: usize },
    #[error("set {name}: {cause}")]
    InSet { name: char, cause: Box<BadMask> },
    #[error(r"it has more than four custom sets; write a comma as \,")]
    TooManySets,
    #[error("its guesses are longer than {MAX_PASSWORD} bytes")]
    TooLong,
    #[error("there are more than {MOST_SHAPES} masks")]
    TooMany,
    #[error("there is no mask of the lengths asked for")]
    NoLength,
    /// A set's file cannot be read.
    #[error("{0}")]
    SetFile(String),
}
