//! Stems that the list lacks: two known words, or two halves that known words have.

use super::split::Case;
use super::stems::{WORD, in_case};
use crate::grammar::{Pattern, Table, Tally};
use std::collections::BTreeMap;

/// The weights of all of each kind.
const PAIRS: f64 = 2.5e5;
const HALVES: f64 = 3e5;
const TWO_WORDS: &str = "a pattern: two common words";
const SPEAKABLE: &str = "a pattern: letters that often stand together";

/// Where `stem` is best cut into two words.
fn seam(known: &Tally, stem: &[u8]) -> Option<usize> {
    let weight = |part: &[u8]| {
        Some(known.weight(part))
            .filter(|&weight| weight >= WORD * if part.len() < 3 { 30.0 } else { 1.0 })
    };
    let seams = (2..stem.len().checked_sub(2)?)
        .filter_map(|at| Some((at, weight(&stem[..at])? * weight(&stem[at..])?)));
    seams.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}

/// Those that the `known` stems suggest, before the `endings` of long stems in lower case and with a capital.
pub fn patterns(known: &Tally, [plain, cased]: &[Table; 2]) -> Vec<Pattern> {
    let (mut firsts, mut seconds) = (Tally::default(), Tally::default());
    // By the letter at the seam, and the first half's length.
    let mut halves: BTreeMap<(u8, usize), [Tally; 2]> = BTreeMap::new();
    for (stem, weight) in
        known.iter().filter(|(stem, _)| (5..=16).contains(&stem.len()) && stem.is_ascii())
    {
        if let Some(at) = seam(known, stem).filter(|_| stem.len() > 6) {
            firsts.add(&stem[..at], 1.0);
            seconds.add(&stem[at..], 1.0);
        }
        if stem.len() <= 9 {
            let at = if stem.len() <= 6 { 3 } else { 4 };
            let [first, second] = halves.entry((stem[at - 1], at)).or_default();
            first.add(&stem[..at], weight.min(9.0).sqrt());
            second.add(&stem[at..], weight.min(9.0).sqrt());
        }
    }
    let words = Tally::from_iter(known.iter().filter(|(word, weight)| {
        *weight >= WORD && (3..=8).contains(&word.len()) && word.is_ascii()
    }));
    let [firsts, seconds] = [firsts, seconds].map(|mut own| {
        own.mix(&words, own.total() * 0.4);
        own.coarse_table()
    });
    let [first_capitals, second_capitals] =
        [&firsts, &seconds].map(|table| table.changed(in_case(Case::Capital)));
    let mut patterns = vec![
        Pattern::new(PAIRS, &[&firsts, &seconds, plain], TWO_WORDS),
        Pattern::new(PAIRS * 0.05, &[&first_capitals, &seconds, cased], TWO_WORDS),
        Pattern::new(PAIRS * 0.03, &[&first_capitals, &second_capitals, cased], TWO_WORDS),
    ];
    let total: f64 = halves.values().map(|[first, _]| first.total()).sum();
    for [first, second] in halves.values() {
        let (share, first, second) =
            (first.total() / total, first.coarse_table(), second.coarse_table());
        patterns.push(Pattern::new(HALVES * share, &[&first, &second, plain], SPEAKABLE));
        patterns.push(Pattern::new(
            HALVES * 0.06 * share,
            &[&first.changed(in_case(Case::Capital)), &second, cased],
            SPEAKABLE,
        ));
    }
    patterns.into_iter().flatten().collect()
}
