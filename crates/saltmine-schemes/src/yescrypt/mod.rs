//! yescrypt (`$y$`).

mod parameters;

use crate::search::{ByReference, Searcher};
use crate::{About, Cost, CostScale, Reading, Scheme, Setting, text};
use parameters::{Flavour, Parameters};
use saltmine_devices::Cpu;

const MAX_SALT: usize = 64;
const DIGEST_BYTES: usize = 32;

pub struct Yescrypt;

impl Scheme for Yescrypt {
    fn about(&self) -> &About {
        &About {
            name: "yescrypt",
            summary: "the default of Debian, Ubuntu and Fedora",
            prefixes: &["$y$"],
            significant_bytes: None,
            costs: Some(CostScale { range: 1..=11, usual: 5 }),
        }
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let (parameters, rest) = text::field(text::after_prefix(text, self.about().prefixes)?);
        let parameters = Parameters::read(parameters)?;
        let (salt, digest) = text::field(rest);
        let salt = (text::CRYPT64.decode(salt.as_bytes()).ok().filter(|s| s.len() <= MAX_SALT))
            .ok_or("the salt is not base 64 of up to 64 bytes")?;
        Ok(Reading { setting: parameters.with_salt(&salt), digest, warning: None })
    }

    fn read_digest(&self, text: &str) -> Result<Vec<u8>, String> {
        text::decode(&text::CRYPT64, "digest", text, DIGEST_BYTES)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let [salt, digest] = [&setting.salt, digest].map(|bytes| text::CRYPT64.encode(bytes));
        format!("$y${}${salt}${digest}", Parameters::of(setting))
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        Parameters::for_cost(cost).with_salt(&random)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        Parameters::of(setting).cost()
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let Parameters { flavour, log_n, r, p, t } = Parameters::of(setting);
        let mode = match flavour {
            Flavour::Scrypt => yescrypt::Mode::Classic,
            Flavour::WriteOnce => yescrypt::Mode::Worm,
            Flavour::ReadWrite => yescrypt::Mode::Rw,
        };
        let mut digest = vec![0; DIGEST_BYTES];
        yescrypt::Params::new_with_all_params(mode, 1 << log_n, r, p, t, 0)
            .and_then(|params| yescrypt::yescrypt(password, &setting.salt, &params, &mut digest))
            .expect("parameters that were checked when read");
        digest
    }

    fn on_cpu(&'static self, _: &Cpu) -> Box<dyn Searcher> {
        Box::new(ByReference(self))
    }
}
