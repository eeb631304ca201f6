//! yescrypt (`$y$`), and gost-yescrypt (`$gy$`), which passes its result through Streebog.

mod spelling;

use crate::search::Searcher;
use crate::smix::{self, Flavour, Key, Parameters, Smix};
use crate::{About, Advice, Cost, CostScale, Reading, Scheme, Setting, text};
use hmac::{Hmac, KeyInit, Mac};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::sync::Arc;
use streebog::{Digest, Streebog256};

const MAX_SALT: usize = 64;
const DIGEST_BYTES: usize = 32;
/// Those of `mkpasswd` and `login.defs`.
const COSTS: CostScale = CostScale { range: 1..=11, usual: 5 };

pub struct Yescrypt {
    about: About,
    is_gost: bool,
}

pub static YESCRYPT: Yescrypt = Yescrypt {
    about: About {
        name: "yescrypt",
        summary: "the default of Debian, Ubuntu and Fedora",
        prefixes: &["$y$"],
        significant_bytes: None,
        costs: Some(COSTS),
    },
    is_gost: false,
};

pub static GOST_YESCRYPT: Yescrypt = Yescrypt {
    about: About {
        name: "gost-yescrypt",
        summary: "ALT and Astra Linux",
        prefixes: &["$gy$"],
        significant_bytes: None,
        costs: Some(COSTS),
    },
    is_gost: true,
};

impl Yescrypt {
    fn write_setting(&self, setting: &Setting) -> String {
        let (costs, salt) =
            (spelling::write(Parameters::of(setting)), text::CRYPT64.encode(&setting.salt));
        format!("{}{costs}${salt}", self.about.prefixes[0])
    }
}

impl Scheme for Yescrypt {
    fn about(&self) -> &About {
        &self.about
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let (parameters, rest) = text::field(text::after_prefix(text, self.about.prefixes)?);
        let parameters = spelling::read(parameters)?;
        let (salt, digest) = text::field(rest);
        let salt = (text::CRYPT64.decode(salt.as_bytes()).ok().filter(|s| s.len() <= MAX_SALT))
            .ok_or("the salt is not base 64 of up to 64 bytes")?;
        Ok(Reading { setting: parameters.with_salt(&salt), digest, warning: None })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        text::decode(&text::CRYPT64, "digest", text, DIGEST_BYTES)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        format!("{}${}", self.write_setting(setting), text::CRYPT64.encode(digest))
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        let (log_n, r) = if cost < 3 { (cost + 9, 8) } else { (cost + 7, 32) };
        Parameters { flavour: Flavour::ReadWrite, log_n, r, p: 1, t: 0 }.with_salt(&random)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        Parameters::of(setting).cost()
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        Parameters::of(setting).to_string()
    }

    fn advice(&self, setting: &Setting) -> Option<Advice> {
        (self.cost(setting).memory < 16 << 20)
            .then_some(Advice::LowCost("Use cost 5 (16 MiB) or more."))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let key = smix::reference(password, setting, DIGEST_BYTES);
        self.finish(password, setting, key.try_into().expect("32 bytes"))
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        smix::on_cpu(self, cpu)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(smix::on_gpu(self, gpu))
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        smix::programs(self, device)
    }
}

impl Smix for Yescrypt {
    fn usual_flavour(&self) -> Flavour {
        Flavour::ReadWrite
    }

    fn finish(&self, password: &[u8], setting: &Setting, key: Key) -> Vec<u8> {
        if !self.is_gost {
            return key.into();
        }
        let hmac = |key: &[u8], message: &[u8]| {
            let mac = Hmac::<Streebog256>::new_from_slice(key).expect("HMAC takes any key");
            mac.chain_update(message).finalize().into_bytes().to_vec()
        };
        hmac(&hmac(&Streebog256::digest(password), self.write_setting(setting).as_bytes()), &key)
    }
}
