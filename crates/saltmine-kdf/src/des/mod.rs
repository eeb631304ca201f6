//! The search for every scheme that encrypts a fixed block with DES, keyed by the password. A *slice*
//! is one hash's place among the bits of each word.

mod cipher;
mod cpu;
mod formulas;
mod gpu;
mod lm_halves;
pub mod oracle10;
mod rounds;
mod sieve;

use ::des::cipher::{BlockCipherEncrypt, KeyInit};
use cipher::{Cipher, DIGEST_BITS, Form, pack};
use formulas::{with_formulas, with_formulas_on};
use lm_halves::in_halves;
use saltmine_core::kdf::des::{self, Des, tripcode};
use saltmine_core::{Batch, Block, Derivation, Rulebook, Setting};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result};
use saltmine_search::{FastPath, Searcher, Wrapped, adjusted_unless};
use std::borrow::Cow;
use std::sync::Arc;

/// The kernels of a `family`.
pub fn fast_path(family: Des) -> Box<dyn FastPath> {
    Box::new(Bitslice(family))
}

struct Bitslice(Des);

impl Bitslice {
    /// Gives `inner` what DES is keyed with in place of each guess.
    fn keyed(&self, inner: Box<dyn Searcher>) -> Box<dyn Searcher> {
        let is_ascii = |block: &Block| block.heads.is_ascii() && block.tails.is_ascii();
        let inner = by_encryptions(inner);
        match self.0 {
            Des::Tripcode => adjusted_unless(inner, tripcode::in_shift_jis, is_ascii),
            // The cipher that takes any number of encryptions would fold the rest into its key.
            Des::Sixteen(_) => adjusted_unless(
                inner,
                |guess| guess[..guess.len().min(8)].into(),
                |block| block.length() <= 8,
            ),
            Des::Lm | Des::LmHalf => in_halves(inner, self.0 == Des::LmHalf),
            _ => inner,
        }
    }
}

impl FastPath for Bitslice {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        let searcher = self.keyed(cpu::searcher(Cipher::of(self.0), cpu));
        match self.0 {
            Des::Extended { .. } => adjusted_unless(searcher, folded, |block| block.length() <= 8),
            _ => with_formulas(searcher),
        }
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        let searcher = self.keyed(gpu::searcher(self.0, gpu)?);
        Ok(if self.0.is_fast() {
            with_formulas_on(Cipher::of(self.0), gpu, searcher)
        } else {
            searcher
        })
    }

    fn variants(&self, device: &Info) -> Vec<Source> {
        gpu::variants(self.0, device)
    }

    fn programs(&self, device: &Info, password_length: usize) -> Vec<(&'static str, Source)> {
        gpu::examples(self.0, device, password_length)
    }

    fn rule_program(&self, device: &Info, rules: &dyn Rulebook) -> Option<Source> {
        self.0.is_fast().then(|| gpu::rule_program(Cipher::of(self.0), device, rules))
    }
}

/// The password of up to 8 bytes that has the same key.
fn folded(password: &[u8]) -> Cow<'_, [u8]> {
    if password.len() <= 8 {
        return password.into();
    }
    let encrypt = |key: u64| {
        let mut block = key.to_be_bytes().into();
        ::des::Des::new(&key.to_be_bytes().into()).encrypt_block(&mut block);
        u64::from_be_bytes(block.into())
    };
    des::fold(password, encrypt).to_be_bytes().iter().map(|byte| byte >> 1).collect()
}

#[inline]
fn salt(setting: &Setting) -> u32 {
    Des::of(setting.kdf).salt()
}

fn encryptions(setting: &Setting) -> u32 {
    Des::of(setting.kdf).encryptions()
}

/// Slices move together, so `inner` gets only batches with salts, all of one number of encryptions.
fn by_encryptions(inner: Box<dyn Searcher>) -> Box<dyn Searcher> {
    Box::new(Wrapped::new(inner, move |inner, batch: &Batch<'_>, stop| {
        let (mut first, mut hits) = (0, Vec::new());

        for alike in batch.salts.chunk_by(|a, b| encryptions(&a.setting) == encryptions(&b.setting))
        {
            let found = inner.search(&batch.of_salts(first..first + alike.len()), stop)?;
            hits.extend(found.into_iter().map(|hit| hit.after_salts(first)));
            first += alike.len();
        }
        Ok(hits)
    }))
}
