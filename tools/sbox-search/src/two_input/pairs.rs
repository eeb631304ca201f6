//! Finds the pairs of signals from which one gate makes a wanted one.

use super::network::Node;
use fastrand::Rng;

/// Up to 64 signals that a gate may read. A set of them is a bit for each place.
pub struct Pool {
    signals: [u8; 64],
    values: [u64; 64],
    count: usize,
    /// Places by a hash of their values. It is never cleared, so what it says is checked.
    by_value: [u8; 1 << 10],
}

impl Default for Pool {
    fn default() -> Self {
        Self { signals: [0; 64], values: [0; 64], count: 0, by_value: [0; 1 << 10] }
    }
}

fn places(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        place
    })
}

fn everywhere(is_set: bool) -> u64 {
    u64::from(is_set).wrapping_neg()
}

impl Pool {
    pub fn fill(&mut self, signals: &[u8], value_of: impl Fn(u8) -> u64) {
        self.count = signals.len().min(64);
        self.signals[..self.count].copy_from_slice(&signals[..self.count]);
        self.values.iter_mut().zip(signals).for_each(|(value, &signal)| *value = value_of(signal));
    }

    #[inline(always)]
    fn those(&self, is_wanted: impl Fn(u64) -> bool) -> u64 {
        let all =
            (0..64).fold(0, |set, place| set | u64::from(is_wanted(self.values[place])) << place);
        all & u64::MAX >> (64 - self.count)
    }

    /// A signal that is `value` or its inverse in the rows `care`.
    pub fn equal_to(&self, value: u64, care: u64) -> Option<u8> {
        let equal = self.those(|own| ((own ^ value) & care == 0) | ((own ^ value) & care == care));
        places(equal).next().map(|place| self.signals[place])
    }

    /// Those of which one state settles `value` in the rows `care`.
    pub fn settling(&self, value: u64, care: u64) -> u64 {
        let is_even = |own: u64, rows: u64| (own & rows == 0) | (own & rows == rows);
        self.those(|own| is_even(own, care & value) | is_even(own, care & !value))
    }

    /// One of `set`, or of all if that is empty.
    pub fn any_of(&self, set: u64, rng: &mut Rng) -> u8 {
        let place = match set.count_ones() as usize {
            0 => rng.usize(..self.count),
            count => places(set).nth(rng.usize(..count)).expect("it was counted"),
        };
        self.signals[place]
    }

    /// Any gate that gives `value` in the rows `care`, and that `is_new`.
    pub fn gate_for(
        &mut self,
        value: u64,
        care: u64,
        rng: &mut Rng,
        is_new: impl Fn(Node) -> bool,
    ) -> Option<Node> {
        let (mut chosen, mut count) = (None, 0);
        let mut offer = |node: Node| {
            if is_new(node) {
                count += 1;
                chosen = if count == 1 || rng.u32(..count) == 0 { Some(node) } else { chosen };
            }
        };
        self.for_each_and(care & value, care & !value, |pair| offer(Node::and(pair, false)));
        self.for_each_and(care & !value, care & value, |pair| offer(Node::and(pair, true)));
        self.for_each_xor(value, care, offer);
        chosen
    }

    /// Both inputs of an AND are set wherever it must be, which few signals are.
    #[inline(always)]
    fn for_each_and(&self, set: u64, clear: u64, mut visit: impl FnMut([(u8, bool); 2])) {
        let inverted = self.those(|own| own & set == 0);
        let fitting = inverted | self.those(|own| own & set == set);
        let is_inverted = |place: usize| inverted >> place & 1 != 0;
        let read = |place: usize| self.values[place % 64] ^ everywhere(is_inverted(place));
        for first in places(fitting) {
            for second in places(fitting & u64::MAX << first << 1) {
                if read(first) & read(second) & clear == 0 {
                    visit([first, second].map(|place| (self.signals[place], is_inverted(place))));
                }
            }
        }
    }

    #[inline(always)]
    fn for_each_xor(&mut self, value: u64, care: u64, mut visit: impl FnMut(Node)) {
        // A signal and its inverse are both taken as whichever is clear in one row.
        let row = care.trailing_zeros() % 64;
        let plain = |own: u64| (own ^ everywhere(own >> row & 1 != 0)) & care;
        let hash = |own: u64| (own.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize;
        for (place, &own) in self.values[..self.count].iter().enumerate() {
            let missing = plain(own) ^ plain(value);
            let other = usize::from(self.by_value[hash(missing)]) % 64;
            self.by_value[hash(plain(own))] = place as u8;
            if plain(self.values[other]) == missing && other < place {
                let inverts = (own ^ self.values[other] ^ value) >> row & 1 != 0;
                visit(Node::xor([place, other].map(|place| self.signals[place]), inverts));
            }
        }
    }
}
