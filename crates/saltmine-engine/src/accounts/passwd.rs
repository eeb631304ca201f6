//! Joins each passwd entry to the entry that has its hash.

use super::Accounts;
use foldhash::HashMap;
use std::path::Path;

impl Accounts {
    /// Hands each passwd entry's details to the entries of its name that have none, and drops it
    /// if there are any. Where several machines' files are given, a folder's own passwd wins.
    pub(super) fn join_passwd_entries(&mut self) {
        let stand_ins = std::mem::take(&mut self.stand_ins);
        let mut is_stand_in = vec![false; self.list.len()];
        let mut by_name: HashMap<(&[u8], Option<&Path>), usize> = HashMap::default();
        let keys = |place: usize| {
            let account = &self.list[place];
            account.name.as_deref().map(|name| [(name, account.file.parent()), (name, None)])
        };
        for place in stand_ins {
            is_stand_in[place] = true;
            keys(place)
                .into_iter()
                .flatten()
                .for_each(|key| _ = by_name.entry(key).or_insert(place));
        }
        let stand_in_of = |place: usize| {
            let keys = keys(place).filter(|_| !is_stand_in[place])?;
            Some((place, *keys.iter().find_map(|key| by_name.get(key))?))
        };
        let places = if by_name.is_empty() { 0..0 } else { 0..self.list.len() };
        let pairs: Vec<(usize, usize)> = places.filter_map(stand_in_of).collect();
        let mut is_replaced = vec![false; self.list.len()];
        for (place, stand_in) in pairs {
            is_replaced[stand_in] = true;
            self.list[place].standing = self.list[place].standing.and(self.list[stand_in].standing);
            if let Some(details) = self.list[stand_in].details().cloned() {
                self.list[place].extras_mut().details.get_or_insert(details);
            }
        }
        let mut is_replaced = is_replaced.into_iter();
        self.list.retain(|_| is_replaced.next() == Some(false));
        self.list.shrink_to_fit();
    }
}
