//! The search for a [`Lock`](saltmine_core::Lock): the device derives keys, and the host tries them.

use crate::waves::wave_size;
use crate::{Cores, Searcher, by_reference, in_waves};
use parking_lot::Mutex;
use saltmine_core::{Batch, Hit, Kdf, Locked, Pair, Salt, Setting, Words};
use saltmine_devices::gpu::{Gpu, Trial};
use saltmine_devices::{Error, Result, Stop};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A card's batch is cut into so many, since some of the host's part of each takes only one core.
const PIPELINES: usize = 4;

type Open = dyn Fn(Kdf) -> Result<Box<dyn Searcher>> + Send + Sync;

/// One family of first derivations on one device, with whatever their locks derive next.
pub struct Unlocking {
    first: Arc<dyn Searcher>,
    /// By family. There is none where the device has no kernel.
    known: Mutex<BTreeMap<Kdf, Option<Arc<dyn Searcher>>>>,
    open: Box<Open>,
    cores: Cores,
}

fn locked(setting: &Setting) -> &Locked {
    setting.lock.as_ref().expect("a setting with a lock")
}

impl Unlocking {
    /// `open` gives a family's searcher on the device, which the `cores` serve.
    pub fn new(
        family: Kdf,
        cores: Cores,
        open: impl Fn(Kdf) -> Result<Box<dyn Searcher>> + Send + Sync + 'static,
    ) -> Result<Self> {
        let first = Arc::<dyn Searcher>::from(open(family)?);
        let known = Mutex::new([(family, Some(first.clone()))].into());
        Ok(Self { first, known, open: Box::new(open), cores })
    }

    fn searcher(&self, family: Kdf) -> Result<Option<Arc<dyn Searcher>>> {
        let mut known = self.known.lock();
        if let Some(searcher) = known.get(&family) {
            return Ok(searcher.clone());
        }
        let searcher = match (self.open)(family) {
            Err(Error::NoKernel) => None,
            opened => Some(opened?.into()),
        };
        Ok(known.entry(family).or_insert(searcher).clone())
    }

    /// What each of `salts` derives from its input. Files that share a salt share the work.
    fn derive(&self, salts: &[&Salt], inputs: &[Cow<'_, [u8]>], stop: &Stop) -> Result<Vec<u8>> {
        let is_new = |lane: usize| {
            lane == 0
                || inputs[lane] != inputs[lane - 1]
                || salts[lane].setting.salt != salts[lane - 1].setting.salt
        };
        let pair = |lane: usize| Pair {
            place: Hit { salt: 0, guess: lane },
            salt: salts[lane],
            parts: [&inputs[lane], &[]],
        };
        let wave = Vec::from_iter((0..salts.len()).filter(|&lane| is_new(lane)).map(pair));
        let setting = &salts[0].setting;
        let keys = match self.searcher(setting.kdf.cheapest())? {
            Some(searcher) => {
                let most = wave_size(setting, searcher.width(setting)).max(1);
                let parts = wave.chunks(most).map(|part| searcher.digests(part, stop));
                parts.collect::<Result<Vec<_>>>()?.concat()
            }
            None => by_reference(&wave, self.cores, stop)?,
        };
        if wave.len() == salts.len() {
            return Ok(keys);
        }
        let firsts = || wave.iter().map(|pair| pair.place.guess);
        let counts =
            firsts().zip(firsts().skip(1).chain([salts.len()])).map(|(first, end)| end - first);
        Ok(keys
            .chunks(keys.len() / wave.len())
            .zip(counts)
            .flat_map(|(key, count)| key.repeat(count))
            .collect())
    }

    /// The filters' keys of a `wave`, all of whose locks derive alike.
    fn unlock(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u64>> {
        let (mut passwords, mut joined) = (Words::default(), Vec::new());
        for pair in wave {
            joined.clear();
            pair.parts.iter().for_each(|part| joined.extend_from_slice(part));
            passwords.push(&joined);
        }
        let mut keys = Vec::new();
        let own = |keys: &[u8], lane: usize| {
            keys.len() / wave.len() * lane..keys.len() / wave.len() * (lane + 1)
        };
        for stage in 0..=locked(wave[0].setting()).further.len() {
            let salts = wave.iter().map(|pair| match stage {
                0 => pair.salt,
                _ => &locked(pair.setting()).further[stage - 1],
            });
            let inputs = self.cores.gather(wave.len(), &|lane, inputs| {
                inputs.push(
                    locked(wave[lane].setting())
                        .lock
                        .input(passwords.get(lane), &keys[own(&keys, lane)]),
                );
            });
            let more = self.derive(&Vec::from_iter(salts), &inputs, stop)?;
            keys = match stage {
                0 => more,
                _ => self.cores.gather(wave.len(), &|lane, all| {
                    [&keys, &more]
                        .iter()
                        .for_each(|part| all.extend_from_slice(&part[own(part, lane)]));
                }),
            };
        }
        let digests = self.cores.gather(wave.len(), &|lane, digests| {
            let digest = || {
                locked(wave[lane].setting()).digest(passwords.get(lane), &keys[own(&keys, lane)])
            };
            digests.extend(stop.check().ok().map(|()| u64::from_le_bytes(digest())));
        });
        stop.check().map(|()| digests)
    }

    fn search_alone(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let further =
            |salt: &Salt| Vec::from_iter(salt.setting.further().map(|setting| setting.kdf));
        let (mut first, mut hits) = (0, Vec::new());
        for alike in batch.salts.chunk_by(|a, b| further(a) == further(b)) {
            let (part, most) = (batch.of_salts(first..first + alike.len()), |setting: &Setting| {
                wave_size(setting, self.first.width(setting))
            });
            let found = in_waves(&part, &most, &|wave| self.unlock(wave, stop))?;
            hits.extend(found.into_iter().map(|hit| hit.after_salts(first)));
            first += alike.len();
        }
        Ok(hits)
    }
}

impl Searcher for Unlocking {
    fn width(&self, setting: &Setting) -> usize {
        // Where the host's part counts, a batch must be large enough to be cut.
        let is_quick = setting.cost().memory == 0 && setting.cost().seconds < 2e-3;
        self.first.width(setting)
            * if is_quick && matches!(self.cores, Cores::All) { PIPELINES } else { 1 }
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let is_shared = matches!(self.cores, Cores::All) && !batch.paired;
        let first = batch
            .salts
            .first()
            .map(|salt| &salt.setting)
            .filter(|setting| is_shared && setting.cost().memory == 0);
        let widths = first.map_or(0, |setting| {
            batch.salts.len() * batch.range.len() / self.first.width(setting).max(1)
        });
        let count = widths.min(PIPELINES).min(batch.range.len());
        if count < 2 {
            return self.search_alone(batch, stop);
        }
        let edge = |part: usize| batch.range.start + batch.range.len() * part / count;
        std::thread::scope(|scope| {
            let begin = |part: usize| {
                let own = Batch { range: edge(part)..edge(part + 1), ..batch.clone() };
                scope.spawn(move || {
                    (
                        self.search_alone(&own, stop),
                        [Gpu::time_launched_by_this_thread(), Gpu::time_owed_by_this_thread()],
                    )
                })
            };
            let threads = Vec::from_iter((0..count).map(begin));
            let hits = threads.into_iter().map(|thread| {
                let (hits, times) =
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                Gpu::take_over(times);
                hits
            });
            Ok(hits.collect::<Result<Vec<_>>>()?.concat())
        })
    }

    fn variant(&self) -> String {
        self.first.variant()
    }

    fn trials(&self) -> Vec<Trial> {
        self.first.trials()
    }
}
