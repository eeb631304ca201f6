//! The scheduler. Workers pull tiles from it, each sized to the worker's own speed.

use super::attack::{Guessing, Source};
use super::feed::{Demand, Draft};
use super::plan::Group;
use super::priority::{self, Offer, Purpose};
use super::state::{Find, State};
use super::tile::{Parcel, Tile};
use super::track::{Ability, Track};
use crate::Error;
use parking_lot::{Condvar, Mutex, MutexGuard};
use saltmine_devices::Stop;
use std::time::{Duration, Instant};

/// How much less likely a guess is to open a file of an archive on its own than all of them.
const FOLLOWING: u64 = 20;

/// A tile in a worker's hands.
pub struct Assignment {
    pub tile: Tile,
    pub offer: Offer,
    /// The tile's groups that are to be hashed.
    pub groups: Vec<usize>,
    device: usize,
    purpose: Purpose,
    memory: u64,
    started: Instant,
}

impl Assignment {
    /// Settles what was set aside for it.
    fn release(&self, state: &mut State) {
        state
            .shares
            .charge(self.purpose, self.started.elapsed().as_secs_f64() - self.offer.seconds);
        state.memory_in_use -= self.memory;
    }
}

pub struct Board {
    pub groups: Vec<Group>,
    pub sources: Vec<Source>,
    /// Whether a track's streams take their turns, the last first.
    pub takes_turns: bool,
    /// As in [`Attack`](super::Attack).
    pub adapts: bool,
    /// What the hashes on the host may take together.
    pub memory: u64,
    /// Ends the workers' part.
    pub stop: Stop,
    pub state: Mutex<State>,
    pub changed: Condvar,
}

impl Board {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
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

    /// Has the run end with `error`.
    pub fn fail(&self, error: Error) {
        self.update(|state| _ = state.news.error.get_or_insert(error));
    }

    pub fn end(&self) {
        self.update(|_| self.stop.request());
    }

    /// Wakes the streams whose queues have grown.
    pub fn notice_growth(&self, state: &mut State) {
        for (stream, source) in self.sources.iter().enumerate() {
            if let Guessing::Queued(queue) = &source.guessing {
                let size = queue.count().min(source.limit);
                state
                    .tracks
                    .iter_mut()
                    .for_each(|track| track.streams[stream].grow_to(size, source.shard));
            }
        }
        self.changed.notify_all();
    }

    /// What the ranks of each source are divided by, on a `track`.
    fn luck(&self, state: &State, track: &Track) -> Vec<f64> {
        let promises = self
            .sources
            .iter()
            .zip(&track.streams)
            .map(|(source, stream)| source.pace.promise(stream.next_position()));
        priority::luck(&Vec::from_iter(
            state.opened.iter().copied().zip(promises).filter(|_| self.adapts),
        ))
    }

    /// The streams that `device` could serve now.
    fn offers(&self, state: &State, device: usize) -> Vec<Offer> {
        let mut offers = Vec::new();
        for (index, track) in state.tracks.iter().enumerate() {
            let Ability::Able(speed) = track.abilities[device] else { continue };
            let is_needed = !state.roles[device].is_standby || track.is_left_to(device);
            if !is_needed || track.outclasses(&speed) || track.unsolved_groups == 0 {
                continue;
            }
            let (rate, seconds) = (track.hoped_rate(), speed.expected_seconds(track.class.cost));
            let luck = self.luck(state, track);
            let sharing =
                track.class.groups.first().map_or(1, |&group| self.groups[group].targets().len());
            let unfinished =
                track.streams.iter().enumerate().rev().filter(|(_, stream)| !stream.is_done());
            let open = unfinished.take(if self.takes_turns { 1 } else { usize::MAX });
            offers.extend(open.filter(|(_, stream)| stream.is_ready(device)).map(
                |(place, stream)| {
                    let rank = self.sources[place].pace.rank(stream.next_position());
                    let rank = luck
                        .get(place)
                        .filter(|_| rank >= priority::LIKELIEST)
                        .map_or(rank, |luck| {
                            ((rank as f64 / luck) as u64).max(priority::LIKELIEST)
                        });
                    let rank =
                        if track.class.follows { rank.saturating_mul(FOLLOWING) } else { rank };
                    let rate = self.sources[place].positions_a_second(rate, sharing);
                    Offer { track: index, stream: place, rank, rate, speed, seconds }
                },
            ));
        }
        offers
    }

    /// Waits for a tile for a worker of `device`, or for the end of the run.
    pub fn next(&self, device: usize) -> Option<Assignment> {
        let mut guard = self.lock();
        while !self.stop.is_requested() {
            let Some((offer, purpose)) =
                guard.shares.choose(self.offers(&guard, device).into_iter())
            else {
                self.changed.wait(&mut guard);
                continue;
            };
            let state = &mut *guard;
            let each = if state.roles[device].on_host {
                state.tracks[offer.track].class.cost.memory
            } else {
                0
            };
            // A track that is alone may always run: its cost was checked, and free memory moves.
            let memory = (each * offer.speed.width as u64).min(self.memory);
            if state.memory_in_use + memory > self.memory {
                self.changed.wait(&mut guard);
            } else if let Some(tile) =
                state.stream(offer).take(device, offer.speed.tile_hashes(), offer.speed.grain)
            {
                let is_wanted = |&group: &usize| tile.is_paired() || state.unsolved[group] > 0;
                let groups: Vec<usize> = tile.groups().iter().copied().filter(is_wanted).collect();
                if !state.roles[device].on_host && state.stream(offer).needs_reading(device) {
                    state.emptied.insert(device, offer);
                    self.changed.notify_all();
                }
                state.memory_in_use += memory;
                state.shares.charge(purpose, offer.seconds);
                return Some(Assignment {
                    tile,
                    offer,
                    groups,
                    device,
                    purpose,
                    memory,
                    started: Instant::now(),
                });
            } else {
                self.refill(&mut guard, device, offer);
            }
        }
        None
    }

    /// Reads parcels before they are asked for, until the end of the run. A GPU's own workers are
    /// busy enough with sending them.
    pub fn read_ahead(&self) {
        let mut state = self.lock();
        while !self.stop.is_requested() {
            match state.emptied.pop_first() {
                Some((device, offer)) if state.stream(offer).needs_reading(device) => {
                    self.refill(&mut state, device, offer)
                }
                Some(_) => {}
                None => self.changed.wait(&mut state),
            }
        }
    }

    /// Reads a stream's next parcel for `device`, without holding up the other workers.
    fn refill(&self, state: &mut MutexGuard<'_, State>, device: usize, offer: Offer) {
        let mut feed = state.stream(offer).lend_feed();
        feed.update_groups(|group| state.unsolved[group] > 0);
        let demand = Demand {
            tile_hashes: offer.speed.tile_hashes(),
            rate: offer.speed.rate().unwrap_or(0.0),
            on_host: state.roles[device].on_host,
        };
        match MutexGuard::unlocked(state, || {
            feed.read(&self.sources[offer.stream], &self.groups, demand)
        }) {
            Ok(draft) => {
                let serial = state.stream(offer).return_feed(feed, draft.is_some());
                if let Some((serial, draft)) = serial.zip(draft) {
                    let parcel = self.completed(state, draft);
                    // A stopgap may be relieved at any moment, and what was kept for it would hold up all progress.
                    let owner = Some(device).filter(|_| !state.roles[device].is_stopgap);
                    state.stream(offer).deliver(serial, parcel, owner);
                    state.advance(offer);
                }
            }
            Err(error) => state.news.error = Some(error),
        }
        self.changed.notify_all();
    }

    fn completed(&self, state: &mut MutexGuard<'_, State>, draft: Draft) -> Parcel {
        match draft {
            Draft::Whole(parcel) => parcel,
            Draft::Unspelled(crowd) => {
                self.changed.notify_all();
                MutexGuard::unlocked(state, || crowd.spelled())
            }
        }
    }

    /// The track of each group.
    pub fn tracks_of_groups(&self) -> Vec<u32> {
        let mut tracks = vec![0; self.groups.len()];
        for (track, index) in self.lock().tracks.iter().zip(0..) {
            track.class.groups.iter().for_each(|&group| tracks[group] = index);
        }
        tracks
    }

    /// Whether every device that takes part has finished a tile of each of its tracks.
    pub fn is_measured(&self, state: &State) -> bool {
        let mut abilities =
            state.tracks.iter().flat_map(|track| track.abilities.iter().zip(&state.roles));
        abilities.all(|(ability, role)| match ability {
            Ability::Able(speed) => role.is_standby || speed.rate().is_some(),
            Ability::Preparing => role.is_standby,
            Ability::Unable => true,
        })
    }

    pub fn is_solved(&self, group: usize) -> bool {
        self.lock().unsolved[group] == 0
    }

    /// Counts a tile's guesses together with its finds, so that neither is seen without the other.
    /// `working` is its share of the device's time.
    pub fn finish(
        &self,
        assignment: Assignment,
        working: Duration,
        searched: Duration,
        finds: Vec<Find>,
    ) {
        self.update(|state| {
            assignment.release(state);
            let Assignment { tile, offer, groups, device, started, .. } = assignment;
            let (track, hashes) = (&mut state.tracks[offer.track], groups.len() * tile.depth());
            if let (Ability::Able(speed), 1..) = (&mut track.abilities[device], hashes) {
                speed.observe(hashes, searched.as_secs_f64());
                if track.class.has_weak_filter() {
                    let confirming = started.elapsed().saturating_sub(searched);
                    speed.allow_for_confirming(hashes, confirming.as_secs_f64());
                }
            }
            track.release_outclassed();
            state.hashes += hashes as u64;
            state.working += working;
            let first = state.span.take().map_or(started, |span| span.start.min(started));
            state.span = Some(first..Instant::now());
            state.opened[offer.stream] += finds.len();
            finds.into_iter().for_each(|find| state.solve(offer.track, find));
            state.stream(offer).finish(tile);
            state.advance(offer);
        });
    }

    /// Returns a tile that was not done, for another device to do.
    pub fn give_back(&self, assignment: Assignment) {
        self.update(|state| {
            assignment.release(state);
            state.stream(assignment.offer).give_back(assignment.tile);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::super::attack::Attack;
    use super::super::feed::Feed;
    use super::super::plan::plan;
    use super::super::speed::Speed;
    use super::super::state::Role;
    use super::super::stream::Stream;
    use super::*;
    use saltmine_candidates::Mask;
    use saltmine_formats::{Hash, named};
    use std::sync::Arc;

    #[test]
    fn what_was_kept_for_cores_is_a_cards_once_that_outclasses_them() {
        let board = board_of_two([false; 2]);
        let [of_cores, of_card] = [0, 1].map(|device| board.next(device).unwrap());
        assert_eq!((of_cores.tile.position(0), of_card.tile.position(0)), (0, 1));
        if let Ability::Able(speed) = &mut board.lock().tracks[0].abilities[0] {
            speed.gives_way = true;
        }
        for (assignment, seconds) in [(of_cores, 1000), (of_card, 1)] {
            board.finish(assignment, Duration::ZERO, Duration::from_secs(seconds), Vec::new());
        }
        let next = board.next(1).unwrap();
        assert_eq!((next.tile.position(0), next.groups), (0, vec![1]));
    }

    /// Two salts by ten guesses, for two devices that take one hash at a time.
    fn board_of_two(are_stopgaps: [bool; 2]) -> Board {
        let scheme = named("md5crypt").unwrap();
        let hashes = [1, 2].map(|salt| Hash::new(scheme, b"", scheme.new_setting(0, [salt; 16])));
        let (groups, mut classes) = plan(&hashes, vec![0, 1], &[]);
        let sources = Attack::new(Arc::new("?d".parse::<Mask>().unwrap()), "").sources;
        let stream = Stream::new(Feed::new(&sources[0], &[0, 1], &[0, 0], false).unwrap());
        let track = Track::new(classes.remove(0), 2, vec![stream]);
        let speed = Speed::new(1, 1, 0.0, track.class.cost);
        let mut state = State::new(vec![track], &groups, vec![vec![0, 0]], 2);
        for is_stopgap in are_stopgaps {
            let device = state.add_device(Role { is_standby: false, on_host: true, is_stopgap });
            state.tracks[0].abilities[device] = Ability::Able(speed);
        }
        let (state, stop, changed) = (state.into(), Stop::default(), Condvar::new());
        Board {
            groups,
            sources,
            takes_turns: false,
            adapts: false,
            memory: 1,
            stop,
            state,
            changed,
        }
    }

    #[test]
    fn what_a_stopgap_leaves_comes_first_for_those_that_relieve_it() {
        let board = board_of_two([true, false]);
        assert_eq!(board.next(0).unwrap().groups, [0]);
        board.update(State::relieve_stopgap);
        let next = board.next(1).unwrap();
        assert_eq!((next.tile.position(0), next.groups), (0, vec![1]));
    }
}
