//! Passwords as a known stem between a prefix and a suffix.

use super::split::{Case, Rule, split};
use super::{Learning, weight};
use crate::common::PATTERN;
use crate::grammar::{Pattern, Shelving, Table, Tally, level};
use crate::spelling::{capital, plainly, with_lookalikes};
use crate::vocabulary;
use saltmine_core::Words;
use std::collections::BTreeMap;

/// Short stems take other rules than long ones, so each length up to this is a class of its own.
const CLASSES: usize = 10;
/// A shorter list has too few rules to divide among classes.
const LEAST_FOR_CLASSES: usize = 50_000;
/// Suffixes up to this length are weighed by their stem's class.
const SUFFIX_CLASSES: usize = 6;
const SHORT_STEM: usize = 3;
const CASES: [Case; 3] = [Case::Lower, Case::Capital, Case::Upper];
/// The weight from which a stem counts as a word.
pub const WORD: f64 = 15.0;
/// The share of a common stem that has look-alikes.
const LOOKALIKES: f64 = 0.008;

/// A password's stem by its class, its case, whether it has a prefix, and its suffix by its class.
type Shape = (usize, usize, bool, usize);

pub struct Stems {
    learning: Learning,
    /// Every stem, in lower case.
    pub words: Tally,
    prefixes: [Tally; 2],
    /// By the [`group`] of their stems, and their class.
    suffixes: [[Tally; SUFFIX_CLASSES + 1]; 3],
    shapes: BTreeMap<Shape, f64>,
    classes: usize,
}

/// Stems whose suffixes are alike.
fn group(class: usize, case: usize) -> usize {
    if class <= SHORT_STEM { 0 } else { 1 + usize::from(case > 0) }
}

pub fn in_case(case: Case) -> impl Fn(&[u8]) -> Option<Vec<u8>> {
    move |stem| match (case, stem) {
        (Case::Lower, _) => Some(stem.into()),
        (Case::Upper, [_]) => None,
        (Case::Capital, [first, rest @ ..]) if first.is_ascii() => {
            first.is_ascii_lowercase().then(|| [&[first.to_ascii_uppercase()], rest].concat())
        }
        (Case::Upper, _) if stem.is_ascii() => Some(stem.to_ascii_uppercase()),
        (Case::Capital, _) => Some(capital(str::from_utf8(stem).ok()?).into()),
        (Case::Upper, _) => Some(str::from_utf8(stem).ok()?.to_uppercase().into()),
    }
}

/// The words and names of many languages, of which the list has few.
fn add_vocabulary(words: &mut Tally) {
    let mut add = |word: &str, weight: f64| {
        plainly(word).into_iter().for_each(|(own, share)| words.add(own, weight * share))
    };
    for (language, list) in vocabulary::words() {
        let scale = 4e4 * vocabulary::share(language).min(0.3);
        list.zip(1500..).for_each(|(word, rank)| {
            add(word, scale / f64::from(rank) * if word.len() < 5 { 0.3 } else { 1.0 })
        });
    }
    for ((_, list), scale) in vocabulary::names().zip([7e4, 2.3e4]) {
        list.zip(200..).for_each(|(name, rank)| add(name, scale / f64::from(rank)));
    }
}

/// Numbers and symbols that the list may lack, in the share of what it has.
fn smooth(suffixes: &mut [Tally; SUFFIX_CLASSES + 1], symbols: f64) {
    let mut numbers = Tally::default();
    for (digits, own) in suffixes.iter_mut().enumerate().take(5).skip(1) {
        let all = Tally::from_iter(
            (0..10u32.pow(digits as u32)).map(|number| (format!("{number:0digits$}"), 1.0)),
        );
        own.mix(&all, own.total() * 0.15);
        own.iter()
            .filter(|(suffix, weight)| {
                suffix.iter().all(u8::is_ascii_digit) && *weight > own.total() * 2e-4
            })
            .for_each(|(number, weight)| numbers.add(number, weight));
    }
    let days = Tally::from_iter((1..=31).flat_map(|day| {
        (1..=12).flat_map(move |month| {
            [(format!("{day:02}{month:02}"), 1.0), (format!("{month:02}{day:02}"), 1.0)]
        })
    }));
    suffixes[4].mix(&days, suffixes[4].total() * 0.15);
    let years = Tally::from_iter(
        (1950..2031).map(|year: u32| (year.to_string(), if year < 1975 { 0.3 } else { 1.0 })),
    );
    suffixes[4].mix(&years, suffixes[4].total() * 0.15);
    let dates = Tally::from_iter(days.iter().flat_map(|(day, _)| {
        (60..130).map(move |year| ([day, format!("{:02}", year % 100).as_bytes()].concat(), 1.0))
    }));
    suffixes[6].mix(&dates, suffixes[6].total() * 0.2);
    for (symbol, before, after) in SYMBOLS {
        suffixes[1].add(symbol, symbols * after * numbers.total() * 0.3);
        for (number, weight) in numbers.iter() {
            let own = &mut suffixes[number.len() + 1];
            own.add([symbol.as_bytes(), number].concat(), symbols * weight * before);
            own.add([number, symbol.as_bytes()].concat(), symbols * weight * after);
        }
    }
}

/// Each one's share before a number, and after it.
const SYMBOLS: [(&str, f64, f64); 9] = [
    ("!", 0.03, 0.25),
    ("@", 0.12, 0.04),
    ("_", 0.13, 0.01),
    (".", 0.08, 0.07),
    ("#", 0.05, 0.03),
    ("-", 0.05, 0.005),
    ("*", 0.02, 0.04),
    ("$", 0.02, 0.04),
    ("?", 0.003, 0.015),
];

impl Stems {
    pub fn new(list: &Words, learning: Learning) -> Self {
        let classes = if list.len() >= LEAST_FOR_CLASSES { CLASSES } else { 1 };
        let (words, prefixes, suffixes, shapes) = Default::default();
        let mut stems = Self { learning, words, prefixes, suffixes, shapes, classes };
        let (mut lower, mut totals) = (Vec::new(), [0.0; CLASSES + 1]);
        for (rank, password) in list.iter().enumerate() {
            let Some((own @ (class, case, has_prefix, length), stem, rule)) = stems.parts(password)
            else {
                continue;
            };
            let weight = weight(rank);
            stem.clone_into(&mut lower);
            lower.make_ascii_lowercase();
            stems.words.add(&lower, weight);
            stems.suffixes[group(class, case)][length].add(rule.suffix, weight);
            if has_prefix {
                stems.prefixes[usize::from(class > SHORT_STEM)].add(rule.prefix, weight);
            }
            *stems.shapes.entry(own).or_default() += weight;
            totals[class] += weight;
        }
        stems.shapes.iter_mut().for_each(|((class, ..), weight)| *weight /= totals[*class]);
        if learning == Learning::Widely {
            add_vocabulary(&mut stems.words);
            let [short, plain, cased] = &mut stems.suffixes;
            cased.iter_mut().zip(plain.iter()).for_each(|(own, plain)| own.mix(plain, own.total()));
            [(short, 0.02), (plain, 0.03), (cased, 0.15)]
                .into_iter()
                .for_each(|(own, symbols)| smooth(own, symbols));
        }
        stems
    }

    /// The shape of `password`, and its stem and its rule.
    fn parts<'a>(&self, password: &'a [u8]) -> Option<(Shape, &'a [u8], Rule<'a>)> {
        let (stem, rule) = split(password, self.classes.min(9))?;
        Some((
            (
                stem.len().min(self.classes),
                rule.case as usize,
                !rule.prefix.is_empty(),
                rule.suffix.len().min(SUFFIX_CLASSES),
            ),
            stem,
            rule,
        ))
    }

    /// What the patterns make of a `password` of the list.
    pub fn weight_of(&self, password: &[u8]) -> f64 {
        let Some((shape @ (class, case, has_prefix, length), stem, rule)) = self.parts(password)
        else {
            return 0.0;
        };
        let share = |tally: &Tally, string: &[u8]| tally.weight(string) / tally.total();
        let prefix = if has_prefix {
            share(&self.prefixes[usize::from(class > SHORT_STEM)], rule.prefix)
        } else {
            1.0
        };
        let stem = if case == 0 {
            self.words.weight(stem)
        } else {
            self.words.weight(&stem.to_ascii_lowercase())
        };
        stem * self.shapes[&shape]
            * prefix
            * share(&self.suffixes[group(class, case)][length], rule.suffix)
    }

    /// Those of each class, by their weights.
    fn tables(&self) -> Vec<[Table; 3]> {
        let mut classes = vec![Shelving::default(); self.classes + 1];
        let is_common =
            |(_, weight): &(&[u8], f64)| self.learning == Learning::Widely && *weight >= 4.0 * WORD;
        let changed = self.words.iter().filter(is_common).flat_map(|(stem, weight)| {
            with_lookalikes(&String::from_utf8_lossy(stem))
                .into_iter()
                .map(move |(own, share)| (own, LOOKALIKES * weight * share))
        });
        let changed = Tally::from_iter(changed);
        self.words.iter().chain(changed.iter()).for_each(|(stem, weight)| {
            classes[stem.len().min(self.classes)].add(stem, level(weight))
        });
        classes
            .into_iter()
            .map(Shelving::finish)
            .map(|lower| {
                CASES.map(|case| {
                    if case == Case::Lower { lower.clone() } else { lower.changed(in_case(case)) }
                })
            })
            .collect()
    }

    pub fn patterns(&self) -> Vec<Pattern> {
        let (stems, prefixes) = (self.tables(), self.prefixes.each_ref().map(Tally::coarse_table));
        let suffixes = self.suffixes.each_ref().map(|own| own.each_ref().map(Tally::coarse_table));
        let pattern = |(&(class, case, has_prefix, length), &share): (&Shape, &f64)| {
            let tables = [
                &prefixes[usize::from(class > SHORT_STEM)],
                &stems[class][case],
                &suffixes[group(class, case)][length],
            ];
            // The built-in list is older than the habit of a number after a word, and of a capital.
            let today = match (self.learning, CASES[case], has_prefix, length) {
                (Learning::ListAlone, ..) => 1.0,
                (_, Case::Upper, ..) | (_, _, true, _) | (.., 0) => 0.5,
                (_, Case::Capital, ..) => 2.8,
                (.., 1 | 2) => 2.0,
                _ => 1.6,
            };
            Pattern::new(share * today, &tables[usize::from(!has_prefix)..], PATTERN)
        };
        self.shapes.iter().filter_map(pattern).collect()
    }

    /// What follows long stems in lower case, and those with a capital.
    pub fn endings(&self) -> [Table; 2] {
        [0, 1].map(|case| {
            let mut all = Tally::default();
            let shapes = self.shapes.iter().filter(|((class, own, has_prefix, _), _)| {
                *class >= 7 && *own == case && !has_prefix
            });
            shapes.for_each(|(&(class, .., length), &share)| {
                all.mix(&self.suffixes[group(class, case)][length], share)
            });
            all.coarse_table()
        })
    }
}
