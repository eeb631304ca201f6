//! The accounts' own guesses at some positions, for one group after another.

use super::attack::{CROWD, OwnGuesses};
use super::crowd::Crowd;
use super::feed::{Demand, Draft};
use super::plan::Group;
use super::tile::Parcel;
use saltmine_candidates::{Chunk, Shard};
use std::ops::Range;
use std::sync::Arc;

const MOST_GUESSES: usize = 1 << 18;
/// Finding an account's words takes as long as so many guesses in bulk, so a crowd's round has no fewer.
const CROWD_DEPTH: u64 = 32;
/// Those of a crowd that a core spells and then tries, while they are in its cache.
const GUESSES_TO_A_CORE: usize = 1 << 16;

pub struct Round {
    pub positions: Range<u64>,
    /// The groups that have more guesses after it.
    pub going_on: Vec<usize>,
    groups: Vec<usize>,
    shard: Shard,
    is_fast: bool,
    /// The next group, its next target, and that one's next owner. Without salts one group is
    /// everybody, and a default password may have a million owners.
    next: [usize; 3],
}

impl Round {
    pub fn new(groups: Vec<usize>, shard: Shard, is_fast: bool) -> Self {
        Self { positions: 0..0, going_on: Vec::new(), groups, shard, is_fast, next: [0; 3] }
    }

    /// The same for the first of `positions`. Rounds deepen, since each finds every account's words anew.
    pub fn within(
        self,
        positions: Range<u64>,
        own: &dyn OwnGuesses,
        groups: &[Group],
        tile_hashes: usize,
    ) -> Self {
        let targets = self.groups.iter().flat_map(|&group| groups[group].targets());
        let owners: usize = targets.map(|target| own.owners(target).max(1)).sum();
        let depth = ((tile_hashes.min(MOST_GUESSES) / owners).max(1) as u64 * self.shard.count())
            .max(positions.start / 2);
        let depth = match self.groups.iter().all(|&group| self.is_crowd(&groups[group])) {
            true if positions.end - positions.start <= 4 * CROWD_DEPTH => 4 * CROWD_DEPTH,
            true => depth.max(CROWD_DEPTH),
            false => depth,
        };
        Self { positions: positions.start..positions.end.min(positions.start + depth), ..self }
    }

    fn is_crowd(&self, group: &Group) -> bool {
        self.is_fast && group.targets().len() >= CROWD
    }

    pub fn is_over(&self) -> bool {
        self.next[0] == self.groups.len()
    }

    /// Moves past the next owner of the next group, and returns its target and number, unless that target has none.
    fn take_owner(&mut self, own: &dyn OwnGuesses, groups: &[Group]) -> Option<(usize, usize)> {
        let [group, place, owner] = self.next;
        let (members, owners) = (&groups[self.groups[group]], |target| own.owners(target));
        let target = members.target(place);
        self.next = match owner + 1 < owners(target) {
            true => [group, place, owner + 1],
            false if place + 1 < members.targets().len() => [group, place + 1, 0],
            false => [group + 1, 0, 0],
        };
        (owner < owners(target)).then_some((target, owner))
    }

    fn go_on(&mut self, group: usize, has_more: bool) {
        if has_more && self.going_on.last() != Some(&group) {
            self.going_on.push(group);
        }
    }

    /// The positions that the groups of the last parcel have withstood once that is done.
    fn reached(&self) -> Range<u64> {
        if self.next[1..] == [0, 0] {
            self.positions.clone()
        } else {
            self.positions.start..self.positions.start
        }
    }

    /// Its next parcel, which may be empty. It must not be over.
    pub fn next(&mut self, own: &Arc<dyn OwnGuesses>, groups: &[Group], demand: Demand) -> Draft {
        if !self.is_crowd(&groups[self.groups[self.next[0]]]) {
            Draft::Whole(self.in_pairs(&**own, groups, demand.tile_hashes.min(MOST_GUESSES)))
        } else if demand.on_host {
            Draft::Unspelled(self.of_crowd(own, groups, GUESSES_TO_A_CORE))
        } else {
            Draft::Whole(self.of_crowd(own, groups, MOST_GUESSES).spelled_on_all_cores())
        }
    }

    fn of_crowd(&mut self, own: &Arc<dyn OwnGuesses>, groups: &[Group], guesses: usize) -> Crowd {
        let (place, mut owners, positions) = (self.next[0], Vec::new(), self.positions.clone());
        let most = (guesses / (positions.end - positions.start) as usize).max(1);
        while self.next[0] == place && owners.len() < most {
            owners.extend(self.take_owner(&**own, groups));
        }
        let has_more = |&(target, owner): &(usize, usize)| {
            own.spell(target, owner, positions.end..positions.end, &mut |_, _| {})
        };
        let group = self.groups[place];
        self.go_on(group, self.going_on.last() == Some(&group) || owners.iter().any(has_more));
        Crowd {
            own: own.clone(),
            owners,
            group,
            positions,
            reached: self.reached(),
            shard: self.shard,
        }
    }

    fn in_pairs(&mut self, own: &dyn OwnGuesses, groups: &[Group], wanted: usize) -> Parcel {
        let mut guesses = Vec::new();
        for _ in 0..MOST_GUESSES {
            let next = self
                .groups
                .get(self.next[0])
                .filter(|&&group| guesses.len() < wanted && !self.is_crowd(&groups[group]));
            let Some(&group) = next else { break };
            let Some((target, owner)) = self.take_owner(own, groups) else { continue };
            let has_more =
                own.spell(target, owner, self.positions.clone(), &mut |position, guess| {
                    guesses.extend(
                        self.shard.has(position).then(|| (group, guess.to_vec(), position as u16)),
                    );
                });
            self.go_on(group, has_more);
        }
        guesses.chunk_by_mut(|a, b| a.0 == b.0).for_each(<[_]>::sort_unstable);
        guesses.dedup_by(|a, b| (a.0, &a.1) == (b.0, &b.1));
        let chunk = Chunk::of_words(guesses.iter().map(|(_, guess, _)| &guess[..]));
        let groups = (0..chunk.guesses.count())
            .map(|guess| guesses[chunk.position(guess) as usize].0)
            .collect();
        let own_positions = Some(guesses.iter().map(|(.., position)| *position).collect());
        Parcel { chunk, groups, positions: self.reached(), own_positions, is_paired: true }
    }
}
