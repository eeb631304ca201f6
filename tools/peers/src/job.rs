//! Files of hashes and words, none of which is right, so that the whole job is done.

use anyhow::{Context, Result};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub const SALT: &str = "abcdefghijklmnopqrstu.";

pub struct Job {
    folder: TempDir,
    pub first_hash: String,
}

impl Job {
    /// Copies of `hash`, which has `SALT`, each with other characters in its first `length`.
    pub fn of_salts(hash: &str, (salts, length): (usize, usize), words: usize) -> Result<Self> {
        let (rng, mut hashes) = (&mut Rng::with_seed(1), BTreeSet::new());
        while hashes.len() < salts {
            let salt = String::from_iter((0..length).map(|_| rng.alphanumeric()));
            hashes.insert(hash.replacen(&SALT[..length], &salt, 1));
        }
        Self::of_hashes(&Vec::from_iter(hashes), words)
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

    /// The words have 6 to 12 letters, or to 8 for descrypt.
    pub fn of_hashes(hashes: &[String], words: usize) -> Result<Self> {
        let rng = &mut Rng::with_seed(2);
        let mut text = Vec::new();
        for _ in 0..words {
            // hashcat drops what descrypt would cut.
            let length = rng.usize(6..=if hashes[0].len() == 13 { 8 } else { 12 });
            let random = rng.u128(..).to_le_bytes();
            text.extend(random[..length].iter().map(|byte| b'a' + byte % 26).chain([b'\n']));
        }
        let job = Self { folder: TempDir::new()?, first_hash: hashes[0].clone() };
        fs::write(job.path("hashes"), hashes.join("\n") + "\n")?;
        fs::write(job.path("words"), text)?;
        Ok(job)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}
