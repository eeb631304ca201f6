//! The flags that say what an audit knows besides the accounts.

use super::{Encodings, Hints, Lists};
use anyhow::{Context, Result, ensure};
use clap::Args;
use saltmine_candidates::Candidates;
use saltmine_candidates::tailored::Month;
use saltmine_engine::audit::{Guesses, Knowledge};
use saltmine_formats::MAX_PASSWORD;
use std::path::PathBuf;
use std::sync::Arc;

const MOST_WORDS: usize = 500;

#[derive(Args)]
#[command(next_help_heading = "The audit's guesses")]
pub struct KnowledgeFlags {
    /// Words of your organisation, such as acme,berlin
    #[arg(long, value_name = "WORD,...", value_delimiter = ',')]
    words: Vec<String>,
    /// Also guess by a model of this list of passwords; may be repeated
    #[arg(long, value_name = "FILE")]
    pub train: Vec<PathBuf>,
    /// The month that seasons and years are guessed around [default: this one]
    #[arg(long, value_name = "YYYY-MM", value_parser = month)]
    month: Option<Month>,
}

fn month_of(date: jiff::civil::Date) -> Month {
    Month { year: date.year().unsigned_abs(), number: date.month().unsigned_abs() }
}

fn month(text: &str) -> Result<Month> {
    let month = format!("{text}-01")
        .parse()
        .map(month_of)
        .ok()
        .filter(|month| (1900..3000).contains(&month.year));
    month.context("expected a year and a month, such as 2027-01")
}

impl KnowledgeFlags {
    pub fn month(&self) -> Month {
        self.month.unwrap_or_else(|| month_of(jiff::Zoned::now().date()))
    }

    pub fn guesses(
        &self,
        hints: &Hints,
        lists: Option<&Lists>,
        encodings: &Encodings,
    ) -> Result<Guesses> {
        let words = self.words.iter().map(|word| word.trim().to_owned());
        let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
        ensure!(
            words.len() <= MOST_WORDS,
            "--words takes up to {MOST_WORDS}; give a longer list to --wordlist"
        );
        ensure!(
            words.iter().all(|word| word.len() <= MAX_PASSWORD / 4),
            "--words takes words of up to {} bytes",
            MAX_PASSWORD / 4
        );
        let is_file =
            |word: &&String| word.contains(['.', '/']) && std::path::Path::new(word).is_file();
        if let Some(name) = words.iter().find(is_file) {
            anyhow::bail!(
                "--words takes the words themselves, and {name} is a file; give that to --wordlist or --train"
            );
        } else if words.iter().any(|word| std::path::Path::new(word).is_file()) {
            crate::output::note(
                "Note: one of --words is also a file's name. It is taken as a word; --wordlist reads a file.",
            );
        }
        let trained: Option<Arc<dyn Candidates>> = match &self.train[..] {
            [] => None,
            paths => Some(Arc::new(saltmine_candidates::train(&encodings.wordlist(paths)?)?)),
        };
        let mut guesses = Guesses::new(Knowledge {
            month: self.month(),
            words,
            trained,
            like: hints.guesses(encodings)?,
            encoding: encodings.password_encoding,
        });
        if let Some(fragments) = hints.fragments(hints.policy, encodings)? {
            guesses =
                guesses.with_remembered("remember", fragments, saltmine_candidates::Like::REASON);
        }
        if let Some((list, reason)) =
            lists.map(|lists| lists.candidates(encodings)).transpose()?.flatten()
        {
            guesses = guesses.with_wordlist(list, reason);
        }
        Ok(hints.policy.into_iter().fold(guesses, Guesses::with_policy))
    }
}
