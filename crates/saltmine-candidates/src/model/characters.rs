//! Any characters, for the passwords that hold no word: a chain of pieces of three, each as likely
//! as it is at that place and after that kind of character.

use crate::grammar::{Pattern, Table, Tally};
use saltmine_core::Words;
use std::collections::BTreeMap;

const PIECE: usize = 3;
const LENGTHS: std::ops::RangeInclusive<usize> = 6..=10;
/// Letters, and all else. Each further kind would multiply the patterns.
const KINDS: usize = 2;
const REASON: &str = "a pattern: characters that often follow each other";

/// A password's length, a piece's place in it, and the kinds of the character before it and of its last.
type Context = (usize, usize, usize, usize);

fn kind(byte: u8) -> usize {
    usize::from(!byte.is_ascii_alphabetic())
}

pub fn patterns(list: &Words) -> Vec<Pattern> {
    let (mut tallies, mut counts) = (BTreeMap::<Context, Tally>::new(), [0.0; *LENGTHS.end() + 1]);
    let is_taken = |word: &&[u8]| {
        LENGTHS.contains(&word.len()) && word.is_ascii() && !word.iter().all(u8::is_ascii_digit)
    };
    for word in list.iter().skip(list.len() / 2).filter(is_taken) {
        counts[word.len()] += 1.0;
        word.chunks(PIECE).enumerate().fold(0, |before, (place, piece)| {
            let last = kind(piece[piece.len() - 1]);
            tallies.entry((word.len(), place, before, last)).or_default().add(piece, 1.0);
            last
        });
    }
    let tables = BTreeMap::from_iter(
        tallies.iter().map(|(context, tally)| (*context, tally.coarse_table())),
    );
    let total = |context: Context| tallies.get(&context).map_or(0.0, Tally::total);
    let pattern = |length: usize, kinds: usize| {
        let (mut weight, mut own, mut before) = (counts[length] * 2.5, Vec::<&Table>::new(), 0);
        for place in 0..length.div_ceil(PIECE) {
            let last = kinds / KINDS.pow(place as u32) % KINDS;
            own.push(tables.get(&(length, place, before, last))?);
            weight *= total((length, place, before, last))
                / (0..KINDS).map(|any| total((length, place, before, any))).sum::<f64>();
            before = last;
        }
        Pattern::new(weight, &own, REASON)
    };
    let all = LENGTHS.flat_map(|length| {
        (0..KINDS.pow(length.div_ceil(PIECE) as u32)).map(move |kinds| (length, kinds))
    });
    all.filter_map(|(length, kinds)| pattern(length, kinds)).collect()
}
