//! What the threads of a run share behind the board's lock.

use super::damage::NearMiss;
use super::plan::Group;
use super::priority::{Offer, Shares};
use super::stream::Stream;
use super::track::{Ability, Track};
use crate::{Error, Recovery};
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

/// A device's part in the schedule.
#[derive(Clone, Copy)]
pub struct Role {
    /// Takes only the tracks that no other device can do.
    pub is_standby: bool,
    /// Whether its hashes take the host's memory.
    pub on_host: bool,
    /// Takes only the tracks that no other device is ready for yet.
    pub is_stopgap: bool,
}

/// A confirmed password.
pub struct Find {
    pub group: usize,
    pub target: usize,
    pub recovery: Recovery,
}

/// What the caller has yet to hear.
#[derive(Default)]
pub struct News {
    pub recoveries: Vec<(usize, Recovery)>,
    pub near_misses: Vec<NearMiss>,
    pub notices: Vec<String>,
    pub error: Option<Error>,
}

#[derive(Default)]
pub struct State {
    pub tracks: Vec<Track>,
    /// One for each device.
    pub roles: Vec<Role>,
    /// For each source and group, the position before which it has withstood every guess.
    pub reached: Vec<Vec<u64>>,
    /// For each source, whether the store lacks some of those.
    pub is_unsaved: Vec<bool>,
    /// For each group, how many of its targets are unsolved.
    pub unsolved: Vec<usize>,
    is_solved: Vec<bool>,
    pub shares: Shares,
    /// For each source, how many hashes it has opened.
    pub opened: Vec<usize>,
    /// The streams that GPUs have just emptied, and will most likely want more of.
    pub emptied: BTreeMap<usize, Offer>,
    pub memory_in_use: u64,
    pub hashes: u64,
    /// The finished tiles' share of their devices' time.
    pub working: Duration,
    /// When the first of the finished tiles began, and the last ended.
    pub span: Option<Range<Instant>>,
    pub news: News,
    /// What a device last failed with.
    pub failure: Option<Error>,
}

impl State {
    pub fn new(
        tracks: Vec<Track>,
        groups: &[Group],
        reached: Vec<Vec<u64>>,
        targets: usize,
    ) -> Self {
        let unsolved = groups.iter().map(|group| group.targets().len()).collect();
        let is_unsaved = vec![false; reached.len()];
        Self {
            opened: vec![0; reached.len()],
            tracks,
            reached,
            is_unsaved,
            unsolved,
            is_solved: vec![false; targets],
            ..Self::default()
        }
    }

    /// Returns its number.
    pub fn add_device(&mut self, role: Role) -> usize {
        self.tracks.iter_mut().for_each(|track| track.abilities.push(Ability::Preparing));
        self.roles.push(role);
        self.roles.len() - 1
    }

    /// Ends a stopgap's part in each track that another device is ready for.
    pub fn relieve_stopgap(&mut self) {
        let Some(stopgap) = self.roles.iter().position(|role| role.is_stopgap) else { return };
        let is_ready = |(ability, role): (&Ability, &Role)| {
            !role.is_stopgap && matches!(ability, Ability::Able(_))
        };
        for track in &mut self.tracks {
            if track.abilities.iter().zip(&self.roles).any(is_ready) {
                track.abilities[stopgap] = Ability::Unable;
            }
        }
    }

    /// How far the groups are through each source that has moved, or through `all`. That is then counted as stored.
    pub fn take_moves(&mut self, all: bool) -> Vec<(usize, Vec<u64>)> {
        let moved = (0..self.reached.len())
            .filter(|&source| std::mem::take(&mut self.is_unsaved[source]) || all);
        moved.map(|source| (source, self.reached[source].clone())).collect()
    }

    /// Notes a find in one of a track's groups, unless it is known.
    pub fn solve(&mut self, track: usize, Find { group, target, recovery }: Find) {
        if self.withdraw(track, group, target) {
            self.news.recoveries.push((target, recovery));
        }
    }

    /// Takes a target out of the attack. Returns whether it was still in it.
    pub fn withdraw(&mut self, track: usize, group: usize, target: usize) -> bool {
        let was_open = !std::mem::replace(&mut self.is_solved[target], true);
        if was_open {
            self.unsolved[group] -= 1;
            self.tracks[track].unsolved_groups -= usize::from(self.unsolved[group] == 0);
        }
        was_open
    }

    /// Notes how far the groups of a stream have got.
    pub fn advance(&mut self, offer: Offer) {
        let (reached, is_unsaved) =
            (&mut self.reached[offer.stream], &mut self.is_unsaved[offer.stream]);
        self.tracks[offer.track].streams[offer.stream].advance(|groups, position| {
            for &group in groups {
                *is_unsaved |= std::mem::replace(&mut reached[group], position) != position;
            }
        });
    }

    pub fn is_done(&self) -> bool {
        self.tracks.iter().all(Track::is_done)
    }

    pub fn stream(&mut self, offer: Offer) -> &mut Stream {
        &mut self.tracks[offer.track].streams[offer.stream]
    }
}
