//! One class of groups on its way through the guesses.

use super::attack::Source;
use super::lane::Lane;
use super::plan::Class;
use super::speed::Speed;
use saltmine_schemes::{Cost, Scheme};

/// Whether a device does a track.
#[derive(Clone, Copy)]
pub enum Ability {
    /// Its searcher is still being built.
    Preparing,
    Able(Speed),
    Unable,
}

pub struct Track {
    pub scheme: &'static dyn Scheme,
    pub cost: Cost,
    pub groups: Vec<usize>,
    pub unsolved_groups: usize,
    /// One for each source.
    pub lanes: Vec<Lane>,
    /// One for each device.
    pub abilities: Vec<Ability>,
}

impl Track {
    pub fn new(Class { scheme, cost, groups }: Class, lanes: Vec<Lane>, devices: usize) -> Self {
        let abilities = vec![Ability::Preparing; devices];
        Self { scheme, cost, unsolved_groups: groups.len(), groups, lanes, abilities }
    }

    pub fn is_done(&self) -> bool {
        self.unsolved_groups == 0 || self.lanes.iter().all(Lane::is_done)
    }

    pub fn is_abandoned(&self) -> bool {
        !self.is_done() && self.abilities.iter().all(|ability| matches!(ability, Ability::Unable))
    }

    fn speeds(&self) -> impl Iterator<Item = &Speed> {
        self.abilities.iter().filter_map(|ability| match ability {
            Ability::Able(speed) => Some(speed),
            _ => None,
        })
    }

    /// The measured hashes a second, if it had its devices to itself.
    pub fn rate(&self) -> f64 {
        self.speeds().filter_map(Speed::rate).sum()
    }

    /// The same, counting on devices that have yet to be measured only while none has been.
    pub fn hoped_rate(&self) -> f64 {
        let hoped = || self.speeds().map(|speed| speed.hoped_rate(self.cost)).sum();
        Some(self.rate()).filter(|rate| *rate > 0.0).unwrap_or_else(hoped)
    }

    /// The time for what has not been handed out of the main source.
    pub fn seconds_left(&self, main: &Source) -> Option<f64> {
        if self.unsolved_groups == 0 || !self.lanes[0].has_work() {
            return Some(0.0);
        }
        let size = main.size()?;
        (self.rate() > 0.0).then(|| {
            self.lanes[0].hashes_left(size, self.unsolved_groups, main.shard) / self.rate()
        })
    }
}
