//! Why no password of a file can be tested.

use crate::Malformed;
use std::io;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
pub enum Fault {
    #[error("it is cut short")]
    CutShort,
    #[error("its {0} is damaged")]
    Damaged(&'static str),
    #[error("it has {0}, which is not supported")]
    Lacking(String),
    #[error("its settings are damaged: {0}")]
    Unsound(String),
    #[error("it cannot be read: {0}")]
    Unreadable(String),
    #[error("{0}")]
    Other(&'static str),
}

impl Fault {
    pub const PART_OF_CONTENT: Self = Self::Other(
        "it holds no whole file, so no guess can be confirmed; give the archive itself",
    );
    pub const MISSING_VOLUME: Self =
        Self::Other("it is one part of a split archive, and another part is missing");

    /// That of a variant which is named by some text of the file's own.
    pub fn lacking(what: &str, name: impl std::fmt::Display) -> Self {
        Self::Lacking(format!("{what} {}", String::from_iter(name.to_string().chars().take(80))))
    }
}

impl From<Malformed> for Fault {
    fn from(cause: Malformed) -> Self {
        Self::Unsound(cause.to_string())
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::CutShort,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

impl From<Fault> for Malformed {
    fn from(fault: Fault) -> Self {
        Self::OfFile(if let Fault::Unsound(cause) = fault { cause } else { fault.to_string() })
    }
}
