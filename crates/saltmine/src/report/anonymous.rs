//! The order of a report without names. That of the file would name every account to who has it.

use super::Report;
use super::entry::Entry;
use std::collections::HashMap;

/// An order of the accounts, and numbers for their sets, that follow from what is shown alone.
pub struct Order {
    pub places: Vec<usize>,
    pub sets: HashMap<u32, u32>,
}

impl Order {
    pub fn new(report: &Report<'_>) -> Self {
        let key = |place: usize| {
            let Entry {
                identity,
                guesses,
                reason,
                cost,
                kind,
                shared_with,
                change,
                previous_status,
                breached,
                accepted,
                ..
            } = Entry::new(report, place);
            let marks = (
                identity.locked,
                kind,
                shared_with,
                change,
                previous_status,
                breached,
                accepted.map(|own| own.until),
            );
            (
                report.verdicts[place].status,
                identity.scheme,
                guesses,
                reason,
                cost,
                marks,
                identity.file,
            )
        };
        let keys = Vec::from_iter((0..report.verdicts.len()).map(key));
        let set_of = |place: usize| report.verdicts[place].sharing.map(|sharing| sharing.set);
        let mut places = Vec::from_iter(0..keys.len());
        places.sort_by_key(|&place| &keys[place]);

        let mut members: HashMap<u32, Vec<_>> = HashMap::new();
        for (set, place) in places.iter().filter_map(|&place| Some((set_of(place)?, place))) {
            members.entry(set).or_default().push(&keys[place]);
        }
        let mut by_members =
            Vec::from_iter(members.into_iter().map(|(set, members)| (members, set)));
        by_members.sort_unstable();
        let sets: HashMap<u32, u32> = by_members.into_iter().map(|(_, set)| set).zip(1..).collect();
        places.sort_by_key(|&place| (&keys[place], set_of(place).map(|set| sets[&set])));
        Self { places, sets }
    }
}
