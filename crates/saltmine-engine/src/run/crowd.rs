//! Spells the own guesses of many accounts that share a salt.

use super::attack::OwnGuesses;
use super::tile::Parcel;
use saltmine_candidates::{Chunk, Shard};
use std::ops::Range;
use std::sync::Arc;

/// About how many guesses one thread spells at a time, where all share the work.
const GUESSES_TO_A_PART: usize = 1 << 13;

/// All that a parcel is made from.
pub struct Crowd {
    pub own: Arc<dyn OwnGuesses>,
    /// Each by its hash's place, and its number among that one's owners.
    pub owners: Vec<(usize, usize)>,
    pub group: usize,
    /// Those to spell, of each owner's order.
    pub positions: Range<u64>,
    /// The parcel's own.
    pub reached: Range<u64>,
    pub shard: Shard,
}

impl Crowd {
    pub fn spelled(&self) -> Parcel {
        self.in_parts_of(self.owners.len())
    }

    pub fn spelled_on_all_cores(&self) -> Parcel {
        self.in_parts_of(GUESSES_TO_A_PART / self.depth())
    }

    fn depth(&self) -> usize {
        (self.positions.end - self.positions.start) as usize
    }

    fn in_parts_of(&self, owners: usize) -> Parcel {
        let parts = Vec::from_iter(self.owners.chunks(owners.max(1)));
        let (chunk, positions) = Chunk::spelled_in(&parts, |owners, add| {
            let mut positions = Vec::with_capacity(owners.len() * self.depth());
            for &(target, owner) in *owners {
                self.own.spell(target, owner, self.positions.clone(), &mut |position, guess| {
                    if self.shard.has(position) {
                        add.push(guess);
                        positions.push(position as u16);
                    }
                });
            }
            positions
        });
        Parcel {
            chunk,
            groups: vec![self.group],
            positions: self.reached.clone(),
            own_positions: Some(positions.concat()),
            is_paired: false,
        }
    }
}
