//! The patterns that a ranked list of passwords teaches.
//!
//! Weights are in units of the millionth most common password.

mod characters;
mod numbers;
mod phrases;
mod split;
mod stems;
mod unseen;

pub(crate) use split::split;

use crate::grammar::{Grammar, Pattern, Table};
use crate::{Candidates, Chain, Error, Fingerprint, Policy, Wordlist, common};
use foldhash::HashMap;
use saltmine_core::Words;
use std::cmp::Reverse;
use std::sync::Arc;

/// So many words of a list come first as they are: no guess of the model's is likelier.
pub(crate) const HEAD: usize = 30_000;
/// Changes whenever the same list would give another order.
pub(crate) const VERSION: &str = "model 2";

/// How often the word of this rank is chosen, by Zipf's law.
fn weight(rank: usize) -> f64 {
    let root = (1e6 / (rank + 100) as f64).sqrt();
    root * root.sqrt()
}

/// What being in the list says of a word. It falls fast: the tail is mostly chance.
fn listed_weight(rank: usize, word: &[u8]) -> f64 {
    let share = 1e6 / (rank + 100) as f64;
    // Bare words are rarer since most sites ask for a digit.
    let is_bare = word.iter().all(u8::is_ascii_alphabetic);
    share
        * share.sqrt()
        * if is_bare {
            0.1
        } else if word.iter().any(u8::is_ascii_uppercase) {
            0.13
        } else {
            0.2
        }
}

/// Whether a model has only its list to go by, or also what saltmine knows of words and people.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Learning {
    ListAlone,
    Widely,
}

pub(crate) struct Model {
    /// The words of the list's head, which a plain order takes as they stand.
    head: Option<Pattern>,
    rest: Vec<Pattern>,
}

impl Model {
    /// The model of `list`, whose words are distinct and the most common first.
    pub fn new(list: &Words, learning: Learning) -> Self {
        let if_wide = |patterns: &dyn Fn() -> Vec<Pattern>| {
            if learning == Learning::Widely { patterns() } else { Vec::new() }
        };
        // Not by rayon, whose threads may all be waiting for this model.
        let (stems, wordless) = std::thread::scope(|scope| {
            let wordless = scope.spawn(|| {
                if_wide(&|| [numbers::patterns(list), characters::patterns(list)].concat())
            });
            (stems::Stems::new(list, learning), wordless.join().expect("training does not panic"))
        });
        std::thread::scope(|scope| {
            let others = [
                scope.spawn(|| stems.patterns()),
                scope.spawn(|| if_wide(&|| unseen::patterns(&stems.words, &stems.endings()))),
                scope.spawn(|| if_wide(&|| phrases::patterns(&stems.words))),
            ];
            let weighted = |rank: usize| {
                (
                    list.get(rank),
                    listed_weight(rank, list.get(rank)) + 1.5 * stems.weight_of(list.get(rank)),
                )
            };
            let listed = [0..HEAD.min(list.len()), HEAD..list.len()]
                .map(|ranks| Table::new(ranks.map(weighted)));
            let [head, tail] = listed.map(|table| Pattern::new(1.0, &[&table], common::LISTED));
            let others =
                others.into_iter().flat_map(|own| own.join().expect("training does not panic"));
            Self { head, rest: tail.into_iter().chain(others).chain(wordless).collect() }
        })
    }

    /// All but the list's head.
    pub fn after_head(&self, fingerprint: Fingerprint) -> Grammar {
        Grammar::new(self.rest.clone().into(), Policy::default(), fingerprint)
    }

    /// All that `policy` allows.
    pub fn under(&self, policy: Policy, fingerprint: Fingerprint) -> Grammar {
        Grammar::new(
            self.head.iter().chain(&self.rest).cloned().collect(),
            policy,
            fingerprint.and("whole"),
        )
    }
}

/// The order that `list` teaches: its own words, the most frequent first, then their patterns,
/// which come to some of those again.
pub fn train(list: &Wordlist) -> Result<impl Candidates + use<>, Error> {
    let (lines, _) = list.load()?;
    let mut tallies: HashMap<&[u8], (Reverse<u32>, usize)> = HashMap::default();
    for (line, word) in lines.iter().enumerate().filter(|(_, word)| !word.is_empty()) {
        tallies.entry(word).or_insert((Reverse(0), line)).0.0 += 1;
    }
    let mut ranked: Vec<(Reverse<u32>, usize)> = tallies.into_values().collect();
    ranked.sort_unstable();
    let words: Words = ranked.iter().map(|(_, line)| lines.get(*line)).collect();
    let fingerprint = words.iter().fold(Fingerprint::of(VERSION), Fingerprint::and);
    let (mut chain, model) = (Chain::default(), Model::new(&words, Learning::ListAlone));
    chain.push(
        Arc::new(crate::Listed::new(words.iter().take(HEAD).collect())),
        0..u64::MAX,
        Some("in the training list"),
    );
    chain.push(
        Arc::new(model.after_head(fingerprint)),
        0..u64::MAX,
        Some("a pattern of the training list"),
    );
    Ok(chain)
}
