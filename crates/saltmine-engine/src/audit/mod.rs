//! The audit: which guesses to make, and what their outcome means for each account.

mod advice;
mod changes;
mod guesses;
mod own;
mod reason;
mod verdict;

pub use advice::{Remedy, remedies};
pub use changes::{Change, Changes, History, Past};
pub use guesses::{Guesses, Knowledge};
pub use verdict::{Sharing, Status, Verdict, recall, verdicts};
