//! What is asked of a fast path: try a [`Batch`] of [`Guesses`] and return the [`Hit`]s.

mod batch;
mod by_reference;
mod guesses;
pub mod plant;
pub mod selftest;
mod upload;

pub use batch::{Batch, Hit, Salt, key_of};
pub(crate) use batch::{Pair, Span};
pub use by_reference::ByReference;
pub use guesses::{Block, Column, Guesses};
pub(crate) use upload::{Lanes, Upload, batch_source};

use saltmine_devices::gpu::Trial;
use saltmine_devices::{Result, Stop};

/// One scheme on one device. Threads may share it.
pub trait Searcher: Send + Sync {
    /// How many hashes it computes at once. A batch should hold a multiple of this.
    fn width(&self) -> usize;

    /// Every pair in `batch` whose digest begins like one of its salt's targets, in any order.
    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>>;

    /// The variant in use, for people.
    fn variant(&self) -> String;

    /// What was measured to choose that variant, on a GPU that has been tuned.
    fn trials(&self) -> Vec<Trial> {
        Vec::new()
    }
}
