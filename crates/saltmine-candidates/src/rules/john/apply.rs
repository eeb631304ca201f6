//! What each of John's commands does. Those that it shares with hashcat are done as there.

use super::Command;
use super::arguments::{LONGEST, Number, VOWELS};
use crate::keyboard::beside;
use crate::rules::parse::Step;
use crate::rules::{apply, newer};

/// The places of the variables that John sets: the length, the memory's last place, and the last found.
const LENGTH: usize = (b'l' - b'a') as usize;
const LAST: usize = (b'm' - b'a') as usize;
const FOUND: usize = (b'p' - b'a') as usize;

/// How many letters English drops from `word`, and what it adds, for a plural, a past or an -ing.
fn ending(name: u8, word: &[u8]) -> (usize, &'static [u8]) {
    let doubled = |all: [&'static [u8]; 3], plain: &'static [u8]| match word {
        [.., before, last] if !b"bgp".contains(before) => {
            b"bgp".iter().position(|own| own == last).map_or(plain, |place| all[place])
        }
        _ => plain,
    };
    match (name, word) {
        (b'p', [_])
        | (b'P' | b'I', [_] | [_, _])
        | (b'P', [.., b'e', b'd'])
        | (b'I', [.., b'i', b'n', b'g']) => (0, b""),
        (b'p', [.., b's' | b'x' | b'z'] | [_, .., b'c' | b's', b'h']) => (0, b"es"),
        (b'p', [.., before, b'f']) if *before != b'f' => (1, b"ves"),
        (b'p', [_, .., b'f', b'e']) => (2, b"ves"),
        (b'p', [_, .., before, b'y']) if !VOWELS.contains(before) => (1, b"ies"),
        (b'p', _) => (0, b"s"),
        (b'P', [.., b'y']) => (1, b"ied"),
        (b'P', [.., b'e']) => (0, b"d"),
        (b'P', _) => (0, doubled([b"bed", b"ged", b"ped"], b"ed")),
        (_, [.., last]) if VOWELS.contains(last) => (1, b"ing"),
        _ => (0, doubled([b"bing", b"ging", b"ping"], b"ing")),
    }
}

fn insert(word: &mut Vec<u8>, place: usize, text: &[u8]) {
    let place = place.min(word.len());
    word.splice(place..place, text.iter().copied());
}

fn part(text: &[u8], start: usize, count: usize) -> &[u8] {
    let rest = text.get(start..).unwrap_or_default();
    &rest[..count.min(rest.len())]
}

/// John's keyboard has the backslash elsewhere.
fn moved_on_keyboard(way: u8, byte: u8) -> u8 {
    match (way, byte) {
        (_, 0x80..) | (b'R', b']' | b'}') => byte,
        (b'R', b'=' | b'/') => b'\\',
        (b'R', b'+' | b'?') => b'|',
        (b'L', b'\\') => b'=',
        (b'L', b'|') => b'+',
        _ => {
            beside(byte.into(), (0, if way == b'R' { 1 } else { -1 })).map_or(byte, |own| own as u8)
        }
    }
}

fn with_small_vowels(byte: u8) -> u8 {
    let lower = byte.to_ascii_lowercase();
    if VOWELS.contains(&lower) { lower } else { byte.to_ascii_uppercase() }
}

/// John's numbers are bytes, which wrap below zero.
fn as_position(number: isize) -> usize {
    if number > 255 { 1 << 16 } else { usize::from(number as u8) }
}

/// The commands that change a word, whatever was done before.
fn change(command: &Command, [n, m]: [usize; 2], word: &mut Vec<u8>) {
    let &Command { name, wanted, ref text, .. } = command;
    match name {
        b'A' | b'i' => insert(word, n, text),
        b'x' => *word = part(word, n, m).into(),
        b's' => word.iter_mut().filter(|byte| wanted.has(**byte)).for_each(|byte| *byte = text[0]),
        b'@' => word.retain(|&byte| !wanted.has(byte)),
        b'S' => newer::shift(word),
        b'V' => word.iter_mut().for_each(|byte| *byte = with_small_vowels(*byte)),
        b'R' | b'L' => word.iter_mut().for_each(|byte| *byte = moved_on_keyboard(name, *byte)),
        b'p' | b'P' | b'I' => {
            let (dropped, added) = ending(name, word);
            word.truncate(word.len() - dropped);
            word.extend_from_slice(added);
        }
        _ => {
            let numbers = [n, m, 0].map(|number| number.min(254) as u8);
            apply::rule(
                &[Step { numbers, ..Step::with_byte(name, text.first().copied().unwrap_or(0)) }],
                word,
            );
        }
    }
}

/// Unless it `recalls`, no command may look at the memory.
pub fn rule(commands: &[Command], recalls: bool, word: &mut Vec<u8>) -> bool {
    if word.is_empty() {
        return matches!(commands, [] | [Command { name: b':', .. }]);
    }
    let (mut memory, mut values) =
        (if recalls { word.clone() } else { Vec::new() }, [0; FOUND + 1]);
    (values[LENGTH], values[LAST]) = (word.len() as isize, word.len() as isize - 1);
    for command @ &Command { name, numbers, wanted, ref text } in commands {
        if name == b'v' {
            values[LENGTH] = word.len() as isize;
        }
        let signed = |place: usize| match numbers[place] {
            Number::Fixed(number) => number.into(),
            Number::Variable(variable) => values[usize::from(variable)],
        };
        let (number, is_wanted) =
            (|place| as_position(signed(place)), |byte: &u8| wanted.has(*byte));
        let is_kept = match name {
            b'<' => word.len() < number(0),
            b'>' => word.len() > number(0),
            b'_' => word.len() == number(0),
            b'!' => !word.iter().any(is_wanted),
            b'(' => word.first().is_some_and(is_wanted),
            b')' => word.last().is_some_and(is_wanted),
            b'=' => word.get(number(0)).is_some_and(is_wanted),
            b'%' if number(0) == 0 => true,
            b'/' | b'%' => {
                let found =
                    (0..word.len()).filter(|&at| is_wanted(&word[at])).nth(number(0).max(1) - 1);
                found.map(|at| values[FOUND] = at as isize).is_some()
            }
            b'Q' => *word != memory,
            _ => {
                match (name, numbers[0]) {
                    (b'l', _) => word.make_ascii_lowercase(),
                    (b'$', _) if word.len() < LONGEST as usize => word.push(text[0]),
                    (b'M', _) => {
                        memory.clone_from(word);
                        values[LAST] = word.len() as isize - 1;
                    }
                    (b'v', Number::Variable(variable)) if usize::from(variable) < LENGTH => {
                        values[usize::from(variable)] = signed(1).wrapping_sub(signed(2))
                    }
                    (b'v', _) => {}
                    (b'X', _) => insert(word, number(2), part(&memory, number(0), number(1))),
                    (b'4', _) => word.extend(&memory),
                    (b'6', _) => insert(word, 0, &memory),
                    _ => change(command, [number(0), number(1)], word),
                }
                word.truncate(8 * LONGEST as usize);
                !word.is_empty()
            }
        };
        if !is_kept {
            return false;
        }
    }
    true
}
