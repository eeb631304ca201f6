//! Regular expressions on tripcodes, in the forms that searches test them in.

use super::Cube;
use crate::crypt64::DIGITS;
use regex_automata::MatchKind;
use regex_automata::dfa::{Automaton, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::primitives::StateID;
use regex_automata::util::start;
use regex_syntax::hir::{Dot, Hir, Look, Repetition};
use std::collections::HashMap;

const LENGTH: usize = 10;
const MOST_PATTERNS: usize = 1000;
/// Past so many, no search would sieve by their cubes.
const MOST_SIEVED: usize = 64;
const MOST_BYTES: usize = 8 << 20;

const REJECTED: u32 = 0;
const ACCEPTED: u32 = 1;
const START: u32 = 2;

/// The tripcodes that match any of some regular expressions.
#[derive(Debug)]
pub struct Pattern {
    automaton: Table,
    /// Cubes that together hold every match.
    pub(super) cubes: Vec<Cube>,
}

/// Why there can be no search for a regular expression.
#[derive(Debug, thiserror::Error)]
pub enum BadPattern {
    /// It is not one.
    #[error(transparent)]
    Syntax(#[from] Box<regex_syntax::Error>),
    /// It can never match, for this reason.
    #[error("no tripcode matches `{0}`: {1}")]
    Impossible(String, &'static str),
    /// They are too many, or their automaton would be too large.
    #[error("the patterns are too complex; at most {MOST_PATTERNS} fit, in an automaton of 8 MB")]
    TooComplex,
}

/// A digest's 10 digits, the first at the top.
fn digits_of(key: u64) -> u64 {
    key.swap_bytes() << 6
}

impl Pattern {
    /// The pattern of some `expressions`, each of which must be able to match.
    pub fn new(expressions: &[impl AsRef<str>], ignores_case: bool) -> Result<Self, BadPattern> {
        if expressions.len() > MOST_PATTERNS {
            return Err(BadPattern::TooComplex);
        }
        let mut parser = regex_syntax::ParserBuilder::new();
        parser.unicode(false).utf8(false).case_insensitive(ignores_case);
        let (mut trees, mut cubes) = (Vec::new(), Vec::new());
        for text in expressions.iter().map(AsRef::as_ref) {
            let tree = parser.build().parse(text).map_err(Box::new)?;
            if Table::new(&tree, 4)?.chance() == 0.0 {
                let reason = match Table::new(&tree, 1)?.chance() {
                    0.0 => "a tripcode is 10 characters from ./0-9A-Za-z",
                    _ => "the last character is always one of .26AEIMQUYcgkosw",
                };
                return Err(BadPattern::Impossible(text.into(), reason));
            }
            for offset in (0..=LENGTH as u32).filter(|_| expressions.len() <= MOST_SIEVED) {
                let sub = Box::new(Hir::dot(Dot::AnyByte));
                let skip = Repetition { min: offset, max: Some(offset), greedy: true, sub };
                let placed = vec![Hir::look(Look::Start), Hir::repetition(skip), tree.clone()];
                cubes.extend(Table::new(&Hir::concat(placed), 4)?.cube());
            }
            trees.push(tree);
        }
        Ok(Self { automaton: Table::new(&Hir::alternation(trees), 4)?, cubes })
    }

    /// The share of all tripcodes that match.
    pub fn chance(&self) -> f64 {
        self.automaton.chance()
    }

    /// Whether the digest with this [key](super::key_of) matches. `cipher.h` does the same.
    pub fn matches(&self, key: u64) -> bool {
        let (mut state, mut digits) = (START, digits_of(key));
        while state >= START {
            state = self.automaton.row(state)[(digits >> 58) as usize];
            digits <<= 6;
        }
        state == ACCEPTED
    }

    /// Its table of states, as `cipher.h` reads it.
    pub fn automaton(&self) -> &[u32] {
        self.automaton.rows.as_flattened()
    }
}

/// An automaton without loops. For each state from [`START`] on, it has the state after each digit.
#[derive(Debug)]
struct Table {
    rows: Vec<[u32; 64]>,
    /// Which digit each state reads.
    places: Vec<usize>,
    /// The last digit is a multiple of this.
    last_step: usize,
}

impl Table {
    fn new(tree: &Hir, last_step: usize) -> Result<Self, BadPattern> {
        let limit = Some(MOST_BYTES);
        let nfa = thompson::Config::new().utf8(false).which_captures(thompson::WhichCaptures::None);
        let nfa =
            thompson::Compiler::new().configure(nfa.nfa_size_limit(limit)).build_from_hir(tree);
        let dfa = dense::Config::new().match_kind(MatchKind::All).accelerate(false);
        let dfa = dense::Builder::new()
            .configure(dfa.dfa_size_limit(limit).determinize_size_limit(limit))
            .build_from_nfa(&nfa.map_err(|_| BadPattern::TooComplex)?)
            .map_err(|_| BadPattern::TooComplex)?;
        let start = dfa.start_state(&start::Config::new()).map_err(|_| BadPattern::TooComplex)?;

        let mut states: Vec<(usize, StateID)> = vec![(0, start)];
        let (mut numbers, mut rows) = (HashMap::new(), Vec::new());
        while let Some(&(place, state)) = states.get(rows.len()) {
            rows.push(std::array::from_fn(|digit| {
                // A match shows one byte late.
                let next = dfa.next_state(state, DIGITS.as_bytes()[digit]);
                let is_last = place + 1 == LENGTH;
                if dfa.is_match_state(next)
                    || is_last && dfa.is_match_state(dfa.next_eoi_state(next))
                {
                    return ACCEPTED;
                } else if is_last || dfa.is_dead_state(next) {
                    return REJECTED;
                }
                *numbers.entry((place, next)).or_insert_with(|| {
                    states.push((place + 1, next));
                    START + states.len() as u32 - 1
                })
            }));
            if size_of_val(&rows[..]) > MOST_BYTES {
                return Err(BadPattern::TooComplex);
            }
        }
        Ok(Self { rows, places: states.into_iter().map(|(place, _)| place).collect(), last_step })
    }

    fn row(&self, state: u32) -> &[u32; 64] {
        &self.rows[(state - START) as usize]
    }

    /// The digits that can come in row number `row`, each with the state after it.
    fn moves(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, usize)> {
        let step = if self.places[row] + 1 == LENGTH { self.last_step } else { 1 };
        self.rows[row].iter().map(|&next| next as usize).enumerate().step_by(step)
    }

    /// For each state, the chance that it leads to a match.
    fn chances(&self) -> Vec<f64> {
        let mut chances = vec![0.0; START as usize + self.rows.len()];
        chances[ACCEPTED as usize] = 1.0;
        for row in (0..self.rows.len()).rev() {
            let sum: f64 = self.moves(row).map(|(_, next)| chances[next]).sum();
            chances[START as usize + row] = sum / self.moves(row).len() as f64;
        }
        chances
    }

    fn chance(&self) -> f64 {
        self.chances()[START as usize]
    }

    /// The bits that all matches have in common, if there is any match.
    fn cube(&self) -> Option<Cube> {
        let (chances, mut ones, mut zeros) = (self.chances(), 0u64, 0u64);
        for (row, &place) in self.places.iter().enumerate() {
            let shift = 58 - 6 * place;
            for (digit, next) in self.moves(row).filter(|&(_, next)| chances[next] > 0.0) {
                let free = if next == ACCEPTED as usize { (1 << shift) - 1 } else { 0 };
                ones |= (digit as u64) << shift | free;
                zeros |= (digit as u64 ^ 63) << shift | free;
            }
        }
        let [care, value] = [ones ^ zeros, ones & !zeros].map(|digits| (digits >> 6).swap_bytes());
        (ones | zeros != 0).then_some(Cube { care, value })
    }
}
