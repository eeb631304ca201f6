//! The search of a slow hash that takes a quick one in place of each guess.

use crate::{FastPath, Searcher};
use saltmine_core::kdf::prehashed::Prehashed;
use saltmine_core::{Batch, Block, Column, Guesses, Hit, Salt, Setting};
use saltmine_devices::gpu::{Gpu, Info, Source, Trial};
use saltmine_devices::{Cpu, Result, Stop};
use std::sync::Arc;

/// Bounds the memory of the quick hashes.
const PAIRS_AT_ONCE: usize = 1 << 22;

/// The kernels of a [`Prehashed`] family, or its search, given those of its slow hash.
pub struct AfterPrehash<T>(pub T);

impl FastPath for AfterPrehash<Box<dyn FastPath>> {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        Box::new(AfterPrehash(self.0.on_cpu(cpu)))
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        Ok(Box::new(AfterPrehash(self.0.on_gpu(gpu)?)))
    }

    fn variants(&self, device: &Info) -> Vec<Source> {
        self.0.variants(device)
    }

    fn programs(&self, device: &Info, password_length: usize) -> Vec<(&'static str, Source)> {
        self.0.programs(device, password_length)
    }
}

fn slow(setting: &Setting) -> Setting {
    Prehashed::of(setting.kdf).slow_setting(&setting.salt)
}

impl Searcher for AfterPrehash<Box<dyn Searcher>> {
    fn width(&self, setting: &Setting) -> usize {
        self.0.width(&slow(setting))
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let salt =
            |salt: &&Salt| Salt { setting: slow(&salt.setting), filter: salt.filter.clone() };
        let (salts, mut hits) = (Vec::from_iter(batch.salts.iter().map(salt)), Vec::new());
        let mut search = |places: Vec<Hit>, quick: Option<Column>| {
            let Some(quick) = quick else { return Ok(()) };
            // Each pair has a password of its own.
            let (paired, mut guesses) = (salts.len() > 1, Guesses::default());
            let own = places.iter().take(if paired { places.len() } else { 1 });
            let own = Vec::from_iter(own.map(|place| &salts[place.salt]));
            guesses.push(Block::of_words(quick));
            let part = Batch { salts: &own, guesses: &guesses, range: 0..places.len(), paired };
            hits.extend(self.0.search(&part, stop)?.iter().map(|hit| places[hit.guess]));
            Ok(())
        };
        let (mut places, mut quick, mut word) = (Vec::new(), None, Vec::new());
        batch.for_each_pair(|pair| {
            word.clear();
            word.extend(pair.password());
            let own = Prehashed::of(pair.setting().kdf).quick(&word, &pair.setting().salt);
            quick.get_or_insert_with(|| Column::new(own.len())).push(&own);
            places.push(pair.place);
            if places.len() == PAIRS_AT_ONCE {
                search(std::mem::take(&mut places), quick.take())?;
            }
            stop.check()
        })?;
        search(places, quick).map(|()| hits)
    }

    fn variant(&self) -> String {
        self.0.variant()
    }

    fn trials(&self) -> Vec<Trial> {
        self.0.trials()
    }
}
