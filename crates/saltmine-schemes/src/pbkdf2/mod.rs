//! PBKDF2 as a password hash, with SHA-1, SHA-256 or SHA-512.

mod spelling;

pub use spelling::is_size;

use crate::derive::{self, Recipe, iterations};
use crate::primitives::{BlockHash, Sha1, Sha256, Sha512};
use crate::search::Searcher;
use crate::{About, Advice, Cost, CostScale, Reading, Scheme, Setting, text};
use ::pbkdf2::pbkdf2_hmac;
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::marker::PhantomData;
use std::sync::Arc;

/// Its parameters are the iterations and the digest's length.
pub struct Pbkdf2<H> {
    about: About,
    /// Far below the iterations that OWASP advises, and what it advises.
    advice: (u32, &'static str),
    reference: fn(&[u8], &[u8], u32, &mut [u8]),
    hash: PhantomData<H>,
}

/// The first prefix is passlib's, and the last hashcat's.
const fn about(name: &'static str, summary: &'static str, prefixes: &'static [&str]) -> About {
    let costs = Some(CostScale { range: 10..=u32::MAX, usual: 1000 });
    About { name, summary, prefixes, significant_bytes: None, costs }
}

pub static PBKDF2_SHA1: Pbkdf2<Sha1> = Pbkdf2 {
    about: about(
        "pbkdf2-sha1",
        "older Django, passlib and Werkzeug",
        &[
            "$pbkdf2$",
            "$pbkdf2-sha1$",
            "{PBKDF2}",
            "{PBKDF2-SHA1}",
            "pbkdf2_sha1$",
            "pbkdf2:sha1:",
            "sha1:",
        ],
    ),
    advice: (650_000, "Use 1,300,000 iterations or more, or Argon2id."),
    reference: pbkdf2_hmac::<sha1::Sha1>,
    hash: PhantomData,
};

pub static PBKDF2_SHA256: Pbkdf2<Sha256> = Pbkdf2 {
    about: about(
        "pbkdf2-sha256",
        "Django, passlib, Werkzeug, Cisco type 8",
        &[
            "$pbkdf2-sha256$",
            "{PBKDF2-SHA256}",
            "pbkdf2_sha256$",
            "pbkdf2:sha256:",
            "$8$",
            "sha256:",
        ],
    ),
    advice: (300_000, "Use 600,000 iterations or more, or Argon2id."),
    reference: pbkdf2_hmac::<sha2::Sha256>,
    hash: PhantomData,
};

pub static PBKDF2_SHA512: Pbkdf2<Sha512> = Pbkdf2 {
    about: about(
        "pbkdf2-sha512",
        "GRUB, passlib, Werkzeug",
        &[
            "$pbkdf2-sha512$",
            "{PBKDF2-SHA512}",
            "pbkdf2_sha512$",
            "pbkdf2:sha512:",
            "grub.pbkdf2.sha512.",
            "sha512:",
        ],
    ),
    advice: (105_000, "Use 210,000 iterations or more, or Argon2id."),
    reference: pbkdf2_hmac::<sha2::Sha512>,
    hash: PhantomData,
};

impl<H: BlockHash> Scheme for Pbkdf2<H> {
    fn about(&self) -> &About {
        &self.about
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let rest = text::after_prefix(text, self.about.prefixes)?;
        spelling::read_setting(text, rest, H::DIGEST_BYTES)
    }

    fn read_digest(&self, text: &str, hash: &str) -> Result<Vec<u8>, String> {
        spelling::read_digest(text, hash)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        format!("{}{}", self.about.prefixes[0], spelling::write(setting, digest))
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[cost, H::DIGEST_BYTES as u32], &random)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        derive::cost::<H>(setting)
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        format!("{} iterations", iterations(setting))
    }

    fn advice(&self, setting: &Setting) -> Option<Advice> {
        (iterations(setting) < self.advice.0).then_some(Advice::LowCost(self.advice.1))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let mut digest = vec![0; setting.parameters[1] as usize];
        (self.reference)(password, &setting.salt, iterations(setting), &mut digest);
        digest
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        derive::on_cpu::<Self>(cpu)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(derive::on_gpu(self, gpu))
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        derive::programs(self, device)
    }
}

impl<H: BlockHash> Recipe for Pbkdf2<H> {
    type Hash = H;
}
