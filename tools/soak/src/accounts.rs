//! The hashes of one job, made by the scheme's reference.

use crate::attack::Attack;
use fastrand::Rng;
use saltmine_candidates::escape;
use saltmine_formats::{Hash, Scheme, Setting};
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;

pub const FILE: &str = "hashes";
/// What planting one job's passwords may take.
const PLANTING_SECONDS: f64 = 0.5;

pub struct Planted {
    pub password: Vec<u8>,
    position: u64,
    hash: Hash,
}

pub struct Accounts {
    scheme: &'static Scheme,
    settings: Vec<Setting>,
    wanted: usize,
    /// How many guesses make a job of the size that was asked for.
    pub guesses: u64,
    pub planted: Vec<Planted>,
}

/// One, a few or many, since kernels differ by that.
fn some(most: usize, rng: &mut Rng) -> usize {
    let limit = [1, 8, most, most, most][rng.usize(..5)];
    rng.usize(1..=limit.min(most).max(1))
}

impl Accounts {
    /// For a job that would take the reference `seconds`. `shape` decides how many there are.
    pub fn new(
        scheme: &'static Scheme,
        most: usize,
        seconds: f64,
        shape: &mut Rng,
        rng: &mut Rng,
    ) -> Self {
        let least = scheme.least_cost();
        let each = scheme.new_setting(least, [0; 16]).kdf.cost().seconds;
        let wanted = some(most.min((PLANTING_SECONDS / each) as usize), shape);
        let spread = u32::from(scheme.extras.costs.is_some() && shape.u8(..4) == 0);
        let setting =
            |_| scheme.new_setting(least + rng.u32(..=spread), rng.u128(..).to_le_bytes());
        let mut settings = Vec::from_iter((0..some(wanted, shape)).map(setting));
        settings.dedup();
        let guesses = (seconds / each).max(2.0 * wanted as f64) as u64 / settings.len() as u64;
        Self { scheme, settings, wanted, guesses, planted: Vec::new() }
    }

    pub fn salts(&self) -> usize {
        self.settings.len()
    }

    pub fn last_position(&self) -> u64 {
        self.planted.iter().map(|planted| planted.position).max().unwrap_or(0)
    }

    /// Chooses the passwords, often at an end or beside a power of two, and writes the file.
    pub fn plant(&mut self, attack: &Attack, folder: &Path, rng: &mut Rng) -> io::Result<()> {
        let (mut seen, mut text) = (HashSet::new(), String::new());
        for setting in self.settings.iter().cycle().take(self.wanted) {
            let position = match rng.u8(..16) {
                0 => attack.count - 1,
                1 | 2 => {
                    ((1 << rng.u32(..=attack.count.ilog2())) - rng.u64(..2)).min(attack.count - 1)
                }
                _ => rng.u64(..attack.count),
            };
            let password = attack.guess(position);
            let hash = Hash::new(self.scheme, &password, setting.clone());
            if seen.insert(hash.to_string()) {
                text += &format!("u{}:{hash}\n", self.planted.len());
                self.planted.push(Planted { password, position, hash });
            }
        }
        std::fs::write(folder.join(FILE), text)
    }

    /// What saltmine needs to read the file.
    pub fn flags(&self) -> Vec<String> {
        let is_bare = self.scheme.fits(&self.planted[0].hash.to_string());
        let scheme = is_bare.then(|| format!("--scheme={}", self.scheme.name));
        scheme.into_iter().chain([FILE.into()]).collect()
    }

    /// Those for which `shown`, the output of `show`, has no right password.
    pub fn lost(&self, shown: &Value) -> Vec<String> {
        let entries = shown["recovered"].as_array().into_iter().flatten();
        let recovered: HashMap<&str, &str> = entries
            .filter_map(|entry| entry["name"].as_str().zip(entry["password"].as_str()))
            .collect();
        let mut lost = Vec::new();
        for (number, Planted { password, position, hash }) in self.planted.iter().enumerate() {
            let found =
                recovered.get(&*format!("u{number}")).map(|text| escape::decode(text.as_bytes()));
            if !found.is_some_and(|found| *found == **password || hash.matches(&found)) {
                lost.push(format!("u{number}, {} bytes at position {position}", password.len()));
            }
        }
        lost
    }
}
