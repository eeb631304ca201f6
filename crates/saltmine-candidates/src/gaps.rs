//! An order with some of its places left out, and the rest numbered through.

use std::ops::Range;

/// The places that are left out, in rising order.
#[derive(Default)]
pub struct Gaps(pub Vec<u64>);

impl Gaps {
    /// How many gaps come before `position`.
    fn before(&self, position: u64) -> usize {
        let (mut low, mut high) = (0, self.0.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.0[middle] - middle as u64 <= position {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    /// The place of `position` in the whole order.
    pub fn place(&self, position: u64) -> u64 {
        position + self.before(position) as u64
    }

    /// The gaps from the place of the first of `positions` to that of their end.
    pub fn among(&self, positions: Range<u64>) -> &[u64] {
        &self.0[self.before(positions.start)..self.before(positions.end)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_stand_for_exactly_the_places_that_are_kept() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (gaps, kept): (Vec<u64>, Vec<u64>) = (0..40).partition(|_| rng.bool());
            let end = rng.usize(..=kept.len());
            let start = rng.usize(..=end);
            let gaps = Gaps(gaps);
            let places = Vec::from_iter((start..end).map(|position| gaps.place(position as u64)));
            assert_eq!(places, kept[start..end]);
        }
    }
}
