//! How the program ends.

/// The exit codes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// Weak passwords were found, hashes were left, or a check failed.
    Findings = 1,
    Error = 2,
    /// Nothing was weak, but some accounts could not be tested.
    Untested = 3,
    Interrupted = 130,
}
