//! The flags that say what an audit knows besides the accounts.

use super::{Encodings, Hints};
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

    pub fn guesses(&self, hints: &Hints, encodings: &Encodings) -> Result<Guesses> {
        let words = self.words.iter().map(|word| word.trim().to_owned());
        let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
        ensure!(
            words.len() <= MOST_WORDS,
            "--words takes up to {MOST_WORDS}; give a longer list to --train"
        );
        ensure!(
            words.iter().all(|word| word.len() <= MAX_PASSWORD / 4),
            "--words takes words of up to {} bytes",
            MAX_PASSWORD / 4
        );
        let trained: Option<Arc<dyn Candidates>> = match &self.train[..] {
            [] => None,
            paths => Some(Arc::new(saltmine_candidates::train(&encodings.wordlist(paths)?)?)),
        };
        Ok(Guesses::new(Knowledge {
            month: self.month(),
            words,
            trained,
            like: hints.guesses(encodings)?,
            encoding: encodings.password_encoding,
        }))
    }
}
