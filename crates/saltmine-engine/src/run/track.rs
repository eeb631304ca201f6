//! One class of groups on its way through the candidates, and how fast each device does it.

use super::plan::Class;
use super::tile::Tile;
use saltmine_candidates::{Chunk, Cursor};
use saltmine_schemes::search::Batch;
use saltmine_schemes::{Cost, Scheme};
use std::collections::VecDeque;

/// The work in a chunk. The longer it is, the fuller its buckets of one length; the shorter, the
/// closer the order of guesses stays to the given one.
const CHUNK_SECONDS: f64 = 2.0;
/// How much larger a tile may be than the last, which may have been too small to time well.
const GROWTH: usize = 8;

/// Whether a device does a track.
#[derive(Clone, Copy)]
pub enum Ability {
    /// Its searcher is still being built.
    Preparing,
    Able(Speed),
    Unable,
}

/// One device's measured speed on a track.
#[derive(Clone, Copy)]
pub struct Speed {
    pub width: usize,
    workers: usize,
    tile_seconds: f64,
    /// The size of its next tile.
    tile_hashes: usize,
    /// Hashes a second, by one worker.
    rate: Option<f64>,
    pub hashes: u64,
    pub batches: u64,
}

impl Speed {
    pub fn new(width: usize, workers: usize, tile_seconds: f64, cost: Cost) -> Self {
        let widths = ((tile_seconds / 8.0 / cost.seconds) as usize).clamp(1, GROWTH);
        Self {
            width,
            workers,
            tile_seconds,
            tile_hashes: width * widths,
            rate: None,
            hashes: 0,
            batches: 0,
        }
    }

    pub fn tile_hashes(&self) -> usize {
        self.tile_hashes
    }

    /// What its next tile should take.
    pub fn expected_seconds(&self, cost: Cost) -> f64 {
        self.rate.map_or(cost.seconds, |rate| self.tile_hashes as f64 / rate)
    }

    pub fn observe(&mut self, hashes: usize, seconds: f64) {
        self.hashes += hashes as u64;
        self.batches += 1;
        let measured = hashes as f64 / seconds;
        // The remnant of a chunk does not fill the device, so it can only show a higher speed.
        let rate = match self.rate {
            Some(rate) if measured < rate && seconds < self.tile_seconds / 2.0 => rate,
            Some(rate) if measured < 2.0 * rate => (rate + measured) / 2.0,
            _ => measured,
        };
        self.rate = Some(rate);
        let wanted = ((rate * self.tile_seconds) as usize)
            .min(self.tile_hashes * GROWTH)
            .min(Batch::MAX_HASHES);
        self.tile_hashes = (wanted / self.width).max(1) * self.width;
    }
}

/// Where a track's next chunk comes from.
pub enum Supply {
    Ready(Box<dyn Cursor>),
    /// A worker has the cursor.
    Reading,
    Exhausted,
}

pub struct Track {
    pub scheme: &'static dyn Scheme,
    pub cost: Cost,
    /// The groups that had unsolved targets when the last chunk was read.
    pub groups: Vec<usize>,
    pub unsolved_groups: usize,
    pub supply: Supply,
    pub queue: VecDeque<Tile>,
    pub tiles_out: usize,
    /// How many positions have been read.
    pub position: u64,
    pub skipped: u64,
    /// The workers' time that it has had, including what its running tiles should take.
    pub seconds: f64,
    /// One for each device.
    pub abilities: Vec<Ability>,
}

impl Track {
    pub fn new(class: Class, cursor: Box<dyn Cursor>, devices: usize) -> Self {
        Self {
            scheme: class.scheme,
            cost: class.cost,
            unsolved_groups: class.groups.len(),
            groups: class.groups,
            supply: Supply::Ready(cursor),
            queue: class.own_guesses.into_iter().collect(),
            tiles_out: 0,
            position: 0,
            skipped: 0,
            seconds: 0.0,
            abilities: vec![Ability::Preparing; devices],
        }
    }

    /// Whether any of it is still to be handed out.
    pub fn has_work(&self) -> bool {
        self.unsolved_groups > 0
            && !(self.queue.is_empty() && matches!(self.supply, Supply::Exhausted))
    }

    pub fn is_done(&self) -> bool {
        !self.has_work() && (self.tiles_out == 0 || self.unsolved_groups == 0)
    }

    fn speeds(&self) -> impl Iterator<Item = &Speed> {
        self.abilities.iter().filter_map(|ability| match ability {
            Ability::Able(speed) => Some(speed),
            _ => None,
        })
    }

    /// Hashes a second, if it had its devices to itself.
    pub fn rate(&self) -> f64 {
        self.speeds().filter_map(|speed| Some(speed.rate? * speed.workers as f64)).sum()
    }

    /// How many positions to read next, for a worker that wants `tile_hashes`. Chunks start small
    /// and double, so that the likeliest guesses are not held up by sorting.
    pub fn chunk_positions(&self, tile_hashes: usize) -> usize {
        let most = (self.rate() * CHUNK_SECONDS) as usize / self.groups.len();
        // Whole tiles, since a memory-hard remnant takes as long as a full batch.
        let depth = (tile_hashes / self.groups.len()).max(1);
        ((self.position as usize).min(most) / depth).max(1) * depth
    }

    pub fn add(&mut self, chunk: Chunk) {
        self.position += (chunk.guesses.count() + chunk.skipped) as u64;
        self.skipped += chunk.skipped as u64;
        self.queue.extend(Tile::new(chunk, self.groups.as_slice().into(), false));
    }

    /// The time for what has not been handed out, if there are `size` candidates in all.
    pub fn seconds_left(&self, size: Option<f64>) -> Option<f64> {
        if !self.has_work() {
            return Some(0.0);
        }
        let unread = (size? - self.position as f64).max(0.0) * self.unsolved_groups as f64;
        let queued: usize = self.queue.iter().map(Tile::hashes).sum();
        (self.rate() > 0.0).then(|| (unread + queued as f64) / self.rate())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cards_first_tile_holds_fifty_yescrypt_accounts_by_fifty_guesses() {
        let scheme = saltmine_schemes::named("yescrypt").unwrap();
        let cost = scheme.cost(&scheme.new_setting(5, [0; 16]));
        assert!(Speed::new(132 * 16, 2, 0.5, cost).tile_hashes() >= 50 * 50);
    }
}
