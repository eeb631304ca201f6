//! Finds a hash in a list by its id, with one read of far memory. A general map takes two.

use crate::HashId;
use foldhash::fast::RandomState;
use std::hash::BuildHasher;

/// A digest of an id, so that the table grows without reading the list, and its place from 1.
type Slot = (u32, u32);

#[derive(Debug, Default)]
pub struct Places {
    /// Each stands in the first that was free, from where its digest points.
    slots: Vec<Slot>,
    count: usize,
    hasher: RandomState,
}

impl Places {
    /// The place of `id` among `ids`. If it is new, that is their end, where the caller must put it.
    pub fn find_or_add(&mut self, id: HashId, ids: &[HashId]) -> usize {
        if 4 * self.count >= 3 * self.slots.len() {
            self.grow();
        }
        let digest = self.hasher.hash_one(id) as u32;
        let at = self.search(digest, |(own, place)| own == digest && ids[place as usize - 1] == id);
        if self.slots[at].1 == 0 {
            self.slots[at] = (digest, ids.len() as u32 + 1);
            self.count += 1;
        }
        self.slots[at].1 as usize - 1
    }

    /// Takes in those at the end of `ids` that it lacks.
    pub fn catch_up(&mut self, ids: &[HashId]) {
        (self.count..ids.len()).for_each(|place| _ = self.find_or_add(ids[place], &ids[..place]));
    }

    /// The first slot for `digest` that is free or `is_wanted`.
    fn search(&self, digest: u32, is_wanted: impl Fn(Slot) -> bool) -> usize {
        let first = ((u64::from(digest) * self.slots.len() as u64) >> 32) as usize;
        let mut order = (first..self.slots.len()).chain(0..first);
        order
            .find(|&at| self.slots[at].1 == 0 || is_wanted(self.slots[at]))
            .expect("a quarter is free")
    }

    fn grow(&mut self) {
        let larger = vec![(0, 0); (2 * self.slots.len()).max(16)];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.1 > 0)
        {
            let at = self.search(slot.0, |_| false);
            self.slots[at] = slot;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use saltmine_formats::{Hash, named};

    #[test]
    fn an_id_keeps_its_first_place_as_the_table_grows_or_is_rebuilt() {
        let (mut rng, nt) = (fastrand::Rng::with_seed(1), named("nt").unwrap());
        let (mut places, mut ids) = (Places::default(), Vec::new());
        for step in 0..4000 {
            let id = HashId::of(&Hash::read(nt, &format!("{:032x}", rng.u32(..2000))).unwrap());
            let known = ids.iter().position(|&other| other == id);
            assert_eq!(places.find_or_add(id, &ids), known.unwrap_or(ids.len()));
            ids.extend(known.is_none().then_some(id));
            if step % 1500 == 0 {
                places = Places::default();
                places.catch_up(&ids);
            }
        }
    }
}
