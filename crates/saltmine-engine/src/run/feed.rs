//! Reads one source for one track, a parcel at a time.

use super::attack::{Guessing, OwnGuesses, Source};
use super::crowd::Crowd;
use super::plan::Group;
use super::round::Round;
use super::tile::Parcel;
use crate::Result;
use saltmine_candidates::{Candidates, Chunk, Shard, ShardCursor};
use std::cmp::Reverse;
use std::sync::Arc;

/// The most work in a parcel. The longer it is, the fuller its buckets of one length; the shorter,
/// the closer the guesses keep to their order, and the less a kill repeats.
const PARCEL_SECONDS: f64 = 2.0;
/// Cores gain nothing from more guesses than these, or than they try in so long, and they take memory.
const ENOUGH_FOR_CORES: u64 = 1 << 22;
const ENOUGH_SECONDS: f64 = 0.4;

/// What the next parcel is sized by.
#[derive(Clone, Copy)]
pub struct Demand {
    pub tile_hashes: usize,
    /// The device's hashes a second, or zero.
    pub rate: f64,
    pub on_host: bool,
}

/// What one reading yields.
pub enum Draft {
    Whole(Parcel),
    /// Its reader spells it without the feed, so that other workers can do the same meanwhile.
    Unspelled(Crowd),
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
    ) -> Result<Option<Draft>> {
        let stop = self.waiting.last().map_or(source.limit, |(start, _)| source.limit.min(*start));
        if self.round.is_none() && (self.groups.is_empty() || self.position >= stop) {
            return Ok(None);
        }
        let candidates: &dyn Candidates = match &source.guessing {
            Guessing::Fixed(candidates) => &**candidates,
            Guessing::Queued(queue) => queue,
            Guessing::Own(own) => return Ok(Some(self.read_own(own, groups, stop, demand))),
        };
        Ok(self.read_shared(candidates, stop, demand)?.map(Draft::Whole))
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
        let enough =
            ENOUGH_FOR_CORES.max((demand.rate * ENOUGH_SECONDS) as u64 / self.groups.len() as u64);
        let most = if demand.on_host { most.min(enough) } else { most };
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
        Ok(Some(Parcel {
            chunk,
            groups: self.groups.clone(),
            positions,
            own_positions: None,
            is_paired: false,
        }))
    }

    fn pass_to(&mut self, position: u64) -> Parcel {
        self.position = position;
        let (chunk, groups) = (Chunk::default(), Vec::new());
        Parcel {
            chunk,
            groups,
            positions: position..position,
            own_positions: None,
            is_paired: false,
        }
    }

    fn read_own(
        &mut self,
        own: &Arc<dyn OwnGuesses>,
        groups: &[Group],
        stop: u64,
        demand: Demand,
    ) -> Draft {
        let mut round = self.round.take().unwrap_or_else(|| {
            let served = std::mem::take(&mut self.groups);
            Round::new(served, self.shard, self.is_fast).within(
                self.position..stop,
                &**own,
                groups,
                demand.tile_hashes,
            )
        });
        let draft = round.next(own, groups, demand);
        match round.is_over() {
            true => (self.position, self.groups) = (round.positions.end, round.going_on),
            false => self.round = Some(round),
        }
        draft
    }
}
