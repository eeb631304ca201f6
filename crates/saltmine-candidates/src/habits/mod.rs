//! How people meet a policy: a capital, perhaps look-alikes, a number or a year, and a symbol.
//!
//! The built-in list is older than such policies, so these weights are model-labelled.

mod endings;
mod walks;

use crate::grammar::{Grammar, Pattern, Table, Tally};
use crate::spelling::{capital, plainly, with_lookalikes};
use crate::{Candidates, Fingerprint, Pace, Policy, vocabulary};
use endings::Endings;

/// Changes whenever the same words would give another order.
const VERSION: &str = "habits 1";
/// Why such a password is weak.
pub const REASON: &str = "a pattern: a word, dressed to meet a policy";
/// How likely they are, beside the common order: one guess in 14 at first, and a fifth of the first million.
pub const PACE: Pace = Pace::new(
    30,
    &[
        (0, 13.0),
        (800, 8.5),
        (10_000, 3.8),
        (240_000, 1.5),
        (3_000_000, 12.0),
        (100_000_000, 1000.0),
    ],
);
/// The same where a policy is known, for its guesses alone.
pub const PACE_UNDER_POLICY: Pace =
    Pace::new(0, &[(0, 1.0), (4000, 0.6), (100_000, 1.5), (2_000_000, 8.0), (100_000_000, 1000.0)]);
const NAME: &str = "a pattern: a name, and a year or a number";
const WALK: &str = "a pattern: a walk on the keyboard";
/// How many given names and family names it has, and their shares. The model has the rest.
const NAMES: [(usize, f64); 2] = [(12_000, 0.2), (8000, 0.06)];
/// Each kind of word, its share, and how many of its first entries are about equally likely.
const KINDS: [(&str, f64, f64); 5] = [
    ("entry", 0.3, 1.5),
    ("work", 0.07, 25.0),
    ("life", 0.1, 25.0),
    ("teams", 0.045, 15.0),
    ("places", 0.045, 20.0),
];
const CALENDAR: f64 = 0.13;

/// Words in each of the cases that people give them.
#[derive(Default)]
struct Cased {
    /// With a capital, in lower case, in upper case, and with look-alikes.
    tallies: [Tally; 4],
}

impl Cased {
    /// A capital within `word` marks where a second word begins.
    fn add(&mut self, word: &str, weight: f64, has_lookalikes: bool) {
        let [capitals, lower, upper, changed] = &mut self.tallies;
        for (word, weight) in plainly(word).into_iter().map(|(own, share)| (own, weight * share)) {
            let forms =
                [(capital(&word.to_lowercase()), 0.6 * weight), (capital(&word), 0.4 * weight)];
            lower.add(word.to_lowercase(), weight);
            upper.add(word.to_uppercase(), weight);
            for (form, weight) in forms {
                let others = if has_lookalikes { with_lookalikes(&form) } else { Vec::new() };
                let all: f64 = others.iter().map(|(_, share)| share).sum();
                others.iter().for_each(|(own, share)| changed.add(own, weight * share / all));
                capitals.add(form, weight);
            }
        }
    }

    /// Each case before the `endings`, with this `share` in all and so much more with look-alikes.
    fn patterns(
        &self,
        (share, lookalikes): (f64, f64),
        endings: &Table,
        reason: &'static str,
    ) -> Vec<Option<Pattern>> {
        let cases = self.tallies.iter().zip([0.85, 0.1, 0.012, lookalikes]);
        cases
            .map(|(words, own)| Pattern::new(share * own, &[&words.table(), endings], reason))
            .collect()
    }
}

fn of_kind(kind: &str, level_top: f64) -> Cased {
    let mut words = Cased::default();
    for (language, list) in vocabulary::habits()
        .filter_map(|(name, list)| Some((name.strip_prefix(kind)?.trim(), list)))
    {
        list.zip(0..).for_each(|(word, rank)| {
            words.add(word, vocabulary::share(language) / (f64::from(rank) + level_top), true)
        });
    }
    words
}

fn patterns(year: u16) -> Vec<Pattern> {
    let Endings { usual, dated, personal, born, founded, slight, padding, beginnings } =
        Endings::new(year);
    let mut patterns = Vec::new();
    for (kind, share, level_top) in KINDS {
        let words = of_kind(kind, level_top);
        let (is_entry, endings) = (
            kind == "entry",
            match kind {
                "teams" => &founded,
                "life" => &personal,
                _ => &usual,
            },
        );
        patterns.extend(words.patterns(
            (share, if is_entry { 0.22 } else { 0.08 }),
            endings,
            REASON,
        ));
        let [capitals, lower] = [0, 1].map(|case| words.tallies[case].table());
        let doubled = capitals.changed(|word| Some(word.repeat(2)));
        patterns.extend([
            Pattern::new(share * 0.025, &[&beginnings, &capitals, &slight], REASON),
            Pattern::new(share * 0.008, &[&doubled, &slight], REASON),
            Pattern::new(
                share * 0.004,
                &[
                    &capitals.changed(|word| Some([word, &word.to_ascii_lowercase()].concat())),
                    &slight,
                ],
                REASON,
            ),
            Pattern::new(share * 0.015, &[&capitals, &padding], REASON),
            Pattern::new(share * 0.003, &[&lower, &padding], REASON),
        ]);
        if is_entry {
            let (links, others) = (
                Table::new([
                    ("", 0.6),
                    ("2", 0.1),
                    ("To", 0.05),
                    ("@", 0.1),
                    ("_", 0.05),
                    ("-", 0.05),
                    ("4", 0.05),
                ]),
                of_kind("work", 10.0),
            );
            patterns.push(Pattern::new(
                0.008,
                &[&capitals, &links, &others.tallies[0].table(), &usual],
                REASON,
            ));
            patterns.push(Pattern::new(
                0.006,
                &[&others.tallies[0].table(), &capitals, &usual],
                REASON,
            ));
        }
    }
    let mut calendar = Cased::default();
    for (language, list) in vocabulary::calendar() {
        let names = list.enumerate().flat_map(|(place, names)| {
            names.split('/').map(move |name| (name, if place < 4 { 5.0 } else { 1.0 }))
        });
        names.for_each(|(name, weight)| {
            calendar.add(name, weight * vocabulary::share(language), true)
        });
    }
    patterns.extend(calendar.patterns((CALENDAR, 0.05), &dated, REASON));
    for ((_, list), (count, share)) in vocabulary::names().zip(NAMES) {
        let mut names = Cased::default();
        list.take(count)
            .zip(60..)
            .for_each(|(name, rank)| names.add(name, 1.0 / f64::from(rank), rank < 400));
        patterns.extend(names.patterns((share, 0.015), &born, NAME));
    }
    patterns.push(Pattern::new(0.05, &[&walks::all().table(), &slight], WALK));
    patterns.into_iter().flatten().collect()
}

/// The guesses around `year` that `policy` allows, the likeliest first. A few come twice.
pub fn order(year: u16, policy: Policy) -> impl Candidates + use<> {
    let fingerprint =
        Fingerprint::of(VERSION).and_number(vocabulary::fingerprint().0).and_number(year.into());
    Grammar::new(patterns(year).into(), policy, fingerprint)
}
