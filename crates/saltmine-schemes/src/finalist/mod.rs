//! What seven finalists of the Password Hashing Competition share: PHC strings, and fast paths in
//! which the host does the few hashes at both ends and a device the costly middle.

mod cpu;
mod gpu;
pub mod quads;
pub mod upgrades;

pub use cpu::{Memory, OnCore, Packing};
pub use gpu::{OnGpu, Shape};

use crate::search::{Pair, Searcher, Tunable, key_of, tuned};
use crate::{About, Advice, Cost, Reading, Scheme, Setting, text};
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A hash's costs, in the order of its string.
pub type Numbers = [u32; 3];

/// One stretch of a device's work. Each design gives the places its own meaning.
pub type Task = [u32; 3];

#[derive(Clone, Copy)]
pub struct Parameters {
    pub numbers: Numbers,
    pub digest_bytes: usize,
}

impl Parameters {
    pub fn of(setting: &Setting) -> Self {
        let [first, second, third, digest_bytes, ..] = setting.parameters;
        Self { numbers: [first, second, third], digest_bytes: digest_bytes as usize }
    }

    pub fn with_salt(self, salt: &[u8]) -> Setting {
        Setting::new(&[&self.numbers[..], &[self.digest_bytes as u32]].concat(), salt)
    }

    /// Cuts a hash to the digest's length, and fills it up again with zeros.
    pub fn cut(self, hash: impl Into<[u8; 64]>) -> [u8; 64] {
        let mut hash = hash.into();
        hash[self.digest_bytes..].fill(0);
        hash
    }
}

/// A finalist's text and definition.
pub trait Design: Sync + 'static {
    const ABOUT: &About;
    /// The field before the costs, with its `$`, if there is one.
    const VERSION: &str;
    const COSTS: &[(&str, RangeInclusive<u32>)];
    /// The place of the cost that adds time alone, unless that is the scheme's main one.
    const TIME_COST: Option<usize> = Some(0);
    const MAX_DIGEST: usize = 1024;
    const MAX_SALT: usize = usize::MAX;

    /// All costs of a new hash whose main one is `cost`.
    fn numbers(cost: u32) -> Numbers;
    fn cost(numbers: Numbers) -> Cost;
    fn reference(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8>;

    /// Refuses costs that do not go together.
    fn check(_: Numbers) -> Result<(), String> {
        Ok(())
    }

    /// Reads the authors' own string, if `text` is meant as one.
    fn read_native(_text: &str) -> Option<Result<Reading<'_>, String>> {
        None
    }

    /// Writes the authors' own string, if a PHC string cannot say the same.
    fn write_native(_: &Setting, _digest: &[u8]) -> Option<String> {
        None
    }

    fn read_digest(text: &str, _hash: &str) -> Result<Vec<u8>, String> {
        text::any_digest(text)
    }
}

/// The host's part of the fast paths. A hash keeps its memory from one task to the next.
pub trait Staged: Design {
    /// What passes between host and device. The kernel has the same structure.
    type State: bytemuck::Pod + Send + Sync;

    fn start(parameters: Parameters, password: &[u8], salt: &[u8]) -> Self::State;

    fn tasks(numbers: Numbers) -> impl Iterator<Item = Task> {
        std::iter::once(numbers)
    }

    /// Makes ready for the task that follows `done`.
    fn between(_: Parameters, _done: Task, _password: &[u8], _: &mut Self::State) {}

    /// The digest, or at least 8 bytes of it.
    fn finish(parameters: Parameters, state: &Self::State) -> Vec<u8>;
}

fn password_of<D: Design>(pair: &Pair<'_>) -> Vec<u8> {
    pair.password().take(D::ABOUT.significant_bytes.unwrap_or(usize::MAX)).collect()
}

fn start<D: Staged>(pair: &Pair<'_>) -> D::State {
    D::start(Parameters::of(pair.setting()), &password_of::<D>(pair), &pair.setting().salt)
}

fn key<D: Staged>(parameters: Parameters, state: &D::State) -> u64 {
    key_of(&D::finish(parameters, state)[..parameters.digest_bytes.min(8)])
}

pub struct Finalist<D>(PhantomData<D>);

impl<D: Design> Finalist<D> {
    pub const SCHEME: Self = Self(PhantomData);

    fn read_phc(text: &str) -> Result<Reading<'_>, String> {
        let text = text::after_prefix(text, &D::ABOUT.prefixes[..1])?;
        let text = (text.strip_prefix(D::VERSION))
            .ok_or_else(|| format!("its version is not {}", text::field(D::VERSION).0))?;
        let (costs, rest) = text::field(text);
        let names: Vec<&str> = D::COSTS.iter().map(|(name, _)| *name).collect();
        let (mut numbers, (salt, digest)) = (Numbers::default(), text::field(rest));
        text::read_named_numbers(costs, &names, &mut numbers)?;
        let parameters =
            Parameters { numbers, digest_bytes: text::digest_length(digest)? as usize };
        let setting = parameters.with_salt(&text::decode_phc("salt", salt)?);
        Ok(Reading { setting, digest, warning: None })
    }

    fn costs(setting: &Setting, separator: &str) -> String {
        let costs = D::COSTS.iter().zip(setting.parameters);
        costs
            .map(|((name, _), value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join(separator)
    }
}

impl<D: OnCore + OnGpu> Scheme for Finalist<D> {
    fn about(&self) -> &About {
        D::ABOUT
    }

    fn claims(&self, text: &str) -> bool {
        text.starts_with(D::ABOUT.prefixes[0]) || D::read_native(text).is_some()
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let reading = D::read_native(text).unwrap_or_else(|| Self::read_phc(text))?;
        let Parameters { numbers, digest_bytes } = Parameters::of(&reading.setting);
        for ((name, range), number) in D::COSTS.iter().zip(numbers) {
            if !range.contains(&number) {
                return Err(format!("{name} is not from {} to {}", range.start(), range.end()));
            }
        }
        if reading.setting.salt.len() > D::MAX_SALT {
            Err(format!("the salt has more than {} bytes", D::MAX_SALT))
        } else if digest_bytes > D::MAX_DIGEST {
            Err(format!("the digest has more than {} bytes", D::MAX_DIGEST))
        } else {
            D::check(numbers).map(|()| reading)
        }
    }

    fn read_digest(&self, text: &str, hash: &str) -> Result<Vec<u8>, String> {
        D::read_digest(text, hash)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        D::write_native(setting, digest).unwrap_or_else(|| {
            let [salt, digest] = [&setting.salt, digest].map(|bytes| text::PHC64.encode(bytes));
            let (prefix, costs) = (D::ABOUT.prefixes[0], Self::costs(setting, ","));
            format!("{prefix}{}{costs}${salt}${digest}", D::VERSION)
        })
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        Parameters { numbers: D::numbers(cost), digest_bytes: 32 }.with_salt(&random)
    }

    fn with_time_cost(&self, setting: &Setting, step: u32) -> Option<Setting> {
        let (place, mut setting) = (D::TIME_COST?, setting.clone());
        setting.parameters[place] = D::COSTS[place].1.clone().nth(step as usize)?;
        Some(setting)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        D::cost(Parameters::of(setting).numbers)
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        Self::costs(setting, ", ")
    }

    fn advice(&self, setting: &Setting) -> Option<Advice> {
        (self.cost(setting).seconds < 0.01).then_some(Advice::LowCost(
            "Use Argon2id or yescrypt, with the costs that `saltmine cost` finds.",
        ))
    }

    fn is_research_design(&self) -> bool {
        true
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        D::reference(Parameters::of(setting), D::ABOUT.significant(password), &setting.salt)
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        Box::new(cpu::Search::<D>::new(cpu))
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(tuned::<gpu::Search<D>>(self, gpu))
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![("run", gpu::Search::<D>::program(self, device, &Tuning::default()))]
    }
}
