//! Finds hashes by their ids, and lists them in the order of those.

use super::HashId;
use rayon::prelude::*;
use saltmine_formats::Hash;
use std::borrow::Cow;

/// A search by halves takes about as long as so many steps through a list.
const STEPS_TO_A_SEARCH: usize = 16;

/// The ids of some hashes in rising order, each with its place among them.
pub struct Index<'a> {
    ids: Cow<'a, [HashId]>,
    /// The start of each id above its place. Few comparisons need more.
    keys: Vec<u64>,
}

fn start_of(id: HashId) -> u64 {
    (u128::from_be_bytes(id.0) >> 96) as u64
}

fn place_in(key: u64) -> usize {
    key as u32 as usize
}

impl<'a> Index<'a> {
    pub fn new(ids: impl Into<Cow<'a, [HashId]>>) -> Self {
        let ids: Cow<'a, [HashId]> = ids.into();
        let mut keys =
            Vec::from_iter(ids.iter().zip(0..).map(|(&id, place)| start_of(id) << 32 | place));
        keys.par_sort_unstable();
        for alike in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|alike| alike.len() > 1) {
            alike.sort_by_key(|&key| ids[place_in(key)]);
        }
        Self { ids, keys }
    }

    pub fn of(hashes: &[Hash]) -> Self {
        Self::new(hashes.par_iter().map(HashId::of).collect::<Vec<HashId>>())
    }

    pub fn count(&self) -> usize {
        self.keys.len()
    }

    /// Those from `first` to `last`, in rising order.
    pub fn between(
        &self,
        first: HashId,
        last: HashId,
    ) -> impl ExactSizeIterator<Item = (HashId, usize)> {
        let order = |key: u64, id: HashId| {
            (key >> 32).cmp(&start_of(id)).then_with(|| self.ids[place_in(key)].cmp(&id))
        };
        let rest = &self.keys[self.keys.partition_point(|&key| order(key, first).is_lt())..];
        let keys = &rest[..rest.partition_point(|&key| order(key, last).is_le())];
        keys.iter().map(|&key| (self.ids[place_in(key)], place_in(key)))
    }

    /// All of them, in rising order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (HashId, usize)> {
        self.between(HashId([0; 16]), HashId([u8::MAX; 16]))
    }

    pub fn places_of(&self, id: HashId) -> impl Iterator<Item = usize> {
        self.between(id, id).map(|(_, place)| place)
    }

    /// Those that are among the sorted `ids`, each by its place there and its own.
    pub fn common(&self, ids: &[HashId]) -> Vec<(usize, usize)> {
        let Some((&first, &last)) = ids.first().zip(ids.last()) else { return Vec::new() };
        let near = self.between(first, last);
        if near.len() > STEPS_TO_A_SEARCH * ids.len() {
            let places = |(member, &id)| self.places_of(id).map(move |place| (member, place));
            return ids.iter().enumerate().flat_map(places).collect();
        }
        let mut member = 0;
        let find = |(id, place): (HashId, usize)| {
            member += ids[member..].iter().take_while(|&&other| other < id).count();
            (ids.get(member) == Some(&id)).then_some((member, place))
        };
        // Gathered first, so that the reads of far places overlap.
        Vec::from_iter(near).into_iter().filter_map(find).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_that_begin_alike_or_come_twice_are_found_in_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut some = |count| {
            let id = |_| HashId((rng.u128(..4) << 126 | rng.u128(..40)).to_be_bytes());
            Vec::from_iter((0..count).map(id))
        };
        for (own, others) in [(0, 5), (5, 0), (3, 100), (100, 100), (900, 4)] {
            let (ids, mut page) = (some(own), some(others));
            page.sort();
            page.dedup();
            let (index, mut sorted) =
                (Index::new(&ids), Vec::from_iter(ids.iter().copied().zip(0..)));
            sorted.sort();
            assert!(index.entries().eq(sorted.iter().copied()));
            let on_page = |&(id, place)| Some((page.binary_search(&id).ok()?, place));
            assert_eq!(index.common(&page), Vec::from_iter(sorted.iter().filter_map(on_page)));
        }
    }
}
