//! Searches on the CPU.

use crate::{FastPath, Searcher, by_digests, in_waves};
use saltmine_core::{Batch, Hit, Pair, Setting, key_of};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Error, Result, Stop};
use std::fmt::Display;
use std::sync::Arc;

struct CpuSearcher<W, S> {
    variant: String,
    width: W,
    search: S,
}

impl<W, S> Searcher for CpuSearcher<W, S>
where
    W: Fn(&Setting) -> usize + Send + Sync,
    S: Fn(&Batch<'_>, &Stop) -> Result<Vec<Hit>> + Send + Sync,
{
    fn width(&self, setting: &Setting) -> usize {
        (self.width)(setting)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        (self.search)(batch, stop)
    }

    fn variant(&self) -> String {
        self.variant.clone()
    }
}

/// The searcher that has these three.
pub fn on_cpu(
    variant: impl Display,
    width: impl Fn(&Setting) -> usize + Send + Sync + 'static,
    search: impl Fn(&Batch<'_>, &Stop) -> Result<Vec<Hit>> + Send + Sync + 'static,
) -> Box<dyn Searcher> {
    Box::new(CpuSearcher { variant: variant.to_string(), width, search })
}

/// One that takes its batches [in waves](in_waves).
pub fn on_cpu_in_waves(
    variant: impl Display,
    width: impl Fn(&Setting) -> usize + Clone + Send + Sync + 'static,
    keys_of: impl Fn(&[Pair<'_>], &Stop) -> Result<Vec<u64>> + Send + Sync + 'static,
) -> Box<dyn Searcher> {
    on_cpu(variant, width.clone(), move |batch, stop| {
        in_waves(batch, &width, &|wave| keys_of(wave, stop))
    })
}

struct ByDigests<W, D> {
    variant: String,
    width: W,
    digests: D,
}

impl<W, D> Searcher for ByDigests<W, D>
where
    W: Fn(&Setting) -> usize + Send + Sync,
    D: Fn(&[Pair<'_>], &Stop) -> Result<Vec<u8>> + Send + Sync,
{
    fn width(&self, setting: &Setting) -> usize {
        (self.width)(setting)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        by_digests(batch, &self.width, &|wave| self.digests(wave, stop))
    }

    fn digests(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        (self.digests)(wave, stop)
    }

    fn variant(&self) -> String {
        self.variant.clone()
    }
}

/// One that computes whole [digests](Searcher::digests).
pub fn on_cpu_by_digests(
    variant: impl Display,
    width: impl Fn(&Setting) -> usize + Send + Sync + 'static,
    digests: impl Fn(&[Pair<'_>], &Stop) -> Result<Vec<u8>> + Send + Sync + 'static,
) -> Box<dyn Searcher> {
    Box::new(ByDigests { variant: variant.to_string(), width, digests })
}

/// What stands in where there is no kernel: each core runs the reference.
pub struct ByReference;

impl FastPath for ByReference {
    fn on_cpu(&self, _: &Cpu) -> Box<dyn Searcher> {
        let search = |batch: &Batch<'_>, stop: &Stop| {
            let mut hits = Vec::new();
            batch.for_each_pair(|pair| {
                let digest = pair.setting().derive(&Vec::from_iter(pair.password()));
                hits.extend(pair.hit(key_of(&digest)));
                stop.check()
            })?;
            Ok(hits)
        };
        on_cpu("the reference", |_| 1, search)
    }

    fn on_gpu(&self, _: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        Err(Error::NoKernel)
    }

    fn programs(&self, _: &Info, _: usize) -> Vec<(&'static str, Source)> {
        Vec::new()
    }
}
