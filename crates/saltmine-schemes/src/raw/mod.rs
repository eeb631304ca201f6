//! One pass of a plain hash over the password, and perhaps a salt after it. These are so fast that
//! the work lies in making guesses and in comparing.

mod cpu;
mod gpu;
mod plan;
mod schemes;
mod widened;

pub use schemes::*;

use crate::primitives::Shortcut;
use crate::search::{Rulebook, Searcher};
use crate::{About, Advice, Cost, Reading, Scheme, Setting, text};
use data_encoding::BASE64;
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::Arc;

/// What is hashed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Plain,
    /// The password's characters in UTF-16LE.
    Wide,
    Salted,
}

/// Its one parameter marks a `$3$` hash. Base 64 follows a prefix in braces, and hex any other or none.
pub struct Raw<H> {
    about: About,
    form: Form,
    advice: Advice,
    digest: fn(&[u8]) -> Vec<u8>,
    hash: PhantomData<H>,
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

impl<H: Shortcut> Raw<H> {
    fn completed(&'static self, searcher: Box<dyn Searcher>) -> Box<dyn Searcher> {
        if self.form == Form::Wide { widened::searcher(self, searcher) } else { searcher }
    }

    fn after_prefix<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.about.prefixes.iter().find_map(|prefix| text::after_tag(text, prefix))
    }
}

impl<H: Shortcut> Scheme for Raw<H> {
    fn about(&self) -> &About {
        &self.about
    }

    fn claims(&self, text: &str) -> bool {
        self.after_prefix(text).is_some()
    }

    fn fits(&self, text: &str) -> bool {
        self.form != Form::Salted && text.len() == 2 * H::DIGEST_BYTES && text::is_hex(text)
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let digest = self.after_prefix(text).unwrap_or(text);
        let both = match self.form {
            Form::Salted => text::decode_phc("digest", digest)?,
            _ => Vec::new(),
        };
        let setting = Setting::new(&[], both.get(H::DIGEST_BYTES..).unwrap_or_default());
        let setting = if text.starts_with(widened::PREFIX) { widened::setting() } else { setting };
        Ok(Reading { setting, digest, warning: None })
    }

    fn read_digest(&self, text: &str, hash: &str) -> Result<Vec<u8>, String> {
        if !hash.starts_with('{') {
            return text::exact_hex("digest", text, H::DIGEST_BYTES);
        }
        let (both, wanted) = (text::decode_phc("digest", text)?, H::DIGEST_BYTES);
        if both.len() < wanted || both.len() > wanted && self.form != Form::Salted {
            return Err(format!("the digest has {} bytes instead of {wanted}", both.len()));
        }
        Ok(both[..wanted].into())
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        match self.form {
            Form::Salted => {
                [self.about.prefixes[0], &BASE64.encode(&[digest, &setting.salt].concat())].concat()
            }
            _ if widened::is_widened(setting) => [widened::PREFIX, &hex::encode(digest)].concat(),
            _ => hex::encode(digest),
        }
    }

    fn new_setting(&self, _cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[], if self.form == Form::Salted { &random[..8] } else { &[] })
    }

    fn cost(&self, _: &Setting) -> Cost {
        Cost { seconds: 5e-9 * H::DIGEST_BYTES as f64, memory: 0 }
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        Some(self.advice)
    }

    fn passwords_in(&self, guess: &[u8]) -> Vec<Vec<u8>> {
        vec![if self.form == Form::Wide {
            text::characters(guess).as_bytes().into()
        } else {
            guess.into()
        }]
    }

    fn is_fast(&self) -> bool {
        true
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let message: Cow<'_, [u8]> = match self.form {
            Form::Plain => password.into(),
            Form::Wide if widened::is_widened(setting) => widened::message(password).into(),
            Form::Wide => utf16(&text::characters(password)).into(),
            Form::Salted => [password, &setting.salt].concat().into(),
        };
        (self.digest)(&message)
    }

    /// Some programs write NT's own digest after `$3$`.
    fn digests(&self, password: &[u8], setting: &Setting) -> Vec<Vec<u8>> {
        let as_nt = widened::is_widened(setting).then(|| Setting::new(&[], &[]));
        [setting].into_iter().chain(&as_nt).map(|each| self.reference(password, each)).collect()
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        self.completed(Box::new(cpu::CpuSearcher::new(self, cpu)))
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(gpu::GpuSearcher::new(self, gpu).map(|searcher| self.completed(Box::new(searcher))))
    }

    fn programs(&self, _: &Info, password_length: usize) -> Vec<(&'static str, Source)> {
        gpu::programs::examples(self, password_length)
    }

    fn rule_program(&self, _: &Info, rules: &dyn Rulebook) -> Option<Source> {
        Some(gpu::programs::rules(self, rules))
    }
}
