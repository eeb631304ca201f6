//! The audit: which guesses to make, and what their outcome means for each account.

mod advice;
mod breached;
mod changes;
mod depth;
mod guesses;
mod own;
mod reason;
mod settling;
mod sharing;
mod verdict;

pub use advice::{Remedy, remedies};
pub use breached::{BreachList, Breaches};
pub use changes::{Change, Changes, History, Past};
pub use guesses::{Guesses, Knowledge};
pub use settling::{Reading, Settling};
pub use sharing::Sharing;
pub use verdict::{Reason, Status, Verdict, recall, verdicts};
