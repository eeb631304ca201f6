//! One pass of a hash function. That is so fast that the work lies in making guesses and in comparing.

mod cpu;
pub mod expression;
mod gpu;
mod plan;

use crate::functions::{Md4, Md5, Sha1, Sha256, Sha512, Shortcut};
use saltmine_core::kdf::digest::{Digest, Form, Function};
use saltmine_core::{Hit, Rulebook, Salt};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result};
use saltmine_search::{FastPath, Searcher, Wrapped, for_each_unicode, plant};
use std::marker::PhantomData;
use std::sync::Arc;

/// The kernels of a `family`.
pub fn fast_path(family: Digest) -> Box<dyn FastPath> {
    match family.function {
        Function::Md4 => Box::new(OnePass::<Md4>(family, PhantomData)),
        Function::Md5 => Box::new(OnePass::<Md5>(family, PhantomData)),
        Function::Sha1 => Box::new(OnePass::<Sha1>(family, PhantomData)),
        Function::Sha256 => Box::new(OnePass::<Sha256>(family, PhantomData)),
        Function::Sha512 => Box::new(OnePass::<Sha512>(family, PhantomData)),
        _ => Box::new(saltmine_search::ByReference),
    }
}

struct OnePass<H>(Digest, PhantomData<H>);

impl<H: Shortcut> FastPath for OnePass<H> {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        with_widened(self.0.form, cpu::searcher::<H>(self.0.form, cpu))
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        Ok(with_widened(self.0.form, Box::new(gpu::GpuSearcher::<H>::new(self.0, gpu)?)))
    }

    fn programs(&self, _: &Info, password_length: usize) -> Vec<(&'static str, Source)> {
        gpu::programs::examples::<H>(self.0.form, password_length)
    }

    fn rule_program(&self, _: &Info, rules: &dyn Rulebook) -> Option<Source> {
        Some(gpu::programs::rules::<H>(self.0.form, rules))
    }
}

/// Widened bytes and UTF-16 agree on ASCII, so one search serves, and the host hashes the other guesses.
fn with_widened(form: Form, wide: Box<dyn Searcher>) -> Box<dyn Searcher> {
    if form != Form::Wide {
        return wide;
    }
    let is_widened = |salt: &&Salt| Digest::of(salt.setting.kdf).form == Form::Widened;
    Box::new(Wrapped::new(wide, move |wide, batch, stop| {
        let mut hits = wide.search(batch, stop)?;
        if !batch.salts.iter().any(is_widened) {
            return Ok(hits);
        }
        for_each_unicode(batch, stop, |guess, text| {
            let is_hit = |&place: &usize| {
                is_widened(&batch.salts[place])
                    && plant::passes(batch.salts[place], text.as_bytes())
            };
            hits.extend(batch.salts_of(guess).filter(is_hit).map(|salt| Hit { salt, guess }));
            Ok(())
        })?;
        hits.sort_unstable();
        hits.dedup();
        Ok(hits)
    }))
}
