//! Builds the model from a ranked list.
//!
//! Stored positions must mean the same on every machine, so this uses only the arithmetic that
//! IEEE 754 defines exactly, in a fixed order.

use super::split::{Rule, split};
use super::{Block, HEAD, Model};
use crate::gaps::Gaps;
use foldhash::{HashMap, HashSet};
use saltmine_core::Words;
use std::cmp::Reverse;
use std::hash::Hash;
use std::ops::{Range, RangeInclusive};

/// Short stems take other rules than long ones, so each length up to this is a class of its own.
const CLASSES: usize = 9;
/// A shorter list has too few rules to divide among classes.
const LEAST_FOR_CLASSES: usize = 50_000;
const DIGIT_LENGTHS: RangeInclusive<u32> = 1..=8;
const DATE_SCORE: f64 = 0.5;

/// How often the word of this rank is chosen, by Zipf's law, beside the millionth.
fn weight(rank: usize) -> f64 {
    let root = (1e6 / (rank + 100) as f64).sqrt();
    root * root.sqrt()
}

/// What being in the list adds to a word's score. It falls fast: the tail is mostly chance.
fn listed_score(rank: usize) -> f64 {
    let share = 1e6 / (rank + 1) as f64;
    0.1 * share * share.sqrt()
}

/// The logarithm of `score`, at four levels to a doubling.
fn level(score: f64) -> i32 {
    let square = score * score;
    ((square * square).to_bits() >> 52) as i32 - 1023
}

/// Sums the weights of the stems or of the rules, numbering them as they first come.
struct Tally<K> {
    numbers: HashMap<K, u32>,
    /// Each one's class and weight.
    items: Vec<(usize, f64)>,
}

/// The stems or the rules, by class and falling level.
struct Shelves {
    /// Each one's shelf and place on it, by its number.
    homes: Vec<(usize, usize)>,
    /// Each shelf's class and level, and which of the sorted items it holds.
    shelves: Vec<(usize, i32, Range<usize>)>,
}

impl<K: Hash + Eq> Tally<K> {
    fn new() -> Self {
        Self { numbers: HashMap::default(), items: Vec::new() }
    }

    fn add(&mut self, key: K, class: usize, weight: f64) -> u32 {
        let number = *self.numbers.entry(key).or_insert(self.items.len() as u32);
        if number as usize == self.items.len() {
            self.items.push((class, 0.0));
        }
        self.items[number as usize].1 += weight;
        number
    }

    fn shelve(self) -> (Vec<K>, Shelves) {
        let rank = |number: u32| {
            let (class, weight) = self.items[number as usize];
            (class, Reverse(level(weight)), number)
        };
        let mut sorted: Vec<_> =
            self.numbers.into_iter().map(|(key, number)| (rank(number), key)).collect();
        sorted.sort_unstable_by_key(|(rank, _)| *rank);
        let (mut homes, mut shelves, mut start) = (vec![(0, 0); sorted.len()], Vec::new(), 0);
        for shelf in sorted.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1)) {
            for (place, ((.., number), _)) in shelf.iter().enumerate() {
                homes[*number as usize] = (shelves.len(), place);
            }
            let (class, Reverse(level), _) = shelf[0].0;
            shelves.push((class, level, start..start + shelf.len()));
            start += shelf.len();
        }
        (sorted.into_iter().map(|(_, key)| key).collect(), Shelves { homes, shelves })
    }
}

/// The number that `word` spells, if the model has all numbers of its length.
fn number_in(word: &[u8]) -> Option<u64> {
    let is_number =
        DIGIT_LENGTHS.contains(&(word.len() as u32)) && word.iter().all(u8::is_ascii_digit);
    is_number.then(|| word.iter().fold(0, |number, digit| 10 * number + u64::from(digit - b'0')))
}

/// Dates in six digits that `list` lacks, in the three usual orders.
fn dates(list: &Words) -> Words {
    let mut seen: HashSet<u64> =
        list.iter().filter(|word| word.len() == 6).filter_map(number_in).collect();
    let days = (1950..2030)
        .flat_map(|y| (1..=12).flat_map(move |m| (1..=31).map(move |d| (y % 100, m, d))));
    let numbers = days.flat_map(|(y, m, d)| [[d, m, y], [m, d, y], [y, m, d]]);
    let numbers = numbers.map(|[a, b, c]: [u64; 3]| 10_000 * a + 100 * b + c);
    numbers.filter(|number| seen.insert(*number)).map(|number| format!("{number:06}")).collect()
}

/// The block of all numbers of each length. The rare half of a list shows how likely an unseen one is.
fn digit_blocks(list: &Words) -> impl Iterator<Item = (i32, Block)> {
    let mut weights = [1.0; *DIGIT_LENGTHS.end() as usize + 1];
    for rank in (list.len() / 2..list.len()).filter(|&rank| number_in(list.get(rank)).is_some()) {
        weights[list.get(rank).len()] += weight(rank);
    }
    DIGIT_LENGTHS.map(move |length| {
        (level(weights[length as usize] / 10u64.pow(length) as f64), Block::Digits(length))
    })
}

impl Model {
    /// The model of `list`, whose words are distinct and the most common first.
    pub fn new(list: &Words) -> Self {
        let classes = if list.len() >= LEAST_FOR_CLASSES { CLASSES } else { 1 };
        let lower: Words = list.iter().map(<[u8]>::to_ascii_lowercase).collect();
        let (mut stems, mut rules, mut totals) = (Tally::new(), Tally::new(), [0.0; CLASSES + 1]);
        let learn = |(rank, word)| {
            let (stem, rule) = split(word, classes)?;
            let (class, weight) = (stem.len().min(classes), weight(rank));
            totals[class] += weight;
            let stem = &lower.get(rank)[rule.prefix.len()..][..stem.len()];
            Some([stems.add(stem, class, weight), rules.add((class, rule), class, weight)])
        };
        let parts: Vec<Option<[u32; 2]>> = list.iter().enumerate().map(learn).collect();
        rules.items.iter_mut().for_each(|(class, weight)| *weight /= totals[*class]);

        let dates = dates(list);
        let word_level = |(rank, parts): (usize, &Option<[u32; 2]>)| {
            let product = |[stem, rule]: [u32; 2]| {
                stems.items[stem as usize].1 * rules.items[rule as usize].1
            };
            if rank < HEAD {
                i32::MAX
            } else {
                level(listed_score(rank) + parts.map_or(0.0, product))
            }
        };
        let levels =
            parts.iter().enumerate().map(word_level).chain(dates.iter().map(|_| level(DATE_SCORE)));
        let mut listed: Vec<(i32, &[u8])> = levels.zip(list.iter().chain(dates.iter())).collect();
        listed.sort_by_key(|(level, _)| Reverse(*level));

        let ((stem_list, stems), (rule_list, rules)) = (stems.shelve(), rules.shelve());
        let mut layout = Layout::default();
        layout.add_words(&listed);
        let digits: Vec<usize> =
            digit_blocks(list).map(|(level, block)| layout.add(level, block)).collect();
        let dressed = layout.add_products(&stems, &rules);
        let firsts = layout.first_places();

        let numbers = listed.iter().filter_map(|(_, word)| {
            number_in(word).map(|number| firsts[digits[word.len() - 1]] + number)
        });
        let products = parts.iter().flatten().map(|&[stem, rule]| {
            let ((stem_shelf, stem), (rule_shelf, rule)) =
                (stems.homes[stem as usize], rules.homes[rule as usize]);
            let within = rule as u64 * stems.shelves[stem_shelf].2.len() as u64 + stem as u64;
            firsts[dressed[&(stem_shelf, rule_shelf)]] + within
        });
        let mut gaps: Vec<u64> = numbers.chain(products).collect();
        gaps.sort_unstable();
        let mut blocks: Vec<(u64, Block)> =
            firsts.into_iter().zip(layout.0.into_iter().map(|(_, block)| block)).collect();
        blocks.sort_unstable_by_key(|(first, _)| *first);
        let owned = |(_, Rule { prefix, case, suffix }): (usize, Rule<&[u8]>)| Rule {
            prefix: prefix.into(),
            case,
            suffix: suffix.into(),
        };
        Self {
            words: listed.iter().map(|(_, word)| word).collect(),
            stems: stem_list.into_iter().collect(),
            rules: rule_list.into_iter().map(owned).collect(),
            blocks,
            gaps: Gaps(gaps),
        }
    }
}

/// The blocks with their levels, numbered as they were added.
#[derive(Default)]
struct Layout(Vec<(i32, Block)>);

impl Layout {
    fn add(&mut self, level: i32, block: Block) -> usize {
        self.0.push((level, block));
        self.0.len() - 1
    }

    fn add_words(&mut self, listed: &[(i32, &[u8])]) {
        let mut start = 0;
        for alike in listed.chunk_by(|a, b| a.0 == b.0) {
            self.add(alike[0].0, Block::Words(start..start + alike.len()));
            start += alike.len();
        }
    }

    /// Returns the block of each pair of shelves.
    fn add_products(&mut self, stems: &Shelves, rules: &Shelves) -> HashMap<(usize, usize), usize> {
        let mut numbers = HashMap::default();
        for (stem_shelf, (class, stem_level, stems)) in stems.shelves.iter().enumerate() {
            let of_class = rules.shelves.iter().enumerate().filter(|(_, shelf)| shelf.0 == *class);
            for (rule_shelf, (_, rule_level, rules)) in of_class {
                let block = Block::Dressed { stems: stems.clone(), rules: rules.clone() };
                numbers.insert((stem_shelf, rule_shelf), self.add(stem_level + rule_level, block));
            }
        }
        numbers
    }

    /// Where each block starts, once the likeliest come first.
    fn first_places(&self) -> Vec<u64> {
        let mut order: Vec<usize> = (0..self.0.len()).collect();
        order.sort_by_key(|&block| Reverse(self.0[block].0));
        let (mut firsts, mut next) = (vec![0; order.len()], 0);
        for block in order {
            firsts[block] = next;
            next += self.0[block].1.places();
        }
        firsts
    }
}
