//! Files of hashes and words, none of which is right, so that the whole job is done.

use anyhow::{Context, Result};
use fastrand::Rng;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

pub struct Job {
    folder: TempDir,
    pub first_hash: String,
}

fn letters(rng: &mut Rng, count: usize) -> String {
    (0..count).map(|_| rng.lowercase()).collect()
}

impl Job {
    /// Hashes that begin with `prefix` and have random salts.
    pub fn new(prefix: &str, salts: usize, words: usize) -> Result<Self> {
        let rng = &mut Rng::with_seed(1);
        let hash = |_| xcrypt::crypt(b"NOT A WORD", &format!("{prefix}{}.", letters(rng, 21)));
        let hashes: Option<Vec<String>> = (0..salts).map(hash).collect();
        Self::of_hashes(&hashes.context("libxcrypt refused the setting")?, words)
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
