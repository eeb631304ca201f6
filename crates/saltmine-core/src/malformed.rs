//! What can be wrong with a hash.

/// Why a hash's text or setting is not sound. A `field` is named in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Malformed {
    #[error("it does not begin with {}", .0.join(" or "))]
    Prefix(&'static [&'static str]),
    #[error("it has no {0}")]
    Lacks(&'static str),
    #[error("the {field} has {found} {unit} instead of {expected}")]
    Length { field: &'static str, found: usize, expected: usize, unit: &'static str },
    #[error("the {field} has {found} bytes, not {least} to {most}")]
    Size { field: &'static str, found: usize, least: usize, most: usize },
    #[error("the {field} has fewer than {least} bytes")]
    TooShort { field: &'static str, least: usize },
    #[error("the {field} has more than {most} bytes")]
    TooLong { field: &'static str, most: usize },
    #[error("the {field} is not {expected}")]
    Spelling { field: &'static str, expected: &'static str },
    #[error("the {0} has a character outside base 64")]
    NotBase64(&'static str),
    #[error("{cost} is not from {least} to {most}")]
    OutOfRange { cost: &'static str, least: u32, most: u32 },
    #[error("{0} is missing")]
    MissingCost(&'static str),
    #[error("{0} is given twice")]
    RepeatedCost(&'static str),
    #[error("it has a setting other than {}", .0.join(", "))]
    UnknownCost(Vec<&'static str>),
    #[error("its version is not {0}")]
    Version(&'static str),
    /// It stands for a locked file that cannot be tested.
    #[error("{0}")]
    OfFile(String),
    /// It breaks a rule of its own scheme.
    #[error("{0}")]
    Rule(&'static str),
}
