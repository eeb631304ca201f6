//! What saltmine's kernels share.
//!
//! A [`FastPath`] is the code for one family of key derivations. On each device it gives a
//! [`Searcher`], which tries a batch and returns the guesses that pass their filters.

mod adjusted;
mod cores;
mod cpu;
pub mod gpu;
pub mod plant;
mod prehashed;
mod spelled;
mod unicode;
mod unlocking;
mod waves;

pub use adjusted::{Adjust, Wrapped, adjusted, adjusted_unless};
pub use cores::Cores;
pub use cpu::{ByReference, on_cpu, on_cpu_by_digests, on_cpu_in_waves};
pub use prehashed::AfterPrehash;
pub use spelled::{search_sorted, search_spelled};
pub use unicode::{for_each_unicode, with_characters_on_host, with_respellings};
pub use unlocking::Unlocking;
pub use waves::{by_digests, by_reference, in_waves, interleave_within};

use saltmine_core::{Batch, Hit, Pair, Rulebook, Setting};
use saltmine_devices::gpu::{Gpu, Info, Source, Trial};
use saltmine_devices::{Cpu, Result, Stop};
use std::sync::Arc;

/// The kernels of one [family](saltmine_core::Derivation::cheapest).
pub trait FastPath: Send + Sync {
    /// Its search on the CPU.
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher>;

    /// Its search on a GPU.
    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>>;

    /// Its GPU programs before tuning, for `device` and passwords of one length, each with a name.
    fn programs(&self, device: &Info, password_length: usize) -> Vec<(&'static str, Source)>;

    /// The other programs that tuning tries on `device`, with one knob changed in each.
    fn variants(&self, _device: &Info) -> Vec<Source> {
        Vec::new()
    }

    /// The GPU program that applies `rules` itself, if the hash is fast enough to need one.
    fn rule_program(&self, _device: &Info, _rules: &dyn Rulebook) -> Option<Source> {
        None
    }
}

/// One family on one device. Threads may share it.
pub trait Searcher: Send + Sync {
    /// How many hashes it computes at once under `setting`, and none if that is too costly
    /// for the device. A batch should hold a multiple of this.
    fn width(&self, setting: &Setting) -> usize;

    /// Every pair in `batch` that passes its salt's filter, in any order.
    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>>;

    /// What the work of a `wave` gives, whole and end to end, whatever locks its settings have. All
    /// have the same work. If that takes memory, there are no more than its [`width`](Self::width).
    fn digests(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        by_reference(wave, Cores::One, stop)
    }

    /// The variant in use, for people.
    fn variant(&self) -> String;

    /// What was measured to choose that variant, on a GPU that has been tuned.
    fn trials(&self) -> Vec<Trial> {
        Vec::new()
    }
}
