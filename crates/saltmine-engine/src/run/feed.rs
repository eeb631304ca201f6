//! Reads one source for one track, a parcel at a time.

use super::attack::{Guessing, OwnGuesses, Source};
use super::plan::Group;
use super::tile::Parcel;
use crate::Result;
use saltmine_candidates::{Candidates, Chunk, Shard, ShardCursor};
use std::cmp::Reverse;

/// The most work in a parcel. The longer it is, the fuller its buckets of one length; the shorter,
/// the closer the guesses keep to their order, and the less a kill repeats.
const PARCEL_SECONDS: f64 = 2.0;
const MOST_OWN_GUESSES: usize = 1 << 18;

/// What the next parcel is sized by.
#[derive(Clone, Copy)]
pub struct Demand {
    pub tile_hashes: usize,
    /// The device's hashes a second, or zero.
    pub rate: f64,
}

pub struct Feed {
    /// Where the next parcel starts.
    pub position: u64,
    pub skipped: u64,
    /// The groups that have got as far as `position`.
    groups: Vec<usize>,
    /// The groups that an earlier run took further, each after where it joins; the nearest last.
    waiting: Vec<(u64, usize)>,
    /// How many positions this run has read.
    positions_read: u64,
    shard: Shard,
    cursor: Option<ShardCursor>,
    /// Whether the devices spell guesses for themselves.
    is_fast: bool,
    /// Of own guesses: the round that some groups have had.
    round: Option<Round>,
}

/// Own guesses up to `end`, for all groups.
#[derive(Default)]
struct Round {
    end: u64,
    groups_served: usize,
    /// Of the next group. Without salts one group is everybody, and takes many parcels.
    targets_served: usize,
    /// Of the next target. A default password may have a million.
    owners_served: usize,
    /// The groups that have more guesses after it.
    going_on: Vec<usize>,
}

impl Feed {
    /// A feed for `groups`, each of which starts at its position in `starts`.
    pub fn new(source: &Source, groups: &[usize], starts: &[u64], is_fast: bool) -> Result<Self> {
        let position = groups.iter().map(|&group| starts[group]).min().unwrap_or(0);
        let (groups, ahead): (Vec<usize>, Vec<usize>) =
            groups.iter().partition(|&&group| starts[group] == position);
        let mut waiting: Vec<(u64, usize)> =
            ahead.into_iter().map(|group| (starts[group], group)).collect();
        waiting.sort_unstable_by_key(|start| Reverse(*start));
        // A pipe must know all its readers before the first reads.
        let open = |candidates| ShardCursor::new(candidates, source.shard, position);
        let cursor = source.candidates().map(open).transpose()?;
        Ok(Self {
            position,
            skipped: 0,
            groups,
            waiting,
            positions_read: 0,
            shard: source.shard,
            cursor,
            is_fast,
            round: None,
        })
    }

    /// Drops the solved groups, and takes in those whose turn has come.
    pub fn update_groups(&mut self, is_unsolved: impl Fn(usize) -> bool) {
        if self.round.is_some() {
            return;
        }
        self.groups.retain(|&group| is_unsolved(group));
        let before = self.groups.len();
        while let Some(&(start, group)) = self.waiting.last()
            && (start <= self.position || self.groups.is_empty())
        {
            self.waiting.pop();
            self.position = start.max(self.position);
            self.groups.extend(is_unsolved(group).then_some(group));
        }
        if self.groups.len() > before {
            self.groups.sort_unstable();
            self.waiting.shrink_to_fit();
        }
    }

    /// The next parcel, which may be empty, or `None` if there is none now. Update the groups first.
    pub fn read(
        &mut self,
        source: &Source,
        groups: &[Group],
        demand: Demand,
    ) -> Result<Option<Parcel>> {
        let stop = self.waiting.last().map_or(source.limit, |(start, _)| source.limit.min(*start));
        if self.groups.is_empty() || self.position >= stop {
            return Ok(None);
        }
        match &source.guessing {
            Guessing::Fixed(candidates) => self.read_shared(&**candidates, stop, demand),
            Guessing::Queued(queue) => self.read_shared(queue, stop, demand),
            Guessing::Own(own) => Ok(Some(self.read_own(&**own, groups, stop, demand))),
        }
    }

    fn read_shared(
        &mut self,
        candidates: &dyn Candidates,
        stop: u64,
        demand: Demand,
    ) -> Result<Option<Parcel>> {
        // Parcels start small and grow, so that the likeliest guesses are not held up by sorting.
        let most = self
            .positions_read
            .min((demand.rate * PARCEL_SECONDS) as u64 / self.groups.len() as u64);
        // Whole tiles, since a memory-hard remnant takes as long as a full batch.
        let depth = (demand.tile_hashes / self.groups.len()).max(1) as u64;
        let (wanted, within) = ((most / depth).max(1) * depth, self.position..stop);
        let cursor = self.cursor.as_mut().expect("shared guesses have a cursor");
        let Some(chunk) = cursor.next(candidates, within, wanted, self.is_fast)? else {
            // Where the rest up to a waiting group is other shards', that group's turn has come.
            let is_due =
                !self.waiting.is_empty() && self.shard.stretch_from(self.position).start >= stop;
            return Ok(is_due.then(|| self.pass_to(stop)));
        };
        let positions = chunk.positions.clone();
        self.position = positions.end;
        self.positions_read +=
            self.shard.count_before(positions.end) - self.shard.count_before(positions.start);
        self.skipped += chunk.skipped as u64;
        Ok(Some(Parcel { chunk, groups: self.groups.clone(), positions, own_positions: None }))
    }

    fn pass_to(&mut self, position: u64) -> Parcel {
        self.position = position;
        let (chunk, groups) = (Chunk::default(), Vec::new());
        Parcel { chunk, groups, positions: position..position, own_positions: None }
    }

    fn read_own(
        &mut self,
        own: &dyn OwnGuesses,
        groups: &[Group],
        stop: u64,
        demand: Demand,
    ) -> Parcel {
        let wanted = demand.tile_hashes.min(MOST_OWN_GUESSES);
        let mut round = self.round.take().unwrap_or_else(|| {
            // Finding an account's words takes longer than a fast hash, so rounds deepen.
            let targets = self.groups.iter().flat_map(|&group| groups[group].targets());
            let owners: usize = targets.map(|target| own.owners(target).max(1)).sum();
            let depth = (wanted / owners).max(1) as u64 * self.shard.count();
            Round {
                end: stop.min(self.position + depth.max(self.position / 2)),
                ..Round::default()
            }
        });
        let (mut positions, mut guesses) = (self.position..round.end, Vec::new());
        for _ in 0..MOST_OWN_GUESSES {
            let next = self.groups.get(round.groups_served).filter(|_| guesses.len() < wanted);
            let Some(&group) = next else { break };
            let target = groups[group].target(round.targets_served);
            let mut add = |position, guess: &[u8]| {
                if self.shard.has(position) {
                    guesses.push((group, guess.to_vec(), position));
                }
            };
            if round.owners_served < own.owners(target)
                && own.spell(target, round.owners_served, positions.clone(), &mut add)
                && round.going_on.last() != Some(&group)
            {
                round.going_on.push(group);
            }
            round.owners_served += 1;
            if round.owners_served >= own.owners(target) {
                (round.targets_served, round.owners_served) = (round.targets_served + 1, 0);
            }
            if round.targets_served == groups[group].targets().len() {
                (round.groups_served, round.targets_served) = (round.groups_served + 1, 0);
            }
        }
        guesses.chunk_by_mut(|a, b| a.0 == b.0).for_each(<[_]>::sort_unstable);
        if round.targets_served > 0 || round.owners_served > 0 {
            positions.end = positions.start;
        }
        if round.groups_served < self.groups.len() {
            self.round = Some(round);
        } else {
            (self.position, self.groups) = (round.end, round.going_on);
        }
        guesses.dedup_by(|a, b| (a.0, &a.1) == (b.0, &b.1));
        let chunk = Chunk::of_words(guesses.iter().map(|(_, guess, _)| &guess[..]));
        let sorted =
            (0..chunk.guesses.count()).map(|guess| &guesses[chunk.position(guess) as usize]);
        let (groups, own_positions) =
            sorted.map(|(group, _, position)| (*group, *position)).unzip();
        Parcel { chunk, groups, positions, own_positions: Some(own_positions) }
    }
}
