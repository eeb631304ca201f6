//! The search for an expression.
//!
//! Once the lengths of password and salt are fixed, every byte of every message has a known place.
//! The expression is then a [circuit](circuit::Circuit), which a core steps through and a GPU compiles.

mod circuit;
mod cpu;
mod framed;
mod gpu;
mod layout;

use saltmine_core::kdf::digest::Digest;
use saltmine_core::kdf::expression::{Expression, Term};
use saltmine_core::{Rulebook, Salt};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result};
use saltmine_search::{FastPath, Searcher, with_characters_on_host};
use std::sync::Arc;

/// The kernels of a `family`.
pub fn fast_path(family: Expression) -> Box<dyn FastPath> {
    Box::new(Compiled(family))
}

struct Compiled(Expression);

impl Compiled {
    /// `inner` with the host's help, if the expression takes characters.
    fn with_characters(&self, inner: Box<dyn Searcher>) -> Box<dyn Searcher> {
        if !self.0.has(&Term::is_wide) {
            return inner;
        }
        let widens_salt = self.0.has(&|term| term.is_wide() && term.has(&Term::is_salted));
        with_characters_on_host(inner, move |salt: &Salt| {
            widens_salt && !salt.setting.salt.is_ascii()
        })
    }
}

impl FastPath for Compiled {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        let own = cpu.clone();
        let one_pass = move |family: Digest| Ok(super::fast_path(family).on_cpu(&own));
        let is_due = |guesses: usize| guesses >= cpu::LEAST_FRAMED;
        self.with_characters(framed::around(self.0, cpu::searcher(self.0, cpu), is_due, one_pass))
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        let (own, when) = (gpu.clone(), gpu.options.specialise);
        let one_pass = move |family: Digest| super::fast_path(family).on_gpu(&own);
        let is_due = move |guesses: usize| when.is_due(guesses >= super::gpu::sweep::LEAST_SWEPT);
        Ok(self.with_characters(framed::around(
            self.0,
            gpu::searcher(self.0, gpu)?,
            is_due,
            one_pass,
        )))
    }

    fn programs(&self, _: &Info, password_length: usize) -> Vec<(&'static str, Source)> {
        gpu::programs::examples(self.0, password_length)
    }

    fn rule_program(&self, _: &Info, rules: &dyn Rulebook) -> Option<Source> {
        self.0.repeat.is_none().then(|| gpu::programs::rules(self.0, rules))
    }
}
