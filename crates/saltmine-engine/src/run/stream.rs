//! One track's way through one source: the tiles to hand out, and how far its groups surely are.

use super::feed::Feed;
use super::tile::{Order, Parcel, Tile};
use saltmine_candidates::Shard;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Instant;

pub struct Stream {
    /// Away while a worker reads from it.
    feed: Option<Feed>,
    is_exhausted: bool,
    /// The feed's, as of its last return.
    position: u64,
    pub skipped: u64,
    parcels: u64,
    queue: VecDeque<Tile>,
    /// The tiles in workers' hands, and the parcels that they are spelling.
    out: BTreeSet<Order>,
    /// The groups and positions of finished tiles that would close a parcel, if no earlier tile were
    /// unfinished. Their guesses are not kept, since a card may get gigabytes ahead of a core.
    closing: BTreeMap<Order, (Vec<usize>, u64)>,
}

impl Stream {
    pub fn new(feed: Feed) -> Self {
        Self {
            position: feed.position,
            feed: Some(feed),
            is_exhausted: false,
            skipped: 0,
            parcels: 0,
            queue: VecDeque::new(),
            out: BTreeSet::new(),
            closing: BTreeMap::new(),
        }
    }

    /// Whether any of it is still to be handed out.
    pub fn has_work(&self) -> bool {
        !self.queue.is_empty() || !self.is_exhausted
    }

    /// The place of the first tile that `device` may take. At the end all help with what is left.
    fn first_for(&self, device: usize) -> Option<usize> {
        self.queue.iter().position(|tile| self.is_exhausted || tile.is_for(device))
    }

    /// Whether a worker of `device` could take a tile or the feed now.
    pub fn is_ready(&self, device: usize) -> bool {
        self.first_for(device).is_some() || !self.is_exhausted && self.feed.is_some()
    }

    pub fn needs_reading(&self, device: usize) -> bool {
        self.first_for(device).is_none() && self.is_ready(device)
    }

    pub fn has_tiles_out(&self) -> bool {
        !self.out.is_empty()
    }

    pub fn is_done(&self) -> bool {
        !self.has_work() && !self.has_tiles_out()
    }

    /// About where its next tile starts.
    pub fn next_position(&self) -> u64 {
        let within = |tile: &Tile| {
            if tile.parcel.own_positions.is_some() { 0 } else { tile.guesses.start as u64 }
        };
        self.queue.front().map_or(self.position, |tile| tile.parcel.positions.start + within(tile))
    }

    /// How far its source has been read.
    pub fn read_to(&self) -> u64 {
        self.position
    }

    pub fn queued_hashes(&self) -> usize {
        self.queue.iter().map(Tile::hashes).sum()
    }

    pub fn lend_feed(&mut self) -> Feed {
        self.feed.take().expect("a stream that is ready and has no tiles has its feed")
    }

    /// If the feed `has_read` a parcel, returns its number. No group gets past it until it is delivered and done.
    pub fn return_feed(&mut self, feed: Feed, has_read: bool) -> Option<u64> {
        (self.position, self.skipped, self.is_exhausted) = (feed.position, feed.skipped, !has_read);
        self.feed = Some(feed);
        self.parcels += 1;
        has_read.then_some(self.parcels).inspect(|&serial| _ = self.out.insert((serial, 0, 0)))
    }

    /// Takes the parcel with that number, which is kept for its `owner`, if it has one.
    pub fn deliver(&mut self, serial: u64, parcel: Parcel, owner: Option<usize>) {
        self.out.remove(&(serial, 0, 0));
        if let Some(mut tile) = Tile::new(parcel, serial) {
            tile.owner = owner.map(|device| (device, Instant::now()));
            tile.put_into(&mut self.queue);
        }
    }

    /// Notes that its source now has `size` guesses.
    pub fn grow_to(&mut self, size: u64, shard: Shard) {
        self.is_exhausted &= shard.stretch_from(self.position).start >= size;
    }

    pub fn take(&mut self, device: usize, most_hashes: usize, grain: usize) -> Option<Tile> {
        let place = self.first_for(device)?;
        Tile::take(&mut self.queue, place, most_hashes, grain)
            .inspect(|tile| _ = self.out.insert(tile.order()))
    }

    pub fn give_back(&mut self, tile: Tile) {
        self.out.remove(&tile.order());
        tile.put_into(&mut self.queue);
        self.queue.iter_mut().for_each(|tile| tile.owner = None);
    }

    /// Leaves to the others what was kept for `device`.
    pub fn release(&mut self, device: usize) {
        self.queue
            .iter_mut()
            .for_each(|tile| _ = tile.owner.take_if(|(owner, _)| *owner == device));
    }

    /// Takes a tile that is done.
    pub fn finish(&mut self, tile: Tile) {
        self.out.remove(&tile.order());
        if !tile.closes().is_empty() {
            self.closing.insert(tile.order(), (tile.closes().into(), tile.parcel.positions.end));
        }
    }

    /// Tells `reach` of the groups that have by now withstood every guess before some position.
    pub fn advance(&mut self, mut reach: impl FnMut(&[usize], u64)) {
        let unfinished =
            self.out.first().copied().into_iter().chain(self.queue.front().map(Tile::order)).min();
        while let Some(first) = self.closing.first_entry()
            && unfinished.is_none_or(|turn| *first.key() < turn)
        {
            let (groups, position) = first.remove();
            reach(&groups, position);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::attack::Attack;
    use super::super::feed::{Demand, Draft};
    use super::*;
    use saltmine_candidates::{Mask, MaskOptions};
    use std::sync::Arc;

    #[test]
    fn no_group_is_said_to_be_past_a_guess_that_it_has_not_met() {
        let mut rng = fastrand::Rng::with_seed(1);
        // Two lengths at each place, so that parcels are not in the order of their positions.
        let options = MaskOptions {
            custom_sets: [Some("aéb".into()), None, None, None],
            ..MaskOptions::default()
        };
        let attack = Attack::new(Arc::new(Mask::new(b"?1?1?1?1", &options).unwrap()), "");
        for _ in 0..300 {
            let starts: Vec<u64> = (0..rng.usize(1..9)).map(|_| rng.u64(..4) * 27).collect();
            let mut stream = Stream::new(
                Feed::new(&attack.sources[0], &Vec::from_iter(0..starts.len()), &starts, false)
                    .unwrap(),
            );
            let (mut next, mut out, mut drafts) = (starts.clone(), Vec::new(), Vec::new());
            let mut met: Vec<Vec<bool>> =
                starts.iter().map(|&start| (0..81).map(|i| i < start).collect()).collect();
            while !stream.is_done() {
                let device = rng.usize(..2);
                if stream.is_ready(device) && rng.bool() {
                    let tile_hashes = rng.usize(1..20);
                    out.extend(stream.take(device, tile_hashes, rng.usize(1..5)).or_else(|| {
                        let mut feed = stream.lend_feed();
                        feed.update_groups(|_| true);
                        let parcel = feed.read(
                            &attack.sources[0],
                            &[],
                            Demand { tile_hashes, rate: 1e3, on_host: true },
                        );
                        let draft = parcel.unwrap();
                        drafts.extend(stream.return_feed(feed, draft.is_some()).zip(draft));
                        None
                    }));
                } else if !drafts.is_empty() && rng.bool() {
                    let (serial, Draft::Whole(parcel)) =
                        drafts.swap_remove(rng.usize(..drafts.len()))
                    else {
                        panic!("a mask is read whole")
                    };
                    stream.deliver(serial, parcel, Some(device));
                } else if !out.is_empty() {
                    let tile = out.swap_remove(rng.usize(..out.len()));
                    if rng.u8(..4) == 0 {
                        stream.give_back(tile);
                        continue;
                    }
                    for (guess, &group) in
                        tile.guesses.clone().flat_map(|g| tile.groups().iter().map(move |s| (g, s)))
                    {
                        assert!(!std::mem::replace(
                            &mut met[group][tile.position(guess) as usize],
                            true
                        ));
                    }
                    stream.finish(tile);
                }
                stream.advance(|groups, position| {
                    for &group in groups {
                        assert!(met[group][..position as usize].iter().all(|met| *met));
                        next[group] = position;
                    }
                });
            }
            assert!(next.iter().all(|&position| position == 81));
        }
    }
}
