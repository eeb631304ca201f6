//! The flags that name an attack: wordlists, rules and masks.

use super::{Encodings, Hints};
use crate::output::note;
use anyhow::{Context, Result, ensure};
use clap::Args;
use saltmine_candidates::{Candidates, Encoding, Like, Mask, MaskOptions, Product, Rules};
use saltmine_formats::MAX_PASSWORD;
use std::ffi::OsString;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;

const LARGEST_SET_FILE: u64 = 64 << 10;

#[derive(Args)]
#[command(next_help_heading = "The attack")]
pub struct AttackFlags {
    /// Try each line of a file (plain, gzip, xz or zstd), of a folder's files, or of standard
    /// input (-); may be repeated
    #[arg(long, short, value_name = "FILE")]
    wordlist: Vec<PathBuf>,
    /// Change each word by each rule of a hashcat rule file; several multiply
    #[arg(long, short, value_name = "FILE", requires = "wordlist")]
    rules: Vec<PathBuf>,
    /// Follow each word by each word of this list
    #[arg(long, value_name = "FILE", requires = "wordlist")]
    combine: Option<PathBuf>,
    /// Try every string of this shape, such as 'Summer?d?d?s', or of an .hcmask file. The sets are
    /// ?l ?u ?d ?s ?a ?b ?h ?H. With a wordlist, it follows each word
    #[arg(long, allow_hyphen_values = true)]
    mask: Option<OsString>,
    /// Put the mask before each word instead
    #[arg(long, requires_all = ["mask", "wordlist"])]
    mask_first: bool,
    /// The mask's set ?1, such as '?l?dé', or an .hcchr file
    #[arg(
        long,
        short = '1',
        alias = "custom-charset1",
        value_name = "SET",
        requires = "mask",
        allow_hyphen_values = true
    )]
    charset1: Option<OsString>,
    /// The set ?2
    #[arg(
        long,
        short = '2',
        alias = "custom-charset2",
        value_name = "SET",
        requires = "mask",
        allow_hyphen_values = true
    )]
    charset2: Option<OsString>,
    /// The set ?3
    #[arg(
        long,
        short = '3',
        alias = "custom-charset3",
        value_name = "SET",
        requires = "mask",
        allow_hyphen_values = true
    )]
    charset3: Option<OsString>,
    /// The set ?4
    #[arg(
        long,
        short = '4',
        alias = "custom-charset4",
        value_name = "SET",
        requires = "mask",
        allow_hyphen_values = true
    )]
    charset4: Option<OsString>,
    /// Try the mask's first character, then its first two, and so on
    #[arg(long, requires = "mask")]
    increment: bool,
    /// Increment from this length
    #[arg(long, value_name = "N", requires = "mask")]
    increment_min: Option<usize>,
    /// Increment up to this length
    #[arg(long, value_name = "N", requires = "mask")]
    increment_max: Option<usize>,
}

impl AttackFlags {
    /// The files of words.
    pub fn lists(&self) -> impl Iterator<Item = &PathBuf> {
        self.wordlist.iter().chain(&self.combine)
    }

    /// The attack's guesses and why they make weak passwords, if one was named.
    pub fn candidates(
        &self,
        hints: &Hints,
        encodings: &Encodings,
    ) -> Result<Option<(Arc<dyn Candidates>, &'static str)>> {
        if let Some(like) = hints.guesses(encodings)? {
            ensure!(
                self.mask.is_none() && self.wordlist.is_empty(),
                "--like is an attack of its own; give it without --wordlist or --mask"
            );
            return Ok(Some((Arc::new(like), Like::REASON)));
        }
        let mask = self
            .mask
            .as_ref()
            .map(|mask| self.mask(mask, encodings.password_encoding))
            .transpose()?;
        if self.wordlist.is_empty() {
            return Ok(mask.map(|mask| (Arc::new(mask) as _, "fits a mask")));
        }
        let is_plain = self.rules.is_empty() && self.combine.is_none() && mask.is_none();
        let mut product = Product::new(encodings.wordlist(&self.wordlist)?);
        for path in &self.rules {
            product.add_rules(Rules::read(path, note)?);
        }
        if let Some(path) = &self.combine {
            product.add_words(&encodings.wordlist(&[path])?)?;
        }
        match mask {
            Some(mask) if self.mask_first => product.add_prefixes(mask),
            Some(mask) => product.add_suffixes(mask),
            None => {}
        }
        Ok(Some((
            Arc::new(product),
            if is_plain { "in a wordlist" } else { "made from a word of a wordlist" },
        )))
    }

    fn mask(&self, mask: &OsString, encoding: Encoding) -> Result<Mask> {
        let [a, b, c, d] = [&self.charset1, &self.charset2, &self.charset3, &self.charset4]
            .map(|set| set.as_ref().map(custom_set).transpose());
        let increments = self.increment || self.increment_min.or(self.increment_max).is_some();
        let lengths = self.increment_min.unwrap_or(1)..=self.increment_max.unwrap_or(MAX_PASSWORD);
        let options = MaskOptions {
            custom_sets: [a?, b?, c?, d?],
            increment: increments.then_some(lengths),
            encoding,
        };
        if names_a_file(mask, ".hcmask") {
            return Ok(Mask::read(mask.as_ref(), &options)?);
        }
        Mask::new(mask.as_bytes(), &options).context("--mask")
    }
}

fn names_a_file(text: &OsString, ending: &str) -> bool {
    text.to_ascii_lowercase().as_bytes().ends_with(ending.as_bytes())
}

fn custom_set(text: &OsString) -> Result<Vec<u8>> {
    if !names_a_file(text, ".hcchr") {
        return Ok(text.as_bytes().into());
    }
    let mut set = Vec::new();
    let read = std::fs::File::open(text).and_then(|file| {
        saltmine_candidates::decoded(file, None).take(LARGEST_SET_FILE).read_to_end(&mut set)
    });
    read.with_context(|| text.display().to_string())?;
    ensure!((set.len() as u64) < LARGEST_SET_FILE, "{}: it is too large for a set", text.display());
    set.truncate(set.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1));
    Ok(set)
}
