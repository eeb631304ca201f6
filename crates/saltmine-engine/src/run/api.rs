//! What goes into a run and what comes out.

use crate::kernels::Searcher;
use crate::store::{Record, Weakness};
use crate::{Recovery, TooCostly};
use saltmine_candidates::Shard;
use saltmine_devices::gpu::Trial;
use saltmine_devices::{Choice, Device, Options, Stop};
use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

/// Where to run, and for how long.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The devices; [`Choice::Auto`] if empty. The CPU always takes what none of them can do.
    pub devices: Vec<Choice>,
    /// The settings for them.
    pub options: Options,
    /// The time budget.
    pub time: Option<Duration>,
    /// Interrupts the run.
    pub stop: Stop,
    /// Stands between the run and each of its searches.
    pub wrapper: Option<Arc<dyn Wrapper>>,
}

/// Watches searches, or breaks them to see that faults are caught.
pub trait Wrapper: Debug + Send + Sync {
    /// What the run is to use in place of `searcher`.
    fn wrap(&self, device: &Device, searcher: Box<dyn Searcher>) -> Box<dyn Searcher>;
}

/// Something that happened. Events arrive on the thread that called [`run`](super::run).
#[derive(Debug)]
pub enum Event<'a> {
    /// The hashes at these places have been recovered, now or by an earlier run.
    Recovered(&'a [(usize, Recovery)]),
    /// These devices were opened, by name and model.
    Started(&'a [String]),
    /// Something for the user to know, such as a device that failed.
    Notice(&'a str),
    /// Sent about ten times a second.
    Progress(&'a Progress),
}

/// How far a run is.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// The time since the start.
    pub elapsed: Duration,
    /// The hashes in finished tiles.
    pub hashes: u64,
    /// When the last of those tiles finished.
    pub hashes_at: Duration,
    /// When the work on them began.
    pub hashes_from: Duration,
    /// Those tiles' share of their devices' time, with that spent waiting for them.
    pub working: Duration,
    /// Whether every device has finished a tile of each scheme and cost.
    pub is_measured: bool,
    /// The seconds that the remaining guesses would take, whatever the budget, once measured.
    pub seconds_left: Option<f64>,
    /// How many hashes are recovered.
    pub recovered: usize,
}

/// What became of one hash. Nearly all of a million withstand, so the rest is behind pointers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// It was recovered by this run.
    Recovered(Box<Recovery>),
    /// It was in the store already, or another shard recovered it.
    Known(Box<Recovery>),
    /// It is in a list of breached passwords, or an earlier run recovered it and kept only the verdict.
    KnownWeak(Box<Weakness>),
    /// This many guesses of the main source were wrong, in this run and those that it continues.
    /// A shard counts its own.
    Withstood(u64),
    /// A guess gave the first 8 bytes of its digest, and not the rest.
    Damaged,
    /// It was not tried, or not by every shard, for this reason.
    Refused(Arc<String>),
}

impl From<Record> for Target {
    fn from(record: Record) -> Self {
        match record {
            Record::Whole(recovery) => Self::Known(recovery.into()),
            Record::Verdict(weakness) => Self::KnownWeak(weakness.into()),
        }
    }
}

impl Target {
    /// What to say of a [damaged](Self::Damaged) hash.
    pub const DAMAGE: &str = "damaged hash: a guess gives its first 8 bytes but not the rest, so its \
                              password is most likely weak; export it again";

    /// Whether its password was ever found.
    pub fn is_weak(&self) -> bool {
        matches!(self, Self::Recovered(_) | Self::Known(_) | Self::KnownWeak(_))
    }

    /// A hash that has withstood some guesses, and that now perhaps costs too much to try.
    pub(crate) fn unrecovered(guesses: u64, refusal: Option<TooCostly>) -> Self {
        let refused = |cause: TooCostly| Self::Refused(cause.to_string().into());
        refusal.filter(|_| guesses == 0).map_or(Self::Withstood(guesses), refused)
    }

    /// Its password, whenever that was found.
    pub fn recovery(&self) -> Option<&Recovery> {
        match self {
            Self::Recovered(recovery) | Self::Known(recovery) => Some(recovery),
            _ => None,
        }
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum End {
    /// Every hash was recovered or met every guess.
    #[default]
    Finished,
    /// The budget was spent.
    OutOfTime,
    /// [`Setup::stop`] fired.
    Interrupted,
}

/// How one device did one scheme.
#[derive(Clone, Debug)]
pub struct Work {
    /// The device's name.
    pub device: String,
    /// The scheme's name.
    pub scheme: &'static str,
    /// The variant that was in use at the end.
    pub variant: String,
    /// What was measured to choose it.
    pub trials: Vec<Trial>,
    /// The hashes that it computed.
    pub hashes: u64,
    /// The batches that they came in.
    pub batches: u64,
    /// The device's longest launch, if it is a GPU.
    pub longest_launch: Option<Duration>,
}

/// What a run found.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// One for each hash, in their order.
    pub targets: Vec<Target>,
    /// The share of the attack that this is, if it is not the whole.
    pub shard: Option<Shard>,
    /// How many guesses of the main source were asked for, if not all.
    pub asked: Option<u64>,
    /// Why it ended.
    pub end: End,
    /// Its last progress.
    pub progress: Progress,
    /// How many guesses were too long to try, or did not fit an encoding.
    pub skipped: u64,
    /// How many hashes went on from where an earlier run left them.
    pub continued: usize,
    /// Why the store lacks some of this, if it does.
    pub unsaved: Option<String>,
    /// For one hash of each scheme and cost, by its place, the hashes a second that were measured.
    pub rates: Vec<(usize, f64)>,
    /// The devices that were opened, by name and model.
    pub devices: Vec<String>,
    /// Which device did what.
    pub work: Vec<Work>,
}

impl Outcome {
    /// Takes in what a store knows of the hashes that it has not recovered itself.
    pub(crate) fn add_known(&mut self, records: Vec<(usize, Record)>) {
        for (place, record) in records {
            if self.targets[place].recovery().is_none() {
                self.targets[place] = record.into();
            }
        }
        self.progress.recovered = self.targets.iter().filter_map(Target::recovery).count();
    }
}
