//! bcrypt, with its four prefixes.

mod cpu;
mod django;
mod gpu;
mod key;
mod reference;

pub use django::BcryptSha256;

use crate::search::{Pair, Searcher, Tunable, tuned};
use crate::{About, Advice, Cost, CostScale, Reading, Scheme, Setting, text};
use data_encoding::{BitOrder, Encoding};
use key::Variant;
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::sync::{Arc, LazyLock};

const COSTS: CostScale = CostScale { range: 4..=31, usual: 5 };
/// In the order of [`Variant`]. `$2y$` is another name for `$2b$`.
const PREFIXES: [&str; 4] = ["$2b$", "$2a$", "$2x$", "$2y$"];
/// The last of the 24 bytes that are computed is not stored.
const DIGEST_BYTES: usize = 23;

static BCRYPT64: LazyLock<Encoding> = LazyLock::new(|| {
    let digits = "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    text::base64(digits, BitOrder::MostSignificantFirst)
});

/// Its parameters are the cost, and the place of its prefix in `PREFIXES`.
pub struct Bcrypt;

fn variant(setting: &Setting) -> Variant {
    [Variant::Correct, Variant::Guarded, Variant::SignExtending][setting.parameters[1] as usize % 3]
}

/// One hash, as the fast paths take it. `search.h` has the same structure.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Input {
    key: [u32; 18],
    guard: u32,
    salt: [u32; 4],
}

impl Input {
    fn of(pair: &Pair<'_>) -> Self {
        let password: Vec<u8> = pair.password().collect();
        let key = key::Key::new(&password, variant(pair.setting()));
        let salt =
            std::array::from_fn(|i| u32::from_be_bytes(pair.setting().salt.as_chunks().0[i]));
        Self { key: key.words, guard: key.guard, salt }
    }
}

/// The first block of "OrpheanBeholderScryDoubt". It alone gives the digest's first 8 bytes.
const FIRST_BLOCK: [u32; 2] = [u32::from_be_bytes(*b"Orph"), u32::from_be_bytes(*b"eanB")];

fn key_of_block([left, right]: [u32; 2]) -> u64 {
    (u64::from(left) << 32 | u64::from(right)).swap_bytes()
}

impl Scheme for Bcrypt {
    fn about(&self) -> &About {
        &About {
            name: "bcrypt",
            summary: "the BSDs, htpasswd -B, web applications",
            prefixes: &PREFIXES,
            significant_bytes: Some(key::BYTES),
            costs: Some(COSTS),
        }
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let (cost, rest) = text::field(text::after_prefix(text, &PREFIXES)?);
        let prefix = PREFIXES.iter().position(|prefix| text.starts_with(prefix)).unwrap_or(0);
        let cost = (cost.parse().ok().filter(|cost| COSTS.range.contains(cost)))
            .ok_or("the cost is not a number from 04 to 31")?;
        let (salt, digest) = rest.split_at_checked(22).unwrap_or((rest, ""));
        let salt = text::decode(&BCRYPT64, "salt", salt, 16)?;
        Ok(Reading { setting: Setting::new(&[cost, prefix as u32], &salt), digest, warning: None })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        text::decode(&BCRYPT64, "digest", text, DIGEST_BYTES)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let [cost, prefix, ..] = setting.parameters;
        let [salt, digest] = [&setting.salt, digest].map(|bytes| BCRYPT64.encode(bytes));
        format!("{}{cost:02}${salt}{digest}", PREFIXES[prefix as usize])
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[cost], &random)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        Cost { seconds: 50e-6 * f64::from(setting.parameters[0]).exp2(), memory: 0 }
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        format!("cost {}", setting.parameters[0])
    }

    fn advice(&self, setting: &Setting) -> Option<Advice> {
        if variant(setting) == Variant::SignExtending {
            return Some(Advice::Outdated(
                "`$2x$` keeps a bug that weakens passwords outside ASCII",
            ));
        }
        (setting.parameters[0] < 10).then_some(Advice::LowCost("Raise the cost to 12."))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let key = key::Key::new(password, variant(setting));
        reference::bcrypt(&key, &setting.salt, setting.parameters[0])[..DIGEST_BYTES].to_vec()
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        Box::new(cpu::CpuSearcher::new(cpu))
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(tuned::<gpu::Search>(self, gpu))
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![("search", gpu::Search::program(self, device, &Tuning::default()))]
    }
}
