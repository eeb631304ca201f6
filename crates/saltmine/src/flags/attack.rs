//! The flags that name an attack: wordlists, rules and masks.

use super::{Encodings, Hints};
use crate::output::note;
use anyhow::{Context, Result, ensure};
use clap::Args;
use saltmine_candidates::{
    Candidates, Chain, Distinct, Encoding, Fitted, Like, Listed, Mask, MaskOptions, Pace, Product,
    RuleFile,
};
use saltmine_formats::MAX_PASSWORD;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

/// How many remembered guesses are joined to a mask.
const MOST_JOINED: usize = 2_000_000;

const LISTED: &str = "in a wordlist";
const CHANGED: &str = "made from a word of a wordlist";

type Explained = (Arc<dyn Candidates>, &'static str);

#[derive(Args)]
pub struct Lists {
    /// Try each line of a file (plain, gzip, xz or zstd), of a folder's files, or of standard
    /// input (-); may be repeated
    #[arg(long, short, value_name = "FILE")]
    pub wordlist: Vec<PathBuf>,
    /// Change each word by each rule of a file of hashcat's or John's, or of its section as in
    /// john.conf:Single; several multiply
    #[arg(long, short, value_name = "FILE", requires = "wordlist")]
    pub rules: Vec<PathBuf>,
}

impl Lists {
    fn product(&self, encodings: &Encodings) -> Result<Product> {
        let mut product = Product::new(encodings.wordlist(&self.wordlist)?);
        for path in &self.rules {
            product.add_rule_file(RuleFile::read(path, note)?);
        }
        Ok(product)
    }

    pub fn candidates(&self, encodings: &Encodings) -> Result<Option<Explained>> {
        let product = (!self.wordlist.is_empty()).then(|| self.product(encodings)).transpose()?;
        Ok(product.map(|product| {
            (Arc::new(product) as _, if self.rules.is_empty() { LISTED } else { CHANGED })
        }))
    }
}

#[derive(Args)]
#[command(next_help_heading = "The attack")]
pub struct AttackFlags {
    #[command(flatten)]
    lists: Lists,
    /// Follow each word by each word of this list
    #[arg(long, value_name = "FILE", requires = "wordlist")]
    combine: Option<PathBuf>,
    /// Try every string of this shape, such as 'Summer?d?d?s', or of an .hcmask file. The sets are
    /// ?l ?u ?d ?s ?a ?b ?h ?H. With a wordlist, --like or --remember, it follows each guess
    #[arg(long, allow_hyphen_values = true)]
    mask: Option<OsString>,
    /// Put the mask before each word instead
    #[arg(long, requires = "mask")]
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
        self.lists.wordlist.iter().chain(&self.combine)
    }

    /// The attack's guesses and why they make weak passwords, if one was named.
    pub fn candidates(&self, hints: &Hints, encodings: &Encodings) -> Result<Option<Explained>> {
        let mask = self
            .mask
            .as_ref()
            .map(|mask| self.mask(mask, encodings.password_encoding))
            .transpose()?;
        let remembered = self.remembered(hints, encodings)?;
        let bends = remembered.is_some() || !self.lists.wordlist.is_empty();
        ensure!(bends || !self.mask_first, "--mask-first needs --wordlist, --like or --remember");
        let (candidates, reason): Explained = match (remembered, mask) {
            (Some(near), Some(mask)) => (
                Arc::new(Listed::joined(&*near, MOST_JOINED, mask, self.mask_first)?),
                Like::REASON,
            ),
            (Some(near), None) => (near, Like::REASON),
            (None, mask) if bends => self.of_wordlist(mask, encodings)?,
            (None, Some(mask)) => (Arc::new(mask), "fits a mask"),
            (None, None) => return Ok(None),
        };
        Ok(Some((
            hints.policy.into_iter().fold(candidates, |candidates, policy| {
                Arc::new(Fitted { candidates, policy, bends })
            }),
            reason,
        )))
    }

    fn remembered(
        &self,
        hints: &Hints,
        encodings: &Encodings,
    ) -> Result<Option<Arc<dyn Candidates>>> {
        let like = hints.guesses(encodings)?.map(|like| Arc::new(like) as Arc<dyn Candidates>);
        // The mask may give what the policy asks for.
        let fragments = hints.fragments(hints.policy.filter(|_| self.mask.is_none()), encodings)?;
        ensure!(
            like.is_none() && fragments.is_none() || self.lists.wordlist.is_empty(),
            "--like and --remember make guesses of their own; give them without --wordlist"
        );
        let Some(fragments) = fragments else { return Ok(like) };
        let both =
            Vec::from_iter(like.into_iter().chain([fragments]).map(|own| (own, Pace::COMMON)));
        Ok(Some(Arc::new(Distinct::new(Chain::merged(&both)))))
    }

    fn of_wordlist(&self, mask: Option<Mask>, encodings: &Encodings) -> Result<Explained> {
        let is_plain = self.lists.rules.is_empty() && self.combine.is_none() && mask.is_none();
        let mut product = self.lists.product(encodings)?;
        if let Some(path) = &self.combine {
            product.add_words(&encodings.wordlist(&[path])?)?;
        }
        match mask {
            Some(mask) if self.mask_first => product.add_prefixes(mask),
            Some(mask) => product.add_suffixes(mask),
            None => {}
        }
        Ok((Arc::new(product), if is_plain { LISTED } else { CHANGED }))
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
        if mask.to_ascii_lowercase().as_encoded_bytes().ends_with(b".hcmask") {
            return Ok(Mask::read(mask.as_ref(), &options)?);
        }
        Mask::new(mask.as_encoded_bytes(), &options).context("--mask")
    }
}

fn custom_set(text: &OsString) -> Result<Vec<u8>> {
    Ok(if Mask::names_set(text.as_encoded_bytes()) {
        Mask::read_set(text.as_ref())?
    } else {
        text.as_encoded_bytes().into()
    })
}
