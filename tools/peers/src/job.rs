//! The files of a job, in which no guess is right, so that all of it is done.

use crate::cases::Case;
use anyhow::{Context, Result};
use fastrand::Rng;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A mask without the password of hashcat's examples.
pub const UNLIKE_EXAMPLES: &str = "?a?a?a?a?a?a?u";

pub enum Guesses {
    /// Seven places vary, and the rest up to this length do not.
    Mask(usize),
    /// The same with seven, on a locked file. hashcat gets [`UNLIKE_EXAMPLES`].
    OnLock,
    /// A search for tripcodes, which is no recovery. The peers' is that by a mask of 7.
    Prefix,
    Words(usize),
    /// Words, and so many of the first rules of a file.
    Rules(usize, PathBuf, usize),
    /// Words, and the rules that John has for a wordlist.
    JohnsRules(usize),
}

pub struct Job<'a> {
    pub case: &'a Case,
    pub guesses: Guesses,
    pub hashes: Vec<String>,
    folder: TempDir,
}

impl<'a> Job<'a> {
    pub fn new(case: &'a Case, hashes: Vec<String>, guesses: Guesses) -> Result<Self> {
        let job = Self { case, guesses, hashes, folder: TempDir::new()? };
        let respelled =
            job.hashes.iter().enumerate().map(|(number, hash)| case.for_hashcat(number, hash));
        fs::write(job.path("for-hashcat"), Vec::from_iter(respelled).join("\n"))?;
        fs::write(job.path("hashes"), job.hashes.join("\n"))?;
        if let Guesses::Words(count) | Guesses::Rules(count, ..) | Guesses::JohnsRules(count) =
            job.guesses
        {
            fs::write(job.path("words"), words(case, count))?;
        }
        if let Guesses::Rules(_, file, count) = &job.guesses {
            fs::write(job.path("rules"), first_rules(file, *count)?)?;
        }
        Ok(job)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What names its wordlist and rules to either program.
    pub fn words_and_rules(&self) -> Vec<OsString> {
        let file = match self.guesses {
            Guesses::Rules(..) => Some(self.path("rules")),
            Guesses::JohnsRules(_) => Some("/etc/john/john.conf".into()),
            _ => None,
        };
        let rules = file.map(|file| ["-r".into(), file.into()]);
        [self.path("words").into()].into_iter().chain(rules.into_iter().flatten()).collect()
    }

    /// Of its guesses, or about their mean.
    pub fn length(&self) -> usize {
        match self.guesses {
            Guesses::Mask(length) => length,
            Guesses::OnLock => 7,
            _ => 9,
        }
    }
}

/// Of 6 to 12 letters, or to as many as count, since hashcat drops longer ones.
fn words(case: &Case, count: usize) -> Vec<u8> {
    let longest = case.scheme().significant(&[0; 12]).len();
    let (mut rng, mut text) = (Rng::with_seed(2), Vec::new());
    for _ in 0..count {
        let (random, length) = (rng.u128(..).to_le_bytes(), rng.usize(6..=longest));
        text.extend(random[..length].iter().map(|byte| b'a' + byte % 26).chain([b'\n']));
    }
    text
}

fn first_rules(file: &Path, count: usize) -> Result<Vec<u8>> {
    let text = fs::read(file).with_context(|| file.display().to_string())?;
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let rules = lines.filter(|line| !matches!(line[0], b'#' | b'\r' | b'\n'));
    Ok(Vec::from_iter(rules.take(count)).concat())
}
