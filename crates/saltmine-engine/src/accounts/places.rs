//! Finds a hash in a list by its id, in a third of the memory that a map of the ids would take.

use crate::HashId;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::BuildHasher;

#[derive(Debug, Default)]
pub struct Places {
    /// Each after a digest of its id, so that the table grows without reading the list.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

/// The table goes by both ends of a key.
fn spread(digest: u32) -> u64 {
    u64::from(digest).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Places {
    /// The place of `id` among `ids`. If it is new, that is their end, where the caller must put it.
    pub fn find_or_add(&mut self, id: HashId, ids: &[HashId]) -> usize {
        let digest = self.hasher.hash_one(id) as u32;
        let is_it = |&(own, place): &(u32, u32)| own == digest && ids[place as usize] == id;
        let entry = self.table.entry(spread(digest), is_it, |&(own, _)| spread(own));
        entry.or_insert((digest, ids.len() as u32)).get().1 as usize
    }

    /// Takes in those at the end of `ids` that it lacks.
    pub fn catch_up(&mut self, ids: &[HashId]) {
        (self.table.len()..ids.len())
            .for_each(|place| _ = self.find_or_add(ids[place], &ids[..place]));
    }
}
