//! Argon2d, Argon2i and Argon2id (RFC 9106), as PHC strings and as Django stores them.

mod block;
mod cpu;
mod gpu;
mod outer;
mod parameters;

use crate::search::{Searcher, Tunable, tuned};
use crate::{About, Advice, Cost, CostScale, Reading, Scheme, Setting, text};
use parameters::{Kind, Parameters};
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::sync::Arc;

const MIN_SALT: usize = 8;

pub struct Argon2 {
    about: About,
    kind: Kind,
}

const fn argon2(
    name: &'static str,
    summary: &'static str,
    prefixes: &'static [&'static str],
    kind: Kind,
) -> Argon2 {
    // The memory, in KiB.
    let costs = Some(CostScale { range: 1024..=16 << 20, usual: 64 << 10 });
    Argon2 { about: About { name, summary, prefixes, significant_bytes: None, costs }, kind }
}

pub static ARGON2D: Argon2 =
    argon2("argon2d", "key derivation", &["$argon2d$", "argon2$argon2d$"], Kind::Dependent);
pub static ARGON2I: Argon2 =
    argon2("argon2i", "older PHP and Django", &["$argon2i$", "argon2$argon2i$"], Kind::Independent);
pub static ARGON2ID: Argon2 = argon2(
    "argon2id",
    "PHP, Django, OpenLDAP, web applications",
    &["$argon2id$", "argon2$argon2id$"],
    Kind::Hybrid,
);

impl Argon2 {
    fn parameters(&self, setting: &Setting) -> Parameters {
        let [m, t, p, version, digest_bytes, _] = setting.parameters;
        Parameters { kind: self.kind, m, t, p, version, digest_bytes }
    }
}

impl Scheme for Argon2 {
    fn about(&self) -> &About {
        &self.about
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let text = text::after_prefix(text, self.about.prefixes)?;
        let (version, text) = match text::field(text) {
            ("v=19", rest) => (19, rest),
            ("v=16", rest) => (16, rest),
            (other, _) if other.starts_with("v=") => {
                return Err("the version is not 16 or 19".into());
            }
            _ => (16, text),
        };
        let (costs, rest) = text::field(text);
        let [m, t, p] = text::named_numbers(costs, ["m", "t", "p"])?;
        let (salt, digest) = text::field(rest);
        let salt = text::decode_phc("salt", salt)?;
        if t == 0 || !(1..1 << 24).contains(&p) {
            Err("t is zero, or p is not from 1 to 2^24 - 1".into())
        } else if m < 8 * p {
            Err("m is less than 8 × p".into())
        } else if salt.len() < MIN_SALT {
            Err(format!("the salt has fewer than {MIN_SALT} bytes"))
        } else {
            let setting = Setting::new(&[m, t, p, version, text::digest_length(digest)?], &salt);
            Ok(Reading { setting, digest, warning: None })
        }
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        text::any_digest(text)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let Parameters { m, t, p, version, .. } = self.parameters(setting);
        let [salt, digest] = [&setting.salt, digest].map(|bytes| text::PHC64.encode(bytes));
        format!("{}v={version}$m={m},t={t},p={p}${salt}${digest}", self.about.prefixes[0])
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[cost, 3, 1, 19, 32], &random)
    }

    fn with_time_cost(&self, setting: &Setting, step: u32) -> Option<Setting> {
        // With fewer than three passes, Argon2i can be computed in a fraction of its memory.
        let (least, mut setting) =
            (if matches!(self.kind, Kind::Independent) { 3 } else { 1 }, setting.clone());
        setting.parameters[1] = step.checked_add(least)?;
        Some(setting)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        let Parameters { m, t, p, .. } = self.parameters(setting);
        let seconds = f64::from(m) * f64::from(t) * 0.5e-6 + f64::from(p) * 12e-6;
        Cost { seconds, memory: u64::from(m) << 10 }
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        let Parameters { m, t, p, .. } = self.parameters(setting);
        format!("m={m}, t={t}, p={p}")
    }

    fn advice(&self, setting: &Setting) -> Option<Advice> {
        let Parameters { m, t, .. } = self.parameters(setting);
        (u64::from(m) * u64::from(t) < 35 << 10).then_some(Advice::LowCost(
            "Use Argon2id with m=65536 and t=3, or at least m=19456 and t=2.",
        ))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        use ::argon2::{Algorithm, Params};
        let Parameters { kind, m, t, p, version, digest_bytes } = self.parameters(setting);
        let algorithm =
            [Algorithm::Argon2d, Algorithm::Argon2i, Algorithm::Argon2id][kind as usize];
        let mut digest = vec![0; digest_bytes as usize];
        Params::new(m, t, p, Some(digest.len()))
            .and_then(|params| Ok(::argon2::Argon2::new(algorithm, version.try_into()?, params)))
            .and_then(|argon2| argon2.hash_password_into(password, &setting.salt, &mut digest))
            .expect("parameters that were checked when read");
        digest
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        Box::new(cpu::CpuSearcher::new(self, cpu))
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(tuned::<gpu::Search>(self, gpu))
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![("fill", gpu::Search::program(self, device, &Tuning::default()))]
    }
}
