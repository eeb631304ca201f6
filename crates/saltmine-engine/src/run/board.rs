//! The scheduler. Workers pull tiles from it, each sized to the worker's own speed, and tracks
//! get equal shares of time, so that a costly one never holds up the others.

use super::plan::Group;
use super::tile::Tile;
use super::track::{Ability, Speed, Supply, Track};
use crate::{Error, Recovery};
use parking_lot::{Condvar, Mutex, MutexGuard};
use saltmine_devices::Stop;
use std::time::{Duration, Instant};

/// A device's part in the schedule.
#[derive(Clone, Copy)]
pub struct Role {
    /// Takes only the tracks that no other device can do.
    pub is_standby: bool,
    /// Whether its hashes take the host's memory.
    pub on_host: bool,
}

/// A tile in a worker's hands.
pub struct Assignment {
    pub tile: Tile,
    pub track: usize,
    /// The tile's groups that are to be hashed.
    pub groups: Vec<usize>,
    device: usize,
    expected_seconds: f64,
    memory: u64,
    started: Instant,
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
    pub notices: Vec<String>,
    pub error: Option<Error>,
}

pub struct State {
    pub tracks: Vec<Track>,
    /// For each group, its targets that are unsolved and the guesses that it has had.
    pub tallies: Vec<Tally>,
    is_solved: Vec<bool>,
    spare_memory: u64,
    pub hashes: u64,
    pub last_finish: Option<Instant>,
    pub news: News,
}

#[derive(Clone, Copy)]
pub struct Tally {
    unsolved: usize,
    pub guesses: u64,
}

pub struct Board {
    pub groups: Vec<Group>,
    roles: Vec<Role>,
    /// What the hashes on the host may take together.
    memory: u64,
    /// Ends the workers' part.
    pub stop: Stop,
    state: Mutex<State>,
    changed: Condvar,
}

impl Board {
    pub fn new(
        groups: Vec<Group>,
        tracks: Vec<Track>,
        roles: Vec<Role>,
        targets: usize,
        memory: u64,
    ) -> Self {
        let tally = |group: &Group| Tally { unsolved: group.targets().len(), guesses: 0 };
        let state = State {
            tracks,
            tallies: groups.iter().map(tally).collect(),
            is_solved: vec![false; targets],
            spare_memory: memory,
            hashes: 0,
            last_finish: None,
            news: News::default(),
        };
        Self {
            groups,
            roles,
            memory,
            stop: Stop::default(),
            state: state.into(),
            changed: Condvar::new(),
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    pub fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    /// The state, once `is_ready` holds or `timeout` has passed.
    pub fn wait(
        &self,
        timeout: Duration,
        is_ready: impl Fn(&State) -> bool,
    ) -> MutexGuard<'_, State> {
        let mut state = self.lock();
        self.changed.wait_while_for(&mut state, |state| !is_ready(state), timeout);
        state
    }

    pub fn end(&self) {
        self.update(|_| self.stop.request());
    }

    /// The track that `device` should serve next: the one that will have had the least time.
    fn choose(&self, state: &State, device: usize) -> Option<(usize, Speed)> {
        let offer = |(index, track): (usize, &Track)| {
            let Ability::Able(speed) = track.abilities[device] else { return None };
            let mut others =
                track.abilities.iter().enumerate().filter(|(other, _)| *other != device);
            let is_needed =
                !self.roles[device].is_standby || others.all(|(_, a)| matches!(a, Ability::Unable));
            (is_needed && track.has_work())
                .then(|| (track.seconds + speed.expected_seconds(track.cost), index, speed))
        };
        let offers = state.tracks.iter().enumerate().filter_map(offer);
        offers.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index, speed)| (index, speed))
    }

    /// Waits for a tile for a worker of `device`, or for the end of the run.
    pub fn next(&self, device: usize) -> Option<Assignment> {
        let mut guard = self.lock();
        while !self.stop.is_requested() {
            let Some((index, speed)) = self.choose(&guard, device) else {
                self.changed.wait(&mut guard);
                continue;
            };
            let State { tracks, tallies, spare_memory, .. } = &mut *guard;
            let track = &mut tracks[index];
            let memory =
                if self.roles[device].on_host { track.cost.memory * speed.width as u64 } else { 0 };
            // A track that is alone may always run: its cost was checked, and free memory moves.
            let memory = memory.min(self.memory);
            if memory > *spare_memory
                || track.queue.is_empty() && matches!(track.supply, Supply::Reading)
            {
                self.changed.wait(&mut guard);
            } else if let Some(tile) = Tile::take(&mut track.queue, speed.tile_hashes()) {
                let is_wanted = |&group: &usize| tile.paired || tallies[group].unsolved > 0;
                let groups: Vec<usize> = tile.groups().iter().copied().filter(is_wanted).collect();
                let expected_seconds = speed.expected_seconds(track.cost);
                *spare_memory -= memory;
                track.seconds += expected_seconds;
                track.tiles_out += 1;
                let started = Instant::now();
                return Some(Assignment {
                    tile,
                    track: index,
                    groups,
                    device,
                    expected_seconds,
                    memory,
                    started,
                });
            } else {
                self.read_chunk(&mut guard, index, speed.tile_hashes());
            }
        }
        None
    }

    /// Refills a track's queue, without holding up the other workers.
    fn read_chunk(&self, guard: &mut MutexGuard<'_, State>, index: usize, tile_hashes: usize) {
        let State { tracks, tallies, .. } = &mut **guard;
        let track = &mut tracks[index];
        track.groups.retain(|&group| tallies[group].unsolved > 0);
        let positions = track.chunk_positions(tile_hashes);
        let Supply::Ready(mut cursor) = std::mem::replace(&mut track.supply, Supply::Reading)
        else {
            unreachable!("a track with work, an empty queue and no reader has its cursor");
        };
        match MutexGuard::unlocked(guard, || cursor.next(positions)) {
            Ok(Some(chunk)) => {
                guard.tracks[index].add(chunk);
                guard.tracks[index].supply = Supply::Ready(cursor);
            }
            Ok(None) => guard.tracks[index].supply = Supply::Exhausted,
            Err(error) => guard.news.error = Some(error.into()),
        }
        self.changed.notify_all();
    }

    pub fn is_solved(&self, group: usize) -> bool {
        self.lock().tallies[group].unsolved == 0
    }

    /// Counts a tile's guesses together with its finds, so that neither is seen without the other.
    pub fn finish(&self, assignment: Assignment, searched: Duration, finds: Vec<Find>) {
        self.update(|state| {
            state.take_back(&assignment);
            let track = &mut state.tracks[assignment.track];
            let hashes = assignment.groups.len() * assignment.tile.depth();
            if let (Ability::Able(speed), 1..) = (&mut track.abilities[assignment.device], hashes) {
                speed.observe(hashes, searched.as_secs_f64());
            }
            state.hashes += hashes as u64;
            state.last_finish = Some(Instant::now());
            for &group in &assignment.groups {
                state.tallies[group].guesses += assignment.tile.depth() as u64;
            }
            for Find { group, target, recovery } in finds {
                if !std::mem::replace(&mut state.is_solved[target], true) {
                    state.tallies[group].unsolved -= 1;
                    track.unsolved_groups -= usize::from(state.tallies[group].unsolved == 0);
                    state.news.recoveries.push((target, recovery));
                }
            }
        });
    }

    /// Returns a tile that was not done, for another device to do.
    pub fn give_back(&self, assignment: Assignment) {
        self.update(|state| {
            state.take_back(&assignment);
            state.tracks[assignment.track].queue.push_front(assignment.tile);
        });
    }
}

impl State {
    fn take_back(&mut self, assignment: &Assignment) {
        let track = &mut self.tracks[assignment.track];
        track.seconds += assignment.started.elapsed().as_secs_f64() - assignment.expected_seconds;
        track.tiles_out -= 1;
        self.spare_memory += assignment.memory;
    }
}
