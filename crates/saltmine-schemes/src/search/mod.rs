//! What is asked of a fast path: try a [`Batch`] of [`Guesses`] and return the [`Hit`]s.

mod adjusted;
mod batch;
mod filter;
mod formula;
mod guesses;
mod paced;
mod pattern;
pub mod plant;
mod reference;
mod rule_kernel;
mod ruled;
mod seating;
pub mod selftest;
mod sorter;
mod spelled;
pub(crate) mod split;
mod tuned;
mod unicode;
mod upload;
mod waves;
mod words;

pub(crate) use adjusted::{Wrapped, adjusted, adjusted_unless};
pub use batch::{Batch, Hit, Salt, key_of};
pub(crate) use batch::{Cube, Pair, Span};
pub use formula::{Formula, Masked};
pub use guesses::{Block, Column, Guesses};
pub(crate) use paced::Paced;
pub use pattern::{BadPattern, Pattern};
pub(crate) use reference::ByReference;
pub(crate) use rule_kernel::{RuleKernel, with_interpreter, with_rules};
pub use ruled::{Letters, Rulebook, Ruled};
pub(crate) use seating::{Boxes, Seating};
pub use sorter::Sorter;
pub(crate) use spelled::{search_sorted, search_spelled};
pub(crate) use tuned::{Tunable, tuned};
pub(crate) use unicode::{as_unicode, for_each_unicode, with_respellings};
pub(crate) use upload::{Lanes, Upload, batch_source};
pub(crate) use waves::{in_waves, interleave_within};
pub use words::Words;

use crate::Setting;
use saltmine_devices::gpu::Trial;
use saltmine_devices::{Result, Stop};

/// One scheme on one device. Threads may share it.
pub trait Searcher: Send + Sync {
    /// How many hashes it computes at once under `setting`, and none if that is too costly
    /// for the device. A batch should hold a multiple of this.
    fn width(&self, setting: &Setting) -> usize;

    /// Every pair in `batch` whose digest begins like one of its salt's targets, in any order.
    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>>;

    /// The variant in use, for people.
    fn variant(&self) -> String;

    /// What was measured to choose that variant, on a GPU that has been tuned.
    fn trials(&self) -> Vec<Trial> {
        Vec::new()
    }
}
