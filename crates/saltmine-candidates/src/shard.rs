//! One of several equal shares of an order.
//!
//! Positions are dealt out in rounds, a stripe to each shard. Stripes start at one position and
//! widen, so every shard begins with the likeliest guesses, and later reads long stretches.

use crate::{Candidates, Chunk, Cursor, Error};
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// The rounds after which stripes double. A shard is never ahead by more than one part in so many.
const ROUNDS: u64 = 64;
/// Stripes are read together until they make a chunk of this size, which fills any slow device.
const GATHERED: u64 = 1 << 21;

/// Share `number` of `count`, written `2/4`. Every position belongs to exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Everything.
    pub const WHOLE: Self = Self { index: 0, count: 1 };
    /// The most shards of one job.
    pub const MOST: u64 = 100_000;

    /// Shard `number` of `count`, counted from 1, if there is such a one.
    pub fn new(number: u64, count: u64) -> Option<Self> {
        (count <= Self::MOST && (1..=count).contains(&number))
            .then(|| Self { index: number - 1, count })
    }

    /// Which one it is, from 1.
    pub fn number(self) -> u64 {
        self.index + 1
    }

    /// How many there are.
    pub fn count(self) -> u64 {
        self.count
    }

    /// In the round where a shard has had `each` positions: how many came before, and its stripe.
    fn stripe(self, each: u64) -> (u64, Range<u64>) {
        let width = 1 << (each / ROUNDS).checked_ilog2().unwrap_or(0);
        let before = each - each % width;
        let start = before.saturating_mul(self.count).saturating_add(self.index * width);
        (before, start..start.saturating_add(width))
    }

    /// How many of its positions come before `position`.
    pub fn count_before(self, position: u64) -> u64 {
        let (before, stripe) = self.stripe(position / self.count);
        before + (position.clamp(stripe.start, stripe.end) - stripe.start)
    }

    /// The first of its positions after `count` of them.
    pub fn position_after(self, count: u64) -> u64 {
        let (before, stripe) = self.stripe(count);
        stripe.start.saturating_add(count - before)
    }

    /// Its first consecutive positions from `position` on.
    pub fn stretch_from(self, position: u64) -> Range<u64> {
        let count = self.count_before(position);
        let end = if self == Self::WHOLE { u64::MAX } else { self.stripe(count).1.end };
        self.position_after(count)..end
    }

    /// Whether `position` is one of its own.
    #[inline]
    pub fn has(self, position: u64) -> bool {
        self == Self::WHOLE || self.stretch_from(position).start == position
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number(), self.count)
    }
}

/// Text that names no [`Shard`].
#[derive(Debug, thiserror::Error)]
#[error("expected I/N, such as 2/4, with I from 1 to N and N up to {}", Shard::MOST)]
pub struct BadShard;

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Self, BadShard> {
        let read =
            |(number, count): (&str, &str)| Self::new(number.parse().ok()?, count.parse().ok()?);
        text.split_once('/').and_then(read).ok_or(BadShard)
    }
}

/// Reads one shard of some candidates. Positions keep their numbers, and others' hold no guess.
pub struct ShardCursor {
    shard: Shard,
    cursor: Box<dyn Cursor>,
    /// Where that is.
    position: u64,
}

impl ShardCursor {
    /// One that will read `candidates` from `position` on.
    pub fn new(candidates: &dyn Candidates, shard: Shard, position: u64) -> Result<Self, Error> {
        Ok(Self { shard, cursor: candidates.cursor(position)?, position })
    }

    /// Up to `most` of its first positions `within` a range that starts no earlier than the last
    /// chunk ended. They are a formula if that is allowed and there is one.
    pub fn next(
        &mut self,
        candidates: &dyn Candidates,
        within: Range<u64>,
        most: u64,
        allows_formula: bool,
    ) -> Result<Option<Chunk>, Error> {
        let (mut chunks, mut gathered): (Vec<Chunk>, u64) = (Vec::new(), 0);
        loop {
            let Range { start, end } = self.shard.stretch_from(self.position.max(within.start));
            if start >= within.end {
                break;
            } else if start > self.position && !self.cursor.skip(start - self.position) {
                self.cursor = candidates.cursor(start)?;
            }
            self.position = start;
            let is_first = chunks.is_empty();
            let room = if is_first { most } else { most.min(GATHERED) - gathered };
            let read =
                if allows_formula && is_first { Cursor::next_unspelled } else { Cursor::next };
            let wanted = room.min(end.min(within.end) - start);
            let Some(chunk) = read(&mut *self.cursor, wanted as usize)? else { break };
            self.position = chunk.positions.end;
            gathered += self.position - start;
            let is_formula = chunk.guesses.formula().is_some();
            chunks.push(chunk);
            if is_formula || self.position < end || gathered >= most.min(GATHERED) {
                break;
            }
        }
        Ok(Chunk::joined(chunks))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(count: u64) -> impl Iterator<Item = Shard> {
        (1..=count).flat_map(move |number| Shard::new(number, count))
    }

    #[test]
    fn every_position_has_one_shard_and_each_counts_its_own() {
        for count in [1, 2, 3, 7] {
            let mut owned = vec![0; count as usize];
            for position in 0..20_000 {
                let owners = Vec::from_iter(all(count).filter(|shard| shard.has(position)));
                let [owner] = owners[..] else { panic!("{position} has {owners:?}") };
                assert!(all(count).map(|shard| shard.count_before(position)).eq(owned.clone()));
                assert_eq!(owner.position_after(owned[owner.index as usize]), position);
                owned[owner.index as usize] += 1;
            }
        }
    }

    #[test]
    fn shares_are_whole_and_even_at_any_size_and_begin_with_the_first_guesses() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (count, size) = (rng.u64(1..=1000), rng.u64(..) >> rng.u32(..64));
            let shares = Vec::from_iter(all(count).map(|shard| shard.count_before(size)));
            assert_eq!(shares.iter().sum::<u64>(), size);
            assert!(shares[0] - shares[count as usize - 1] <= (size / count / ROUNDS).max(1));
            assert!(all(count).map(|shard| shard.position_after(0)).eq(0..count));
        }
    }
}
