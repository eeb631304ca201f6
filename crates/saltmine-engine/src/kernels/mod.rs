//! Joins a scheme to the kernels of its key derivation.

pub mod selftest;

pub use saltmine_core::{Batch, Hit};
pub use saltmine_search::Searcher;

use saltmine_core::{Kdf, Rulebook};
use saltmine_devices::gpu::{Info, Source};
use saltmine_devices::{Device, Result};
use saltmine_formats::{Encoder, Hash, Scheme};
use saltmine_search::{
    AfterPrehash, ByReference, Cores, FastPath, Unlocking, adjusted, with_respellings,
};

/// A family of key derivations behind an encoder. Hashes that agree in these share a [`Searcher`],
/// whatever their schemes.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    family: Kdf,
    encoder: &'static Encoder,
    /// Whether they derive keys for locks.
    unlocks: bool,
}

impl Kernels {
    /// Those of new hashes of `scheme`.
    pub fn of(scheme: &Scheme) -> Self {
        let unlocks = scheme.new_setting(scheme.least_cost(), [0; 16]).lock.is_some();
        Self { family: scheme.kdf.cheapest(), encoder: scheme.extras.encoder, unlocks }
    }

    /// Those of `hash`.
    pub fn of_hash(hash: &Hash) -> Self {
        let (family, unlocks) = (hash.setting.kdf.cheapest(), hash.setting.lock.is_some());
        Self { family, encoder: hash.scheme.extras.encoder, unlocks }
    }

    fn fast_path(self) -> Box<dyn FastPath> {
        match self.family {
            Kdf::Expression(family) => saltmine_digests::expression_fast_path(family),
            Kdf::Oracle10(_) => saltmine_kdf::des::oracle10::fast_path(),
            Kdf::SunMd5(family) => saltmine_kdf::sunmd5::fast_path(family),
            Kdf::Prehashed(family) => Box::new(AfterPrehash(
                Self { family: family.slow().cheapest(), ..self }.fast_path(),
            )),
            Kdf::Digest(family) => saltmine_digests::fast_path(family),
            Kdf::Des(family) => saltmine_kdf::des::fast_path(family),
            Kdf::Crypt(family) => saltmine_kdf::crypt::fast_path(family),
            Kdf::Bcrypt(family) => saltmine_kdf::bcrypt::fast_path(family),
            Kdf::Smix(family) => saltmine_kdf::smix::fast_path(family),
            Kdf::Argon2(family) => saltmine_kdf::argon2::fast_path(family),
            Kdf::Pbkdf2(family) => saltmine_kdf::pbkdf2::fast_path(family),
            Kdf::ZipCrypto(family) => saltmine_kdf::zipcrypto::fast_path(family),
            Kdf::Rehash(family) => saltmine_kdf::rehash::fast_path(family),
            Kdf::LongHash(family) => saltmine_kdf::long_hash::fast_path(family),
            Kdf::AesKdf(family) => saltmine_kdf::aes_kdf::fast_path(family),
            Kdf::BcryptPbkdf(family) => saltmine_kdf::bcrypt_pbkdf::fast_path(family),
            Kdf::Stripes(family) => saltmine_kdf::stripes::fast_path(family),
            Kdf::Pdf6(_) => saltmine_kdf::pdf6::fast_path(),
            Kdf::Rc4Check(family) => saltmine_kdf::rc4_check::fast_path(family),
            Kdf::FirstBlock(family) => saltmine_kdf::first_block::fast_path(family),
            Kdf::Finalist(family) => saltmine_finalists::fast_path(family.kind),
            Kdf::Custom(_) => Box::new(ByReference),
        }
    }

    /// Their search on `device`, which has found a planted password if that is a GPU.
    pub fn on(self, device: &Device) -> Result<Box<dyn Searcher>> {
        let own = device.clone();
        let open = move |family: Kdf| match &own {
            Device::Cpu(cpu) => Ok(Self { family, ..self }.fast_path().on_cpu(cpu)),
            Device::Gpu(gpu) => Self { family, ..self }.fast_path().on_gpu(gpu),
        };
        let mut searcher = match self.unlocks {
            true => Box::new(Unlocking::new(self.family, Cores::of(device), open)?),
            false => open(self.family)?,
        };
        if let Some(change) = self.encoder.change {
            searcher = adjusted(searcher, change);
        }
        Ok(match self.encoder.respell {
            Some(respell) => with_respellings(searcher, respell),
            None => searcher,
        })
    }

    /// Whether they outrun the host's spelling of guesses, and so take formulas.
    pub fn is_fast(self) -> bool {
        self.family.is_fast() && self.encoder.change.is_none()
    }

    /// Their GPU programs before tuning, for `device` and passwords of one length, each with a name.
    pub fn programs(self, device: &Info, password_length: usize) -> Vec<(&'static str, Source)> {
        self.fast_path().programs(device, password_length)
    }

    /// The other programs that tuning tries on `device`.
    pub fn variants(self, device: &Info) -> Vec<Source> {
        self.fast_path().variants(device)
    }

    /// The GPU program that applies `rules` itself, if they are fast enough to need one.
    pub fn rule_program(self, device: &Info, rules: &dyn Rulebook) -> Option<Source> {
        self.fast_path().rule_program(device, rules).filter(|_| self.is_fast())
    }

    /// What tells them from others.
    pub fn key(self) -> (Kdf, &'static str, bool) {
        (self.family, self.encoder.name, self.unlocks)
    }
}
