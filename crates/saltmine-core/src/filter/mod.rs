//! The cheap test that a device makes of each guess: whether the start of its digest is a target's.

mod bitmap;
mod pattern;

pub use bitmap::Bitmap;
pub use pattern::{BadPattern, Pattern};

use crate::Kdf;
use std::sync::Arc;

/// A search works on each whole digest for each batch, which more than these would not repay.
const MOST_WHOLE: usize = 1 << 16;

/// The first 8 bytes of a digest, which is all that filters compare. A shorter one ends in zeros.
#[inline]
pub fn key_of(digest: &[u8]) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|i| digest.get(i).copied().unwrap_or(0)))
}

/// The [keys](key_of) that make a guess a hit.
#[derive(Clone, Debug)]
pub struct Filter {
    sorted_keys: Vec<u64>,
    false_rate: f64,
    shortcuts: Option<Box<Shortcuts>>,
}

/// What makes comparing cheaper than a fast hash.
#[derive(Clone, Debug)]
struct Shortcuts {
    bitmap: Bitmap,
    /// End to end, unless they are too many.
    digests: Vec<u8>,
    pattern: Option<Arc<Pattern>>,
}

/// A set of keys.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cube {
    /// The bits that they have in common.
    pub care: u64,
    /// What those are.
    pub value: u64,
}

impl Filter {
    /// Looks for these `digests`, in the way that is fastest for `kdf`.
    pub fn new(kdf: Kdf, digests: &[impl AsRef<[u8]>]) -> Self {
        let digests = digests.iter().map(AsRef::as_ref);
        let mut sorted_keys = Vec::from_iter(digests.clone().map(key_of));
        sorted_keys.sort_unstable();
        let chance =
            |digest: &[u8]| kdf.leniency() + 1.0 / (1u128 << (8 * digest.len().min(8))) as f64;
        let by_chance: f64 = digests.clone().map(chance).sum();
        let shortcuts = kdf.is_fast().then(|| Shortcuts {
            bitmap: Bitmap::new(&sorted_keys),
            digests: match sorted_keys.len() {
                0..=MOST_WHOLE => digests.clone().flatten().copied().collect(),
                _ => Vec::new(),
            },
            pattern: None,
        });
        let false_rate = if kdf.is_keyed_by_a_part() { 1.0 } else { by_chance.min(1.0) };
        Self { sorted_keys, false_rate, shortcuts: shortcuts.map(Box::new) }
    }

    /// Looks for any tripcode that matches `pattern`.
    pub fn matching(pattern: Arc<Pattern>) -> Self {
        let shortcuts =
            Shortcuts { bitmap: Bitmap::OPEN, digests: Vec::new(), pattern: Some(pattern) };
        Self { sorted_keys: Vec::new(), false_rate: 0.0, shortcuts: Some(shortcuts.into()) }
    }

    /// The share of wrong guesses that pass, at worst.
    pub fn false_rate(&self) -> f64 {
        self.false_rate
    }

    /// Whether a digest with this key is a hit.
    #[inline]
    pub fn passes(&self, key: u64) -> bool {
        let is_listed = || self.keys_from(key).first() == Some(&key);
        self.bitmap().passes(key as u32)
            && self.pattern().map_or_else(is_listed, |pattern| pattern.matches(key))
    }

    /// Its targets' keys, in rising order.
    pub fn keys(&self) -> &[u64] {
        &self.sorted_keys
    }

    /// How many of its targets have this key.
    pub fn targets_with(&self, key: u64) -> usize {
        self.keys_from(key).iter().take_while(|&&other| other == key).count()
    }

    /// Its keys that are not below `key`. They are spread evenly, so most of a search by halves is spared.
    fn keys_from(&self, key: u64) -> &[u64] {
        let keys = &self.sorted_keys[..];
        let place_of = |key: u64| ((u128::from(key) * keys.len() as u128) >> 64) as usize;
        // Each look at a key says how far off it is, which leaves about the root of that distance.
        let closer = |place: usize| match keys.get(place) {
            Some(&met) => (place + place_of(key)).saturating_sub(place_of(met)).min(keys.len()),
            None => place,
        };
        let likeliest = closer(closer(place_of(key)));
        let (mut start, mut end, mut step) = (likeliest, likeliest, 8);
        while start > 0 && keys[start - 1] >= key {
            (end, start, step) = (start, start.saturating_sub(step), 4 * step);
        }
        while keys.get(end).is_some_and(|&other| other < key) {
            (start, end, step) = (end, keys.len().min(end + step), 4 * step);
        }
        &keys[start + keys[start..end].partition_point(|&other| other < key)..]
    }

    /// What it has in place of targets.
    #[inline]
    pub fn pattern(&self) -> Option<&Pattern> {
        self.shortcuts.as_ref()?.pattern.as_deref()
    }

    /// Up to `most` cubes that hold every key that passes, if that is enough. It may also give none.
    pub fn cubes(&self, most: usize) -> Option<Vec<Cube>> {
        let of_keys = self.sorted_keys.iter().map(|&value| Cube { care: !0, value });
        let of_pattern =
            self.pattern().into_iter().flat_map(|pattern| pattern.cubes.iter().copied());
        Some(Vec::from_iter(of_keys.chain(of_pattern).take(most + 1)))
            .filter(|all| all.len() <= most)
    }

    /// What rules out most keys in one read.
    #[inline]
    pub fn bitmap(&self) -> &Bitmap {
        self.shortcuts.as_ref().map_or(&Bitmap::OPEN, |shortcuts| &shortcuts.bitmap)
    }

    /// The digest that it looks for, if the hash is fast and there is just one.
    #[inline]
    pub fn only_digest(&self) -> Option<&[u8]> {
        self.digests().filter(|_| self.sorted_keys.len() == 1)
    }

    /// Those that it looks for, end to end, if the hash is fast and they are not too many.
    #[inline]
    pub fn digests(&self) -> Option<&[u8]> {
        Some(&self.shortcuts.as_ref()?.digests[..]).filter(|digests| !digests.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kdf::des::Des;
    use crate::kdf::zipcrypto::ZipCrypto;

    #[test]
    fn keys_are_found_however_they_are_spread() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (count, shift) in [(0, 0), (1, 0), (5000, 0), (5000, 40), (5000, 54)] {
            for flip in [0, u64::MAX] {
                let keys = Vec::from_iter((0..count).map(|_| rng.u64(..) >> shift ^ flip));
                let digests = Vec::from_iter(keys.iter().map(|key| key.to_le_bytes()));
                let filter = Filter::new(Kdf::Des(Des::Lm), &digests);
                for key in keys.iter().step_by(7).flat_map(|&key| [key, key ^ 1]).chain([0, !0]) {
                    let expected = keys.iter().filter(|&&other| other == key).count();
                    assert_eq!(
                        (filter.targets_with(key), filter.passes(key)),
                        (expected, expected > 0)
                    );
                }
            }
        }
    }

    #[test]
    fn the_stated_rate_is_the_share_of_wrong_guesses_that_pass() {
        let kdf = Kdf::ZipCrypto(ZipCrypto::of_headers(1));
        let filter = Filter::new(kdf, &[[7], [200]]);
        let key = |number: u32| key_of(&kdf.derive(number.to_string().as_bytes(), b"twelve bytes"));
        let passed = (0..128_000).filter(|&number| filter.passes(key(number))).count();
        assert!(filter.false_rate() == 1.0 / 128.0 && (900..1100).contains(&passed), "{passed}");
        assert_eq!(Filter::new(Kdf::Des(Des::Lm), &[[0; 16]]).false_rate(), 1.0);
    }
}
