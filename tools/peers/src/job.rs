//! Files of hashes and words, none of which is right, so that the whole job is done.

use anyhow::{Context, Result};
use fastrand::Rng;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub const SALT: &str = "abcdefghijklmnopqrstu.";

pub struct Job {
    folder: TempDir,
    pub first_hash: String,
}

fn letters(rng: &mut Rng, count: usize) -> String {
    (0..count).map(|_| rng.lowercase()).collect()
}

impl Job {
    /// Copies of `hash`, which has `SALT`, each with another salt.
    pub fn of_salts(hash: &str, salts: usize, words: usize) -> Result<Self> {
        let rng = &mut Rng::with_seed(1);
        Self::of_hashes(
            &Vec::from_iter((0..salts).map(|_| hash.replace(&SALT[..16], &letters(rng, 16)))),
            words,
        )
    }

    /// Digests of 32 hex digits, and the first `rules` of a rule file.
    pub fn of_rules(targets: usize, words: usize, (file, rules): (&Path, usize)) -> Result<Self> {
        let rng = &mut Rng::with_seed(1);
        let job = Self::of_hashes(
            &Vec::from_iter((0..targets).map(|_| format!("{:032x}", rng.u128(..)))),
            words,
        )?;
        let text = fs::read(file).with_context(|| file.display().to_string())?;
        let lines = text
            .split_inclusive(|&byte| byte == b'\n')
            .filter(|line| !matches!(line[0], b'#' | b'\r' | b'\n'));
        fs::write(job.path("rules"), Vec::from_iter(lines.take(rules)).concat())?;
        Ok(job)
    }

    /// What names its rules to either program.
    pub fn rule_arguments(&self) -> impl Iterator<Item = PathBuf> {
        Some(self.path("rules"))
            .filter(|path| path.exists())
            .into_iter()
            .flat_map(|path| ["-r".into(), path])
    }

    /// The words have 6 to 12 letters.
    pub fn of_hashes(hashes: &[String], words: usize) -> Result<Self> {
        let rng = &mut Rng::with_seed(2);
        let word = |_| {
            let length = rng.usize(6..=12);
            letters(rng, length) + "\n"
        };
        let job = Self { folder: TempDir::new()?, first_hash: hashes[0].clone() };
        fs::write(job.path("hashes"), hashes.join("\n") + "\n")?;
        fs::write(job.path("words"), (0..words).map(word).collect::<String>())?;
        Ok(job)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}
