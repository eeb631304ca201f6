//! Passphrases of two to four common words.

use super::split::Case;
use super::stems::in_case;
use crate::grammar::{Pattern, Table, Tally, level};
use crate::spelling::plainly;
use crate::vocabulary;

const REASON: &str = "a pattern: a phrase of common words";
/// The languages that have phrases, and the words of each beside English's.
const LANGUAGES: usize = 9;
const WORDS: usize = 3000;
/// By the number of words, from two on.
const WEIGHTS: [f64; 3] = [4e4, 6e4, 1e5];
const SEPARATORS: [(&str, f64); 5] = [("", 0.4), (" ", 0.2), ("-", 0.25), ("_", 0.08), (".", 0.07)];
const ENDINGS: [(&str, f64); 3] = [("", 0.7), ("1", 0.1), ("!", 0.1)];

/// A language's words, by how common they are in its texts and as the `stems` of passwords.
fn table(list: impl Iterator<Item = &'static str>, most: usize, stems: &Tally) -> Table {
    let list = list.zip(60..).filter(|(word, _)| word.len() <= 9).take(most);
    let spoken = Tally::from_iter(
        list.map(|(word, rank)| (plainly(word).swap_remove(0).0, 1.0 / f64::from(rank))),
    );
    let mut words = Tally::default();
    words.mix(&spoken, 1.0);
    words.mix(
        &spoken
            .iter()
            .filter(|(word, _)| word.len() > 2)
            .map(|(word, _)| (word, stems.weight(word).min(3000.0)))
            .collect(),
        1.5,
    );
    // Few levels make large products.
    Table::of_levels(
        words
            .iter()
            .map(|(word, weight)| (word, level(weight / words.total()).div_euclid(5) * 5 + 2)),
    )
}

pub fn patterns(stems: &Tally) -> Vec<Pattern> {
    let (mut patterns, endings) = (Vec::new(), Table::new(ENDINGS));
    for (language, list) in vocabulary::words().take(LANGUAGES) {
        let is_english = language == "en";
        let lower = table(list, if is_english { 5 * WORDS } else { WORDS }, stems);
        let cases = [lower.changed(in_case(Case::Capital)), lower];
        for (separator, share) in SEPARATORS {
            let later = cases
                .each_ref()
                .map(|table| table.changed(|word| Some([separator.as_bytes(), word].concat())));
            for (first, rest, style) in [(1, 1, 0.55), (0, 0, 0.35), (0, 1, 0.1)] {
                for (more, weight) in (1..).zip(WEIGHTS) {
                    let weight = weight
                        * share
                        * style
                        * if is_english { 1.0 } else { vocabulary::share(language) / 3.0 };
                    let tables = [&cases[first]]
                        .into_iter()
                        .chain(std::iter::repeat_n(&later[rest], more))
                        .chain([&endings]);
                    patterns.extend(Pattern::new(weight, &Vec::from_iter(tables), REASON));
                }
            }
        }
    }
    patterns
}
