//! Guesses made to measure: from an account, an organisation, the date, and other passwords.

mod calendar;
mod person;
mod recovered;

pub use calendar::{Month, seasons};
pub use person::Person;

use crate::Rulebook;
use crate::Rules;
use crate::rules::{Affix, Stem};
use crate::spelling::capital;
use saltmine_core::Words;

/// Changes whenever a person would give other words, or they would be dressed in another order.
const VERSION: &str = "tailor 2";
/// So many of a person's words may be names, and get a year or a day of birth.
const NAMES: usize = 5;
const VARIATIONS: &str = include_str!("variations.rule");

/// Dresses words by saltmine's own ranked rules, some of which add a recent year.
pub struct Tailor {
    rules: Rules,
    /// One for each rule that is so simple.
    affixes: Vec<Option<Affix>>,
    /// How many of them suit any word. The rest add a date of birth.
    general: usize,
    year: u16,
}

impl Tailor {
    /// A tailor for guesses made in `year`.
    pub fn new(year: u16) -> Self {
        let mut text = VARIATIONS.to_owned();
        for offset in -5..=1 {
            let digits: String = format!("{:04}", i32::from(year) + offset)
                .chars()
                .flat_map(|digit| ['$', digit])
                .collect();
            let name = if offset == 0 { String::new() } else { format!("{offset:+}") };
            text = text
                .replace(&format!("<year{name}>"), &digits)
                .replace(&format!("<yy{name}>"), &digits[4..]);
        }
        let mut rules = Rules::default();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            rules.push(line.as_bytes()).expect("the built-in rules are sound");
        }
        let (general, mut births) =
            (rules.count(), Vec::from_iter((i32::from(year) - 75)..i32::from(year) - 5));
        births.sort_by_key(|born| (i32::from(year) - 38 - born).abs());
        let days = (1..=12).flat_map(|month| {
            (1..=31)
                .flat_map(move |day| [format!("{day:02}{month:02}"), format!("{month:02}{day:02}")])
        });
        let years = births.iter().flat_map(|born| [born.to_string(), format!("{:02}", born % 100)]);
        let forms = [("c", ""), ("l", ""), ("c", "!")]
            .into_iter()
            .flat_map(|(case, symbol)| years.clone().map(move |born| (case, born + symbol)));
        for (case, ending) in forms.chain(days.map(|day| ("c", day))) {
            let rule =
                String::from_iter(case.chars().chain(ending.chars().flat_map(|own| ['$', own])));
            rules.push(rule.as_bytes()).expect("and so are these");
        }
        let affixes = (0..rules.count()).map(|rule| Affix::of(&rules, rule)).collect();
        Self { rules, affixes, general, year }
    }

    /// Equal for tailors that make the same guesses.
    pub fn fingerprint(&self) -> crate::Fingerprint {
        self.rules.fingerprint().and(VERSION)
    }

    /// Every pair of a word and a rule, the likeliest first, for so many words in falling likelihood.
    pub fn order(&self, words: usize) -> Vec<(usize, usize)> {
        let mut pairs: Vec<(usize, usize)> = (0..self.rules.count())
            .flat_map(|rule| {
                (0..if rule < self.general { words } else { words.min(NAMES) })
                    .map(move |word| (word, rule))
            })
            .collect();
        pairs.sort_by_key(|(word, rule)| (word + 1) * (rule + 1));
        pairs
    }

    /// Passes `visit` the guess that each of `pairs`, from an [`order`](Self::order), makes of `words`.
    #[inline]
    pub fn dress(&self, words: &Words, pairs: &[(usize, usize)], mut visit: impl FnMut(&[u8])) {
        let (mut stems, mut guess) = (Vec::from_iter(words.iter().map(Stem::of)), Vec::new());
        for &(word, rule) in pairs {
            visit(match (&self.affixes[rule], &mut stems[word]) {
                (Some(affix), Some(stem)) => affix.apply(stem),
                _ => {
                    guess.clear();
                    guess.reserve(64);
                    guess.extend_from_slice(words.get(word));
                    self.rules.apply(rule, &mut guess);
                    &guess
                }
            });
        }
    }

    fn dressed(&self, word: &[u8], rule: usize) -> Vec<u8> {
        let mut guess = word.to_vec();
        self.rules.apply(rule, &mut guess);
        guess
    }

    /// The guesses from an organisation's words: each word and pair of words, dressed.
    pub fn of_words(&self, given: &[String]) -> Vec<Vec<u8>> {
        const MOST_PAIRED: usize = 8;
        let mut words: Vec<String> =
            given.iter().flat_map(|word| person::spellings(word)).collect();
        let paired: Vec<String> =
            given.iter().take(MOST_PAIRED).map(|word| word.to_lowercase()).collect();
        for first in &paired {
            for second in paired.iter().filter(|second| *second != first) {
                words.extend([format!("{first}{second}"), capital(first) + &capital(second)]);
            }
        }
        self.order(words.len())
            .into_iter()
            .filter(|(_, rule)| *rule < self.general)
            .map(|(word, rule)| self.dressed(words[word].as_bytes(), rule))
            .collect()
    }
}
