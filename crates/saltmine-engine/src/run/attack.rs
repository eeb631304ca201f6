//! The guesses to make.

use super::Split;
use crate::Accounts;
use crate::store::{Mark, Stop};
use saltmine_candidates::{Candidates, Fingerprint, Pace, Queue, Shard};
use saltmine_formats::Kdf;
use std::ops::Range;
use std::sync::Arc;

/// Hashes that share a salt are a crowd from so many on, and their own guesses are then made in bulk.
pub(super) const CROWD: usize = 64;

/// How many own guesses are made in a second, by devices of some `rate`, for hashes of which so many are `sharing` a salt.
fn own_rate(rate: f64, sharing: usize) -> f64 {
    rate.min(if sharing >= CROWD { 2e7 } else { 3e6 })
}

/// Some sources of guesses, which a run draws on side by side.
pub struct Attack {
    /// The first is the main one: a hash is said to have withstood so many of its guesses.
    pub sources: Vec<Source>,
    /// Whether each hash starts where the store says that it got to.
    pub continues: bool,
    /// Whether the outcome must depend neither on timing nor on what was recovered before. The
    /// sources then take their turns, the last first, and `learner` hears only between them.
    pub is_repeatable: bool,
    /// Whether the sources that open more hashes than their pace promises get more of the time.
    pub adapts: bool,
    /// Hears of each recovered password, and may add guesses to a queue.
    pub learner: Option<Learner>,
    /// The hashes that follow from others, as [`Accounts`](crate::Accounts) lists them.
    pub splits: Vec<Split>,
    /// The hashes that are readings of one text, as it [lists](crate::Accounts::alternatives) them too.
    pub alternatives: Vec<Arc<[usize]>>,
    /// The hashes of each archive's files, which it [lists](crate::Accounts::siblings) as well.
    pub siblings: Vec<Arc<[usize]>>,
}

/// Something that makes use of recovered passwords.
pub type Learner = Box<dyn Fn(&[u8])>;

impl Attack {
    /// Tries `candidates` on every hash, from their start.
    pub fn new(candidates: Arc<dyn Candidates>, reason: &'static str) -> Self {
        let source = Source::new("attack", Guessing::Fixed(candidates), Pace::COMMON, reason);
        Self {
            sources: vec![source],
            continues: false,
            is_repeatable: false,
            adapts: false,
            learner: None,
            splits: Vec::new(),
            alternatives: Vec::new(),
            siblings: Vec::new(),
        }
    }

    /// The same, knowing which hashes of `accounts` follow from others or exclude them.
    pub fn on(self, accounts: &Accounts) -> Self {
        let (alternatives, siblings) = (accounts.alternatives(), accounts.siblings());
        Self { splits: accounts.splits.clone(), alternatives, siblings, ..self }
    }

    /// One share of it. A shard tries all that follows from its own recoveries, so none waits for another.
    pub fn shared(mut self, shard: Shard) -> Self {
        self.sources
            .iter_mut()
            .filter(|source| !source.is_learnt)
            .for_each(|source| source.shard = shard);
        Self { adapts: self.adapts && shard == Shard::WHOLE, ..self }
    }

    /// Equal for attacks on so many hashes whose shards fit together.
    pub(crate) fn fingerprint(&self, hashes: usize) -> Fingerprint {
        let and = |all: Fingerprint, source: &Source| {
            let all = all.and_number(source.limit);
            if let Guessing::Own(own) = &source.guessing {
                return (0..hashes)
                    .fold(all, |all, target| all.and_number(own.fingerprint(target).0));
            }
            all.and_number(
                source.candidates().and_then(Candidates::fingerprint).unwrap_or_default().0,
            )
        };
        self.sources.iter().filter(|source| !source.is_learnt).fold(Fingerprint::default(), and)
    }
}

/// One order of guesses.
#[derive(Clone)]
pub struct Source {
    /// What the store keeps progress under. Without a name none is kept.
    pub name: Option<&'static str>,
    /// The guesses.
    pub guessing: Guessing,
    /// How likely they are.
    pub pace: Pace,
    /// How many of them to try.
    pub limit: u64,
    /// Picks the work that they are for, if not for all.
    pub only: Option<fn(Kdf) -> bool>,
    /// Why a password among them is weak, unless they say so themselves.
    pub reason: &'static str,
    /// Whether they come from recovered passwords.
    pub is_learnt: bool,
    /// Whether anyone can know them, so that their fingerprint gives nothing away.
    pub is_public: bool,
    /// The share of them to try.
    pub shard: Shard,
}

/// The kinds of guesses.
#[derive(Clone)]
pub enum Guessing {
    /// The same for every hash.
    Fixed(Arc<dyn Candidates>),
    /// The same for every hash, and perhaps added to during the run.
    Queued(Queue),
    /// Each hash's own.
    Own(Arc<dyn OwnGuesses>),
}

/// An order of fewer than 65,536 guesses for each hash, by the hash's place.
pub trait OwnGuesses: Send + Sync {
    /// How many orders the hash has, side by side: one for each account that has it.
    fn owners(&self, target: usize) -> usize;

    /// Passes each guess at `positions` of one `owner`'s order to `visit`, with its position.
    /// Returns whether the order goes on after them.
    fn spell(
        &self,
        target: usize,
        owner: usize,
        positions: Range<u64>,
        visit: &mut dyn FnMut(u64, &[u8]),
    ) -> bool;

    /// About how many guesses a hash's orders have together, if none goes past `limit`.
    fn usual_count(&self, limit: u64) -> f64;

    /// Equal for the same guesses in the same order.
    fn fingerprint(&self, target: usize) -> Fingerprint;
}

impl Source {
    /// All of `guessing`.
    pub fn new(name: &'static str, guessing: Guessing, pace: Pace, reason: &'static str) -> Self {
        let (limit, shard) = (u64::MAX, Shard::WHOLE);
        Self {
            name: Some(name),
            guessing,
            pace,
            limit,
            only: None,
            reason,
            is_learnt: false,
            is_public: false,
            shard,
        }
    }

    /// Its guesses, if they are the same for every hash.
    pub fn candidates(&self) -> Option<&dyn Candidates> {
        match &self.guessing {
            Guessing::Fixed(candidates) => Some(&**candidates),
            Guessing::Queued(queue) => Some(queue),
            Guessing::Own(_) => None,
        }
    }

    /// How many guesses it has for each hash, if that is known.
    pub fn size(&self) -> Option<f64> {
        let size = self.candidates()?.size().count()?;
        Some(if self.limit == u64::MAX { size } else { size.min(self.limit as f64) })
    }

    /// The positions a second that a group of so many targets gets through, at `rate` hashes a second.
    /// Without salts a shared guess is hashed once, but each account's own is its own.
    pub(super) fn positions_a_second(&self, rate: f64, sharing: usize) -> f64 {
        match self.guessing {
            Guessing::Own(_) => own_rate(rate, sharing) / sharing as f64,
            _ => rate,
        }
    }

    /// The seconds that its guesses at `positions` take, for so many `groups` and `targets` and at so many hashes a second.
    pub(super) fn seconds(
        &self,
        positions: Range<f64>,
        [groups, targets]: [usize; 2],
        rate: f64,
    ) -> Option<f64> {
        let seconds = match &self.guessing {
            Guessing::Own(own) => {
                let [start, end] = [positions.start, positions.end]
                    .map(|end| own.usual_count(self.limit.min(end as u64)));
                (end - start) * targets as f64 / own_rate(rate, targets / groups.max(1))
            }
            _ => (self.size()?.min(positions.end) - positions.start) * groups as f64 / rate,
        };
        Some(seconds.max(0.0) / self.shard.count() as f64)
    }

    pub(super) fn reason_at(&self, position: u64) -> &'static str {
        self.candidates().and_then(|candidates| candidates.reason(position)).unwrap_or(self.reason)
    }

    /// Makes the mark of a hash, by its place and its scheme's revision, that has got to some position.
    /// There is none for guesses that could not be recognised again.
    pub(super) fn marker(&self) -> impl Fn(usize, u32, u64) -> Option<Mark<'static>> {
        let variant = match &self.guessing {
            Guessing::Fixed(candidates) => candidates.fingerprint(),
            _ => Some(Fingerprint::default()),
        };
        let share = |variant: Fingerprint| {
            if self.shard == Shard::WHOLE { variant } else { variant.and(self.shard.to_string()) }
        };
        let own_variant = variant.map(share);
        move |target, revision, position| {
            let proof = match &self.guessing {
                Guessing::Fixed(_) => variant?,
                Guessing::Queued(queue) => queue.fingerprint_before(position)?,
                Guessing::Own(own) => own.fingerprint(target),
            };

            let stop = Stop { position, proof, revision };
            Some(Mark { source: self.name?, variant: own_variant?, stop })
        }
    }
}
