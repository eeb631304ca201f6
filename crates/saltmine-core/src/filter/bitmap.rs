//! A bitmap that rules out nearly all keys in one read. `batch.h` has its twin.

use std::borrow::Cow;

/// 16 MiB, which stays in a GPU's second-level cache.
const MOST_WORDS: usize = 1 << 22;

/// Each key sets three bits of one word, going by its low half.
#[derive(Clone, Debug)]
pub struct Bitmap(Cow<'static, [u32]>);

#[inline(always)]
fn bits_of(start: u32) -> u32 {
    let mixed = start.wrapping_mul(0x9e3779b1);
    1 << (mixed >> 27) | 1 << (mixed >> 22 & 31) | 1 << (mixed >> 17 & 31)
}

impl Bitmap {
    /// Passes everything.
    pub const OPEN: Self = Self(Cow::Borrowed(&[u32::MAX]));

    /// One that `keys` pass.
    pub fn new(keys: &[u64]) -> Self {
        let count = (2 * keys.len()).next_power_of_two().min(MOST_WORDS);
        let mut words = vec![0; count];
        keys.iter().for_each(|&key| words[key as usize & (count - 1)] |= bits_of(key as u32));
        Self(words.into())
    }

    /// Its bits.
    pub fn words(&self) -> &[u32] {
        &self.0
    }

    /// Whether a key with this low half may be among them.
    #[inline(always)]
    pub fn passes(&self, start: u32) -> bool {
        bits_of(start) & !self.0[start as usize & (self.0.len() - 1)] == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_passes_and_few_others_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [1, 2, 1000, 1 << 16] {
            let keys: Vec<u64> = (0..count).map(|_| rng.u64(..)).collect();
            let filter = Bitmap::new(&keys);
            assert!(keys.iter().all(|&key| filter.passes(key as u32)));
            assert!((0..100_000).filter(|_| filter.passes(rng.u32(..))).count() < 500);
        }
    }
}
