//! SCRAM-SHA-256, as in RFC 7677 and as PostgreSQL stores it.

mod saslprep;

use crate::derive::{self, Recipe, iterations};
use crate::primitives::Sha256;
use crate::search::{Searcher, adjusted, key_of};
use crate::{About, Advice, Cost, CostScale, Reading, Scheme, Setting, text};
use data_encoding::BASE64;
use hmac::{Hmac, KeyInit, Mac};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use saslprep::prepared;
use sha2::Digest;
use std::sync::Arc;

const PREFIX: &str = "SCRAM-SHA-256$";
const KEY_BYTES: usize = 32;

/// Its one parameter is the iterations. A digest is the stored key and then the server key.
pub struct Scram;

fn keys(derived: &[u8]) -> Vec<u8> {
    let [client, server] = [b"Client Key", b"Server Key"].map(|label| {
        let mac = Hmac::<sha2::Sha256>::new_from_slice(derived).expect("any length is a key");
        mac.chain_update(label).finalize().into_bytes()
    });
    [sha2::Sha256::digest(client), server].concat()
}

impl Scheme for Scram {
    fn about(&self) -> &About {
        &About {
            name: "scram-sha256",
            summary: "PostgreSQL",
            prefixes: &[PREFIX],
            significant_bytes: None,
            costs: Some(CostScale { range: 10..=u32::MAX, usual: 4096 }),
        }
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let (setting, digest) = text::field(text::after_prefix(text, &[PREFIX])?);
        let (iterations, salt) = setting.split_once(':').ok_or("it has no salt")?;
        let salt = derive::checked_salt(text::decode_phc("salt", salt)?)?;
        let setting = Setting::new(&[derive::read_iterations(iterations)?], &salt);
        Ok(Reading { setting, digest, warning: None })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        let (stored, server) = text.split_once(':').unwrap_or((text, ""));
        let key = |what, text: &str| {
            text::decode(&text::PHC64, what, text.trim_end_matches('='), KEY_BYTES)
        };
        Ok([key("stored key", stored)?, key("server key", server)?].concat())
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let (stored, server) = digest.split_at(KEY_BYTES);
        let [salt, stored, server] = [&setting.salt, stored, server].map(|b| BASE64.encode(b));
        format!("{PREFIX}{}:{salt}${stored}:{server}", iterations(setting))
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[cost], &random)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        derive::cost::<Sha256>(setting)
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        format!("{} iterations", iterations(setting))
    }

    fn advice(&self, setting: &Setting) -> Option<Advice> {
        (iterations(setting) < 4096).then_some(Advice::LowCost(
            "Set `scram_iterations` to 4096 or more. Each new connection pays for it.",
        ))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let (password, salt, iterations) = (prepared(password), &setting.salt, iterations(setting));
        keys(&pbkdf2::pbkdf2_hmac_array::<sha2::Sha256, KEY_BYTES>(&password, salt, iterations))
    }

    fn revision(&self) -> u32 {
        1
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        adjusted(derive::on_cpu::<Self>(cpu), prepared)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(derive::on_gpu(self, gpu).map(|search| adjusted(search, prepared)))
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        derive::programs(self, device)
    }
}

impl Recipe for Scram {
    type Hash = Sha256;

    fn key(derived: &[u8]) -> u64 {
        key_of(&keys(derived))
    }

    const KEY_SOURCE: &str = include_str!("key.h");
}
