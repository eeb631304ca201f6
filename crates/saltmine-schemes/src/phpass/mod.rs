//! phpass's portable hash: MD5 of the last digest and the password, many times over.

use crate::crypt_loop::{self, Inputs, Recipe};
use crate::primitives::{Md5, Text, hash};
use crate::search::Searcher;
use crate::{About, Advice, Cost, CostScale, Reading, Scheme, Setting, text};
use md5::Digest;
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use saltmine_lanes::Vector;
use std::sync::Arc;

/// phpBB writes the second.
const PREFIXES: [&str; 2] = ["$P$", "$H$"];
const COSTS: CostScale = CostScale { range: 7..=30, usual: 11 };

/// Its one parameter is the number of rounds.
pub struct Phpass;

impl Scheme for Phpass {
    fn about(&self) -> &About {
        &About {
            name: "phpass",
            summary: "WordPress before 6.8, phpBB 3",
            prefixes: &PREFIXES,
            significant_bytes: None,
            costs: Some(COSTS),
        }
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let rest = text::after_prefix(text, &PREFIXES)?;
        let cost = rest.bytes().next().and_then(text::digit_value);
        let cost =
            cost.filter(|cost| COSTS.range.contains(cost)).ok_or("the cost is not 5 to S")?;
        let salt = rest[1..].split_at_checked(Self::MAX_SALT);
        let (salt, digest) = salt.ok_or("the salt is not 8 characters")?;
        Ok(Reading { setting: Setting::new(&[1 << cost], salt.as_bytes()), digest, warning: None })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        text::decode(&text::CRYPT64, "digest", text, 16)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let cost = char::from(text::DIGITS.as_bytes()[setting.parameters[0].ilog2() as usize]);
        let salt = String::from_utf8_lossy(&setting.salt);
        format!("{}{cost}{salt}{}", PREFIXES[0], text::CRYPT64.encode(digest))
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[1 << cost], &text::random_digits(&random[..Self::MAX_SALT]))
    }

    fn cost(&self, setting: &Setting) -> Cost {
        Cost { seconds: 100e-9 * f64::from(setting.parameters[0]), memory: 0 }
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        format!("{} rounds", setting.parameters[0])
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        Some(Advice::Imposed(
            "a GPU makes millions of guesses a second",
            "Update the application: WordPress 6.8 and phpBB 3.1 move to bcrypt at each login.",
        ))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let after =
            |first: &[u8]| md5::Md5::new_with_prefix(first).chain_update(password).finalize();
        (0..setting.parameters[0]).fold(after(&setting.salt), |digest, _| after(&digest)).to_vec()
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        crypt_loop::on_cpu(self, cpu)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(crypt_loop::on_gpu(self, gpu))
    }

    fn programs(&self, _: &Info, password_length: usize) -> Vec<(&'static str, Source)> {
        crypt_loop::programs(self, password_length)
    }
}

impl Recipe for Phpass {
    type Hash = Md5;
    const MAX_SALT: usize = 8;
    const PATTERN_BITS: usize = 0;

    fn start<V: Vector<Scalar = u32>>(
        &self,
        password: Text<Md5, V>,
        salt: Text<Md5, V>,
    ) -> Inputs<Md5, V> {
        Inputs { digest: hash(&[&salt, &password]), password, salt }
    }

    fn start_source(&self, source: Source) -> Source {
        source.code(include_str!("start.h"))
    }

    fn start_bytes(password_length: usize) -> usize {
        64 + password_length
    }
}
