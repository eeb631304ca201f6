//! How the memory-hard schemes and those of locked files take a batch: in waves of hashes that share their costs.

use crate::Cores;
use saltmine_core::{Batch, Cost, Hit, Kdf, Pair, Setting, key_of};
use saltmine_devices::{Error, Result, Stop};
use std::collections::BTreeMap;

/// How many hashes of `cost` one thread may interleave, given its share of memory.
pub fn interleave_within(share: u64, cost: Cost, most: usize) -> usize {
    ((share / cost.memory.max(1)) as usize).clamp(1, most)
}

/// Gives `keys_of` up to `width` pairs at a time, for the [keys](saltmine_core::key_of) of their digests.
pub fn in_waves(
    batch: &Batch<'_>,
    width: &dyn Fn(&Setting) -> usize,
    keys_of: &dyn Fn(&[Pair<'_>]) -> Result<Vec<u64>>,
) -> Result<Vec<Hit>> {
    let mut by_cost: BTreeMap<Kdf, Vec<Pair<'_>>> = BTreeMap::new();
    let mut pairs = Vec::with_capacity(batch.range.len());
    batch.for_each_pair(|pair| {
        pairs.push(pair);
        Ok(())
    })?;
    let mut alike = pairs.chunk_by(|a, b| std::ptr::eq(a.salt, b.salt));
    match alike.next() {
        Some(all) if all.len() == pairs.len() => _ = by_cost.insert(all[0].setting().kdf, pairs),
        _ => pairs
            .into_iter()
            .for_each(|pair| by_cost.entry(pair.setting().kdf).or_default().push(pair)),
    }
    let mut hits = Vec::new();
    for mut rest in by_cost.values().map(Vec::as_slice) {
        while let Some(setting) = rest.first().map(Pair::setting) {
            let most = Some(width(setting)).filter(|&most| most > 0).ok_or(Error::OutOfMemory)?;
            let wave = &rest[..rest.len().div_ceil(rest.len().div_ceil(most))];
            match keys_of(wave) {
                // The device has less memory than it had, so the waves shrink.
                Err(Error::OutOfMemory) if width(setting) < most => continue,
                keys => hits.extend(wave.iter().zip(keys?).filter_map(|(pair, key)| pair.hit(key))),
            }
            rest = &rest[wave.len()..];
        }
    }
    Ok(hits)
}

/// The same, given the whole `digests` of each wave.
pub fn by_digests(
    batch: &Batch<'_>,
    width: &dyn Fn(&Setting) -> usize,
    digests: &dyn Fn(&[Pair<'_>]) -> Result<Vec<u8>>,
) -> Result<Vec<Hit>> {
    in_waves(batch, &|setting| wave_size(setting, width(setting)), &|wave| {
        let all = digests(wave)?;
        Ok(all.chunks(all.len() / wave.len()).map(key_of).collect())
    })
}

/// How many hashes a wave may have on a device of this `width`. Several widths hide a wave's overhead.
pub(crate) fn wave_size(setting: &Setting, width: usize) -> usize {
    if setting.kdf.cost().memory > 0 { width } else { 8 * width }
}

/// The whole digests of a `wave`, without any kernel.
pub fn by_reference(wave: &[Pair<'_>], cores: Cores, stop: &Stop) -> Result<Vec<u8>> {
    let digests = cores.gather(wave.len(), &|lane, digests| {
        let Setting { kdf, salt, .. } = wave[lane].setting();
        if stop.check().is_ok() {
            digests.extend(kdf.derive(&wave[lane].parts.concat(), salt));
        }
    });
    stop.check().map(|()| digests)
}

#[cfg(test)]
mod tests {
    use super::*;
    use saltmine_core::kdf::des::Des;
    use saltmine_core::{Guesses, Salt};
    use std::cell::Cell;

    #[test]
    fn waves_shrink_to_the_memory_there_is_and_lose_nothing() {
        let salts = [1, 2, 1]
            .map(|cost| Salt::new(Setting::new(Des::Crypt(cost), b""), &[cost.to_le_bytes()]));
        let guesses = Guesses::of_words(&["a"; 10]);
        let batch =
            Batch { salts: &salts.each_ref(), guesses: &guesses, range: 0..10, paired: false };
        let search = |room: usize| {
            let width = Cell::new(16);
            in_waves(&batch, &|_| width.get(), &|wave| {
                if wave.len() > room {
                    width.set(wave.len() - 1);
                    return Err(Error::OutOfMemory);
                }
                Ok(vec![Des::of(wave[0].setting().kdf).salt().into(); wave.len()])
            })
        };
        assert_eq!(search(3).unwrap().len(), 30);
        assert!(matches!(search(0), Err(Error::OutOfMemory)));
    }
}
