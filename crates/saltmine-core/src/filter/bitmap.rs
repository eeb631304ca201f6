//! A bitmap that rules out nearly all keys in one read. `batch.h` has its twin.

use std::borrow::Cow;

/// 16 MiB, which stays in a GPU's second-level cache. Only more keys than words outgrow that, since too
/// many others would pass.
const MOST_CACHED_WORDS: usize = 1 << 22;

/// 64 KiB, which stays in its first-level cache. A warp pays for each key of 32 that passes, so a
/// bitmap that is this small is made sparser.
const MOST_SPARSE_WORDS: usize = 1 << 14;

/// Each key sets two bits of one word, going by its low half.
#[derive(Clone, Debug)]
pub struct Bitmap(Cow<'static, [u32]>);

#[inline(always)]
fn bits_of(start: u32) -> u32 {
    1 << (start & 31) | 1 << (start >> 5 & 31)
}

#[inline(always)]
fn word_of(start: u32, words: usize) -> usize {
    ((u64::from(start) * words as u64) >> 32) as usize
}

impl Bitmap {
    /// Passes everything.
    pub const OPEN: Self = Self(Cow::Borrowed(&[u32::MAX]));

    /// One that `keys` pass.
    pub fn new(keys: &[u64]) -> Self {
        let ample = (10 * keys.len()).min(MOST_SPARSE_WORDS).max(4 * keys.len());
        let count = ample.clamp(1, MOST_CACHED_WORDS).max(keys.len());
        let mut words = vec![0; count];
        keys.iter().for_each(|&key| words[word_of(key as u32, count)] |= bits_of(key as u32));
        Self(words.into())
    }

    /// Its bits.
    pub fn words(&self) -> &[u32] {
        &self.0
    }

    /// Whether a key with this low half may be among them.
    #[inline(always)]
    pub fn passes(&self, start: u32) -> bool {
        bits_of(start) & !self.0[word_of(start, self.0.len())] == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_passes_and_few_others_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (count, most) in [(1, 500), (2, 500), (1000, 500), (1 << 16, 500), (10_000_000, 1200)] {
            let keys: Vec<u64> = (0..count).map(|_| rng.u64(..)).collect();
            let filter = Bitmap::new(&keys);
            assert!(keys.iter().all(|&key| filter.passes(key as u32)));
            assert!((0..100_000).filter(|_| filter.passes(rng.u32(..))).count() < most);
        }
    }
}
