//! Django's `bcrypt_sha256`: bcrypt of the password's SHA-256 in hex, so that all of it counts.

use super::{Bcrypt, COSTS};
use crate::search::{Searcher, adjusted};
use crate::{About, Advice, Cost, Reading, Scheme, Setting, text};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::sync::Arc;

const PREFIX: &str = "bcrypt_sha256$";

/// Its parameters are bcrypt's.
pub struct BcryptSha256;

fn digested(password: &[u8]) -> Cow<'_, [u8]> {
    hex::encode(Sha256::digest(password)).into_bytes().into()
}

impl Scheme for BcryptSha256 {
    fn about(&self) -> &About {
        &About {
            name: "bcrypt-sha256",
            summary: "Django",
            prefixes: &[PREFIX],
            significant_bytes: None,
            costs: Some(COSTS),
        }
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        Bcrypt.read_setting(text::after_prefix(text, &[PREFIX])?)
    }

    fn read_digest(&self, text: &str, hash: &str) -> Result<Vec<u8>, String> {
        Bcrypt.read_digest(text, hash)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        format!("{PREFIX}{}", Bcrypt.write(setting, digest))
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        Bcrypt.new_setting(cost, random)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        Bcrypt.cost(setting)
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        Bcrypt.describe_cost(setting)
    }

    fn advice(&self, setting: &Setting) -> Option<Advice> {
        Bcrypt.advice(setting)
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        Bcrypt.reference(&digested(password), setting)
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        adjusted(Bcrypt.on_cpu(cpu), digested)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(Bcrypt.on_gpu(gpu)?.map(|search| adjusted(search, digested)))
    }

    fn programs(&self, device: &Info, length: usize) -> Vec<(&'static str, Source)> {
        Bcrypt.programs(device, length)
    }
}
