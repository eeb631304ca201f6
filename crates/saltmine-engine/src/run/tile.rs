//! The only unit of work: some groups × some guesses.

use saltmine_candidates::Chunk;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub struct Tile {
    pub chunk: Arc<Chunk>,
    pub guesses: Range<usize>,
    all_groups: Arc<[usize]>,
    groups: Range<usize>,
    /// Whether each group meets only the guess at its own place.
    pub paired: bool,
}

impl Tile {
    /// All of `chunk` × all of `groups`, unless that is nothing.
    pub fn new(chunk: Chunk, groups: Arc<[usize]>, paired: bool) -> Option<Self> {
        let guesses = 0..chunk.guesses.count();
        let tile = Self {
            chunk: chunk.into(),
            guesses,
            groups: 0..groups.len(),
            all_groups: groups,
            paired,
        };
        (tile.hashes() > 0).then_some(tile)
    }

    pub fn groups(&self) -> &[usize] {
        &self.all_groups[self.groups.clone()]
    }

    /// How many guesses each of its groups gets.
    pub fn depth(&self) -> usize {
        if self.paired { 1 } else { self.guesses.len() }
    }

    pub fn hashes(&self) -> usize {
        self.groups.len() * self.depth()
    }

    /// Takes at most `most` hashes, and at least one, off the front of `queue`. A guess reaches
    /// every group before the next reaches any.
    pub fn take(queue: &mut VecDeque<Self>, most: usize) -> Option<Self> {
        let mut tile = queue.pop_front()?;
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
                queue.push_front(rest);
            }
        };
        if tile.paired {
            cut(&mut tile, Some(most), Some(most));
        } else {
            let depth = (most / tile.groups.len()).max(1);
            cut(&mut tile, Some(depth), None);
            cut(&mut tile, None, Some(most));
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
            let mut queue = VecDeque::from_iter(Tile::new(chunk, (0..groups).collect(), paired));
            let pairs = |tile: &Tile| -> Vec<(usize, usize)> {
                let grid =
                    tile.guesses.clone().flat_map(|g| tile.groups().iter().map(move |&s| (g, s)));
                grid.filter(|(guess, group)| !paired || guess == group).collect()
            };
            let (expected, mut covered) = (pairs(&queue[0]), Vec::new());
            while !queue.is_empty() {
                let most = rng.usize(1..60);
                let piece = Tile::take(&mut queue, most).unwrap();
                assert!((1..=most).contains(&piece.hashes()));
                covered.extend(pairs(&piece));
            }
            assert_eq!(covered, expected);
        }
    }
}
