//! The contract that every scheme fulfils.

use crate::search::{ByReference, Rulebook, Searcher};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A scheme's fixed facts.
#[derive(Clone, Debug)]
pub struct About {
    /// Its name on the command line and in the store: lower-case, and never to change.
    pub name: &'static str,
    /// Where it is met.
    pub summary: &'static str,
    /// What its hashes begin with. Empty if they have no marker.
    pub prefixes: &'static [&'static str],
    /// How many bytes of a password count, if not all.
    pub significant_bytes: Option<usize>,
    /// Its cost setting, if it has one.
    pub costs: Option<CostScale>,
}

impl About {
    /// The cost that benchmarks customarily use, and zero if it has none.
    pub fn usual_cost(&self) -> u32 {
        self.costs.as_ref().map_or(0, |costs| costs.usual)
    }

    /// The lowest cost, and zero if it has none.
    pub fn least_cost(&self) -> u32 {
        self.costs.as_ref().map_or(0, |costs| *costs.range.start())
    }

    /// The part of `password` that counts.
    pub fn significant<'a>(&self, password: &'a [u8]) -> &'a [u8] {
        &password[..password.len().min(self.significant_bytes.unwrap_or(usize::MAX))]
    }
}

/// The one number by which administrators set a scheme's cost.
#[derive(Clone, Debug)]
pub struct CostScale {
    /// The values allowed.
    pub range: RangeInclusive<u32>,
    /// The value that benchmarks customarily use.
    pub usual: u32,
}

/// Everything besides the password that goes into a hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    /// Costs and variants. Each scheme gives the places its own meaning; unused ones are zero.
    /// Stores know a hash by them, so a released meaning never changes.
    pub parameters: [u32; 6],
    /// The salt, as the algorithm takes it.
    pub salt: Vec<u8>,
}

impl Setting {
    /// A setting with these first parameters.
    pub fn new(parameters: &[u32], salt: &[u8]) -> Self {
        let mut all = [0; 6];
        all[..parameters.len()].copy_from_slice(parameters);
        Self { parameters: all, salt: salt.to_vec() }
    }
}

/// What one guess takes. It is a rough figure, for planning and for refusing absurd settings.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Seconds on one recent core, with one hash at a time.
    pub seconds: f64,
    /// Bytes of memory.
    pub memory: u64,
}

/// What is wrong with a way of hashing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advice {
    /// No setting makes the scheme safe, for this reason.
    Outdated(&'static str),
    /// The same, and it is not for the administrator to choose another: this mends it.
    Imposed(&'static str, &'static str),
    /// The cost is too low, and this mends it.
    LowCost(&'static str),
}

/// A hash's text, with the setting read.
#[derive(Clone, Debug)]
pub struct Reading<'a> {
    /// The setting.
    pub setting: Setting,
    /// The text after it.
    pub digest: &'a str,
    /// What was odd about the setting, and how it was taken.
    pub warning: Option<String>,
}

/// A way of hashing passwords. Errors are causes, in words for the user.
pub trait Scheme: Sync {
    /// Its fixed facts.
    fn about(&self) -> &About;

    /// Whether `text` is meant as one of its hashes, sound or not.
    fn claims(&self, text: &str) -> bool {
        self.about().prefixes.iter().any(|prefix| text.starts_with(prefix))
    }

    /// Whether `text` could be one of its hashes that nothing marks as such.
    fn fits(&self, _text: &str) -> bool {
        false
    }

    /// Reads the setting at the start of `text`.
    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String>;

    /// Decodes `text`, which is what follows the setting in `hash`.
    fn read_digest(&self, text: &str, hash: &str) -> Result<Vec<u8>, String>;

    /// Writes a hash in its usual spelling.
    fn write(&self, setting: &Setting, digest: &[u8]) -> String;

    /// A setting for new hashes. `cost` is within [`About::costs`], or unused if there are none.
    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting;

    /// `setting` with its second cost, which adds time and no memory, at `step` from its least
    /// sound value. There is none past the last step, or if administrators can set only one cost.
    fn with_time_cost(&self, _setting: &Setting, _step: u32) -> Option<Setting> {
        None
    }

    /// What one guess takes under `setting`.
    fn cost(&self, setting: &Setting) -> Cost;

    /// The costs in `setting`, for people. Empty if it has none.
    fn describe_cost(&self, _setting: &Setting) -> String {
        String::new()
    }

    /// Why new passwords should not be hashed with `setting`, if so.
    fn advice(&self, setting: &Setting) -> Option<Advice>;

    /// Whether it exists on paper alone: no login program offers it.
    fn is_research_design(&self) -> bool {
        false
    }

    /// The passwords that a search tries for `guess`, as they are to be reported.
    fn passwords_in(&self, guess: &[u8]) -> Vec<Vec<u8>> {
        vec![self.about().significant(guess).into()]
    }

    /// The hashes of stretches of the password, in order, if those can be attacked on their own.
    fn parts(&self, _setting: &Setting, _digest: &[u8]) -> Vec<crate::Hash> {
        Vec::new()
    }

    /// Whether it outruns the host's spelling of guesses. Its searches then take
    /// [formulas](crate::search::Formula), and larger batches.
    fn is_fast(&self) -> bool {
        false
    }

    /// Whether any number of wrong guesses may give digests that begin like the right one, and so be hits.
    fn has_near_misses(&self) -> bool {
        false
    }

    /// The digest, computed plainly and apart from the fast paths.
    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8>;

    /// Every digest that `password` has on some system, the [reference](Self::reference) first.
    fn digests(&self, password: &[u8], setting: &Setting) -> Vec<Vec<u8>> {
        vec![self.reference(password, setting)]
    }

    /// Raised when a fault that missed passwords is mended, which voids the stored progress.
    fn revision(&self) -> u32 {
        0
    }

    /// Its search on the CPU. This one runs the reference on each guess.
    fn on_cpu(&'static self, _cpu: &Cpu) -> Box<dyn Searcher> {
        Box::new(ByReference(self))
    }

    /// Its search on a GPU, if it has kernels.
    fn on_gpu(&'static self, _gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        None
    }

    /// Its GPU programs before tuning, for `device` and passwords of one length, each with a name.
    fn programs(&self, _device: &Info, _password_length: usize) -> Vec<(&'static str, Source)> {
        Vec::new()
    }

    /// The GPU program that applies `rules` itself, if the scheme is fast enough to need one.
    fn rule_program(&self, _device: &Info, _rules: &dyn Rulebook) -> Option<Source> {
        None
    }
}

impl fmt::Debug for dyn Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.about().name)
    }
}
