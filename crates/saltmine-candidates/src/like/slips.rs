//! The ways in which a password differs from the memory of it. The likelier, the less each costs.

use crate::keyboard::{neighbours, on_wrong_layouts, other_case, shifted};
use crate::spelling::transliterations;
use std::ops::Range;

pub(crate) const MOST_COSTLY: usize = 6;
const COMMON_SYMBOLS: &str = "!.?@#$*_- ";
/// Letters, and what is written for them.
const LOOKALIKES: [&str; 9] = ["a@4", "e3", "i1!", "l1", "o0", "s$5", "t7", "b8", "g9"];
/// Longer numbers are changed only a digit at a time.
const LONGEST_NUMBER: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Letters,
    Digits,
    Symbols,
}

fn kind_of(character: char) -> Kind {
    match character {
        '0'..='9' => Kind::Digits,
        _ if character.is_alphabetic() => Kind::Letters,
        _ => Kind::Symbols,
    }
}

/// The words, numbers and runs of symbols in `text`. A capital after a small letter starts a word.
fn parts(text: &str) -> Vec<(Range<usize>, Kind)> {
    let (mut parts, mut last) = (Vec::<(Range<usize>, Kind)>::new(), ' ');
    for (at, character) in text.char_indices() {
        let (end, starts_word) =
            (at + character.len_utf8(), last.is_lowercase() && character.is_uppercase());
        match parts.last_mut() {
            Some((part, kind)) if *kind == kind_of(character) && !starts_word => part.end = end,
            _ => parts.push((at..end, kind_of(character))),
        }
        last = character;
    }
    parts
}

/// The parts that the owner remembers.
pub struct Hints(Vec<(String, Kind)>);

/// One text, and where its changed forms go.
struct Editor<'a> {
    text: &'a str,
    changed: String,
    emit: &'a mut dyn FnMut(&str),
}

impl Editor<'_> {
    fn put(&mut self, place: Range<usize>, new: &str) {
        self.changed.clear();
        self.changed.extend([&self.text[..place.start], new, &self.text[place.end..]]);
        (self.emit)(&self.changed);
    }

    fn put_each(&mut self, place: Range<usize>, characters: impl IntoIterator<Item = char>) {
        characters
            .into_iter()
            .for_each(|new| self.put(place.clone(), new.encode_utf8(&mut [0; 4])));
    }

    /// Slips in all of the text.
    fn whole(&mut self, cost: usize) {
        let (text, all, end) = (self.text, 0..self.text.len(), self.text.len()..self.text.len());
        let mapped = |change: fn(char) -> char| String::from_iter(text.chars().map(change));
        match cost {
            // Caps Lock turns case over on most systems, and makes all capitals on a Mac.
            1 => [mapped(other_case), text.to_lowercase(), text.to_uppercase()]
                .iter()
                .for_each(|new| self.put(all.clone(), new)),
            2 => {
                self.put_each(end, "!1".chars());
                transliterations(text).iter().for_each(|new| self.put(all.clone(), new));
            }
            3 => self.put_each(end, ('0'..='9').chain(COMMON_SYMBOLS.chars())),
            4 => {
                self.put(end.clone(), text);
                self.put(end, "123");
                self.put(all.clone(), &mapped(shifted));
                on_wrong_layouts(text).for_each(|new| self.put(all.clone(), &new));
            }
            5 => (0..100).for_each(|number| self.put(end.clone(), &format!("{number:02}"))),
            _ => (1950..2040).for_each(|year| self.put(end.clone(), &year.to_string())),
        }
    }

    /// Slips of one finger.
    fn character(&mut self, cost: usize, at: usize, character: char) {
        let (own, before) = (at..at + character.len_utf8(), at..at);
        let after = own.end..own.end;
        match cost {
            2 => {
                self.put_each(own.clone(), [shifted(character)]);
                if character.is_ascii_digit() {
                    self.put_each(own, '0'..='9');
                }
            }
            3 => {
                self.put(own.clone(), "");
                self.put_each(before, [character]);
                if let Some(next) = self.text[own.end..].chars().next() {
                    self.put(at..own.end + next.len_utf8(), &String::from_iter([next, character]));
                }
                let sets =
                    LOOKALIKES.iter().filter(|set| set.contains(character.to_ascii_lowercase()));
                self.put_each(own, neighbours(character).chain(sets.flat_map(|set| set.chars())));
            }
            4 => [before, after]
                .into_iter()
                .for_each(|place| self.put_each(place, neighbours(character))),
            MOST_COSTLY => {
                [own, before, after].into_iter().for_each(|place| self.put_each(place, ' '..='~'))
            }
            _ => {}
        }
    }

    /// Another year, or another count.
    fn number(&mut self, cost: usize, place: Range<usize>) {
        let digits = &self.text[place.clone()];
        let Some(number) = digits.parse::<i64>().ok().filter(|_| digits.len() <= LONGEST_NUMBER)
        else {
            return;
        };
        let distances = [1..2, 2..6, 6..13, 13..31, 31..100].into_iter().nth(cost - 1);
        for other in distances.into_iter().flatten().flat_map(|by| [number + by, number - by]) {
            if other >= 0 {
                self.put(place.clone(), &format!("{other:0width$}", width = digits.len()));
            }
        }
        match (cost, digits.len()) {
            (2, 4) => self.put(place, &digits[2..]),
            (2, 2) => {
                ["20", "19"].iter().for_each(|century| self.put(place.start..place.start, century))
            }
            _ => {}
        }
    }

    /// Slips in one part, which `next` follows.
    fn part(
        &mut self,
        cost: usize,
        (place, kind): &(Range<usize>, Kind),
        next: Option<Range<usize>>,
    ) {
        let (text, part) = (self.text, &self.text[place.clone()]);
        let first = part.chars().next().expect("no part is empty");
        match (cost, kind) {
            (_, Kind::Digits) => self.number(cost, place.clone()),
            (1, Kind::Letters) => {
                self.put_each(place.start..place.start + first.len_utf8(), [other_case(first)])
            }
            (2, Kind::Letters) => [part.to_lowercase(), part.to_uppercase()]
                .iter()
                .for_each(|new| self.put(place.clone(), new)),
            (1, Kind::Symbols) => self.put(place.clone(), ""),
            (2, Kind::Symbols) => self.put_each(place.clone(), COMMON_SYMBOLS.chars()),
            (4, Kind::Symbols) => {
                self.put_each(place.clone(), (' '..='~').filter(char::is_ascii_punctuation))
            }
            _ => {}
        }
        match (cost, next) {
            (2, Some(next)) => self.put(place.start..next.end, &[&text[next], part].concat()),
            (3, next) => {
                let rest = [&text[..place.start], &text[place.end..]].concat();
                for new in [[&rest, ""], [&rest, part], [part, &rest]] {
                    self.put(0..text.len(), &new.concat());
                }
                if next.is_some() {
                    self.put_each(place.end..place.end, COMMON_SYMBOLS.chars());
                }
            }
            _ => {}
        }
    }
}

impl Hints {
    pub fn new(hints: &[String]) -> Self {
        let mut known = Vec::new();
        for hint in hints {
            for part in parts(hint).into_iter().map(|(place, kind)| (hint[place].to_owned(), kind))
            {
                if !known.contains(&part) {
                    known.push(part);
                }
            }
        }
        Self(known)
    }

    /// Passes `emit` what `text` becomes by one slip that has this cost.
    pub fn slips(&self, text: &str, cost: usize, emit: &mut dyn FnMut(&str)) {
        let (mut editor, parts) = (Editor { text, changed: String::new(), emit }, parts(text));
        editor.whole(cost);
        for (index, part) in parts.iter().enumerate() {
            editor.part(cost, part, parts.get(index + 1).map(|(next, _)| next.clone()));
            let (place, kind) = part;
            for (other, other_kind) in &self.0 {
                match cost {
                    1 if other_kind == kind => editor.put(place.clone(), other),
                    4 => [place.end, place.start]
                        .into_iter()
                        .for_each(|at| editor.put(at..at, other)),
                    _ => {}
                }
            }
        }
        text.char_indices().for_each(|(at, character)| editor.character(cost, at, character));
    }
}
