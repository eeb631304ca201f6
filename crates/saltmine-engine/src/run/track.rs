//! One class of groups on its way through the guesses.

use super::attack::Source;
use super::plan::Class;
use super::speed::Speed;
use super::stream::Stream;

/// Beside cards that are so many times faster, a CPU takes more from their feeding than it adds.
/// Fourteen cores, 3% of an H100 at md5crypt, made its wordlist job a tenth slower.
const OUTCLASSING: f64 = 10.0;

/// Whether a device does a track.
#[derive(Clone, Copy)]
pub enum Ability {
    /// Its searcher is still being built.
    Preparing,
    Able(Speed),
    Unable,
}

pub struct Track {
    pub class: Class,
    pub unsolved_groups: usize,
    /// How many hashes its groups have.
    pub targets: usize,
    /// One for each source.
    pub streams: Vec<Stream>,
    /// One for each device.
    pub abilities: Vec<Ability>,
}

impl Track {
    pub fn new(class: Class, targets: usize, streams: Vec<Stream>) -> Self {
        let abilities = Vec::new();
        Self { unsolved_groups: class.groups.len(), class, targets, streams, abilities }
    }

    pub fn is_done(&self) -> bool {
        self.unsolved_groups == 0 || self.streams.iter().all(Stream::is_done)
    }

    pub fn is_abandoned(&self) -> bool {
        !self.is_done() && self.abilities.iter().all(|ability| matches!(ability, Ability::Unable))
    }

    /// Whether no device but `device` can do it.
    pub fn is_left_to(&self, device: usize) -> bool {
        let mut others = self.abilities.iter().enumerate().filter(|(other, _)| *other != device);
        others.all(|(_, ability)| matches!(ability, Ability::Unable))
    }

    /// Whether the device of this `speed` does best to leave it to the others.
    pub fn outclasses(&self, speed: &Speed) -> bool {
        let cards = self.all_speeds().filter(|other| !other.gives_way).filter_map(Speed::rate);
        speed.gives_way && speed.rate().is_some_and(|rate| OUTCLASSING * rate < cards.sum())
    }

    /// What was kept for a device that takes no more part would hold up all progress.
    pub fn release_outclassed(&mut self) {
        for device in 0..self.abilities.len() {
            if matches!(&self.abilities[device], Ability::Able(speed) if self.outclasses(speed)) {
                self.streams.iter_mut().for_each(|stream| stream.release(device));
            }
        }
    }

    fn speeds(&self) -> impl Iterator<Item = &Speed> {
        self.all_speeds().filter(|speed| !self.outclasses(speed))
    }

    fn all_speeds(&self) -> impl Iterator<Item = &Speed> {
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
        let hoped = || self.speeds().map(|speed| speed.hoped_rate(self.class.cost)).sum();
        Some(self.rate()).filter(|rate| *rate > 0.0).unwrap_or_else(hoped)
    }

    /// The time for what has not been handed out of its `sources`.
    pub fn seconds_left(&self, sources: &[Source]) -> Option<f64> {
        let (rate, counts) = (self.rate(), [self.unsolved_groups, self.targets]);
        let seconds = |(stream, source): (&Stream, &Source)| {
            let unread = source
                .seconds(stream.read_to() as f64..f64::MAX, counts, rate)
                .filter(|_| rate > 0.0)?;
            Some(unread + stream.queued_hashes() as f64 / rate)
        };
        self.streams
            .iter()
            .zip(sources)
            .filter(|(stream, _)| self.unsolved_groups > 0 && stream.has_work())
            .map(seconds)
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cpu_stands_back_only_while_a_card_is_far_faster() {
        let scheme = saltmine_formats::named("md5crypt").unwrap();
        let class =
            Class::like(&saltmine_formats::Hash::new(scheme, b"", scheme.new_setting(0, [0; 16])));
        let cost = class.cost;
        let speed = |rate: usize, gives_way: bool| {
            let mut speed = Speed::new(1, 1, 1.0, cost);
            speed.gives_way = gives_way;
            speed.observe(rate, 1.0);
            Ability::Able(speed)
        };
        let rate_beside = |card: Ability| {
            let track = Track::new(class.clone(), 0, Vec::new());
            Track { abilities: vec![card, speed(100, true)], ..track }.rate()
        };
        let cards = [speed(3000, false), speed(500, false), Ability::Unable];
        assert_eq!(cards.map(rate_beside), [3000.0, 600.0, 100.0]);
    }
}
