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

    /// The stretches of the whole order that `positions` stand for.
    pub fn stretches(&self, positions: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let (mut start, end) = (self.place(positions.start), self.place(positions.end));
        self.among(positions)
            .iter()
            .copied()
            .chain([end])
            .map(move |gap| std::mem::replace(&mut start, gap + 1)..gap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_hold_exactly_the_places_that_are_kept() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (gaps, kept): (Vec<u64>, Vec<u64>) = (0..40).partition(|_| rng.bool());
            let end = rng.usize(..=kept.len());
            let start = rng.usize(..=end);
            let places: Vec<u64> =
                Gaps(gaps).stretches(start as u64..end as u64).flatten().collect();
            assert_eq!(places, kept[start..end]);
        }
    }
}
