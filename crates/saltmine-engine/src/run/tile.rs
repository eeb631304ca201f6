//! The only unit of work: some groups × some guesses.

use saltmine_candidates::Chunk;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a parcel is kept for the device that it was sized for.
const RESERVED: Duration = Duration::from_secs(4);

/// What one reading of a source yields. It is handed out as tiles.
pub struct Parcel {
    pub chunk: Chunk,
    /// The groups that meet the chunk's guesses.
    pub groups: Vec<usize>,
    /// The positions that its groups have withstood once all of it is done.
    pub positions: Range<u64>,
    /// Of own guesses: the position in its owner's order of what stands at each position of the chunk.
    pub own_positions: Option<Vec<u16>>,
    /// Whether each group meets only the guess at its own place.
    pub is_paired: bool,
}

#[derive(Clone)]
pub struct Tile {
    pub parcel: Arc<Parcel>,
    /// The parcel's number among those of its stream.
    serial: u64,
    pub guesses: Range<usize>,
    groups: Range<usize>,
    /// The device that it is kept for, and since when.
    pub owner: Option<(usize, Instant)>,
}

/// Sorts the tiles of a stream as they are first handed out.
pub type Order = (u64, usize, usize);

impl Tile {
    /// All of `parcel`, unless that is nothing.
    pub fn new(parcel: Parcel, serial: u64) -> Option<Self> {
        let (guesses, groups) = (0..parcel.chunk.guesses.count(), 0..parcel.groups.len());
        let tile = Self { parcel: parcel.into(), serial, guesses, groups, owner: None };
        (tile.hashes() > 0).then_some(tile)
    }

    /// Another device's parcel is left whole, since a remnant can take a GPU as long as all of it.
    pub fn is_for(&self, device: usize) -> bool {
        self.owner.is_none_or(|(owner, since)| owner == device || since.elapsed() > RESERVED)
    }

    pub fn is_paired(&self) -> bool {
        self.parcel.is_paired
    }

    pub fn order(&self) -> Order {
        (self.serial, self.guesses.start, self.groups.start)
    }

    /// The position of guess number `guess` in its source.
    pub fn position(&self, guess: usize) -> u64 {
        let position = self.parcel.chunk.position(guess);
        self.parcel.own_positions.as_ref().map_or(position, |own| own[position as usize].into())
    }

    /// The groups that are through with the parcel once this and all earlier tiles are done.
    pub fn closes(&self) -> &[usize] {
        match self.guesses.end == self.parcel.chunk.guesses.count() {
            false => &[],
            true if self.is_paired() => &self.parcel.groups,
            true => self.groups(),
        }
    }

    pub fn groups(&self) -> &[usize] {
        &self.parcel.groups[self.groups.clone()]
    }

    /// How many guesses each of its groups gets.
    pub fn depth(&self) -> usize {
        if self.is_paired() { 1 } else { self.guesses.len() }
    }

    pub fn hashes(&self) -> usize {
        self.groups.len() * self.depth()
    }

    /// Keeps `queue` in that order.
    pub fn put_into(self, queue: &mut VecDeque<Self>) {
        queue.insert(queue.partition_point(|other| other.order() < self.order()), self);
    }

    /// Takes at most `most` hashes, and at least one, off the tile at `place` in `queue`. A guess reaches
    /// every group before the next reaches any, except that each `grain` of guesses stays together.
    pub fn take(
        queue: &mut VecDeque<Self>,
        place: usize,
        most: usize,
        grain: usize,
    ) -> Option<Self> {
        let mut tile = queue.remove(place)?;
        let mut cut = |tile: &mut Self, guesses: Option<usize>, groups: Option<usize>| {
            let mut rest = tile.clone();
            for (kept, left, count) in [
                (&mut tile.guesses, &mut rest.guesses, guesses),
                (&mut tile.groups, &mut rest.groups, groups),
            ] {
                if let Some(count) = count {
                    kept.end = kept.end.min(kept.start + count);
                    left.start = kept.end;
                }
            }
            if rest.hashes() > 0 {
                rest.put_into(queue);
            }
        };
        if tile.is_paired() {
            cut(&mut tile, Some(most), Some(most));
        } else {
            let depth = (most / tile.groups.len() / grain).max(1) * grain;
            cut(&mut tile, Some(depth.min(most)), None);
            let groups = most / tile.depth();
            cut(&mut tile, None, Some(groups));
        }
        Some(tile)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_any_size_cover_a_tile_exactly_once_and_in_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..400 {
            let (guesses, paired) = (rng.usize(1..30), round % 4 == 0);
            let groups = if paired { guesses } else { rng.usize(1..30) };
            let chunk = Chunk::of_words(vec![&b"x"[..]; guesses]);

            let parcel = Parcel {
                chunk,
                groups: (0..groups).collect(),
                positions: 0..1,
                own_positions: None,
                is_paired: paired,
            };
            let mut queue = VecDeque::from_iter(Tile::new(parcel, 0));
            let pairs = |tile: &Tile| -> Vec<(usize, usize)> {
                let grid =
                    tile.guesses.clone().flat_map(|g| tile.groups().iter().map(move |&s| (g, s)));
                grid.filter(|(guess, group)| !paired || guess == group).collect()
            };
            let (expected, mut covered) = (pairs(&queue[0]), Vec::new());
            let grain = 1 + round % 3 * 2;
            while !queue.is_empty() {
                let most = rng.usize(1..60);
                let piece = Tile::take(&mut queue, 0, most, grain).unwrap();
                assert!((1..=most).contains(&piece.hashes()));
                covered.extend(pairs(&piece));
            }
            if grain > 1 {
                covered.sort_unstable();
            }
            assert_eq!(covered, expected);
        }
    }
}
