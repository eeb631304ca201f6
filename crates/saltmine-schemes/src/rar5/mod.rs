//! The password check value of a RAR5 archive: PBKDF2-SHA256, folded to 8 bytes.

use crate::derive::{self, Recipe, iterations};
use crate::primitives::Sha256;
use crate::search::{Searcher, adjusted, key_of};
use crate::{About, Advice, Cost, CostScale, Reading, Scheme, Setting, text};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::borrow::Cow;
use std::sync::Arc;

const PREFIX: &str = "$rar5$";
const COSTS: CostScale = CostScale { range: 0..=24, usual: 15 };
/// The check value comes this many iterations after the key.
const EXTRA_ITERATIONS: u32 = 32;
const KEPT_CHARACTERS: usize = 127;

/// Its one parameter is the iterations. An IV is read, and is no part of the hash.
pub struct Rar5;

/// The password as the archiver keeps it.
fn kept(password: &[u8]) -> Cow<'_, [u8]> {
    if password.len() <= KEPT_CHARACTERS && password.is_ascii() {
        return password.into();
    }
    let kept: String = text::characters(password).chars().take(KEPT_CHARACTERS).collect();
    kept.into_bytes().into()
}

fn log_iterations(setting: &Setting) -> u32 {
    (iterations(setting) - EXTRA_ITERATIONS).ilog2()
}

impl Scheme for Rar5 {
    fn about(&self) -> &About {
        &About {
            name: "rar5",
            summary: "archives of RAR 5 and later",
            prefixes: &[PREFIX],
            significant_bytes: None,
            costs: Some(COSTS),
        }
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let mut fields = text::after_prefix(text, &[PREFIX])?.splitn(6, '$');
        let [_, salt, cost, _, _, digest] = std::array::from_fn(|_| fields.next().unwrap_or(""));
        let salt = text::exact_hex("salt", salt, 16)?.try_into().expect("16 bytes");
        let cost = cost.parse().ok().filter(|cost| COSTS.range.contains(cost));
        let cost = cost.ok_or("the count of iterations is not 2^0 to 2^24")?;
        Ok(Reading { setting: self.new_setting(cost, salt), digest, warning: None })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        let check = Some(text::exact_hex("check value", text, 8)?).filter(|check| *check != [0; 8]);
        check.ok_or("the check value is all zeros, and no password's".into())
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let [salt, iv, check] = [&setting.salt, &[0; 16][..], digest].map(hex::encode);
        format!("{PREFIX}16${salt}${}${iv}$8${check}", log_iterations(setting))
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[(1 << cost) + EXTRA_ITERATIONS], &random)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        derive::cost::<Sha256>(setting)
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        format!("2^{} iterations", log_iterations(setting))
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        None
    }

    fn passwords_in(&self, guess: &[u8]) -> Vec<Vec<u8>> {
        vec![kept(guess).into()]
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let (salt, iterations) = (&setting.salt, iterations(setting));
        let derived =
            pbkdf2::pbkdf2_hmac_array::<sha2::Sha256, 32>(&kept(password), salt, iterations);
        Self::key(&derived).to_le_bytes().into()
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        adjusted(derive::on_cpu::<Self>(cpu), kept)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(derive::on_gpu(self, gpu).map(|search| adjusted(search, kept)))
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        derive::programs(self, device)
    }
}

impl Recipe for Rar5 {
    type Hash = Sha256;

    fn key(derived: &[u8]) -> u64 {
        derived.chunks(8).fold(0, |folded, quarter| folded ^ key_of(quarter))
    }

    const KEY_SOURCE: &str = include_str!("key.h");
}
