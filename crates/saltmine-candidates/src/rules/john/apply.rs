//! What each of John's commands does. Those that it shares with hashcat are done as there.

use super::{Command, Wanted};
use crate::keyboard::beside;
use crate::rules::parse::Step;
use crate::rules::{apply, newer};

/// What stands for a hash's longest password. John itself takes none longer.
const LONGEST: isize = 125;
const VOWELS: &[u8] = b"aeiou";

impl Wanted {
    fn has(self, byte: u8) -> bool {
        let Self::Class(name) = self else { return matches!(self, Self::Byte(own) if own == byte) };
        let is_vowel = VOWELS.contains(&byte.to_ascii_lowercase());
        let is_punctuation = b".,:;'?!`\"".contains(&byte);
        name.is_ascii_uppercase()
            ^ match name.to_ascii_lowercase() {
                b'v' => is_vowel,
                b'c' => byte.is_ascii_alphabetic() && !is_vowel,
                b'w' => b" \t".contains(&byte),
                b'p' => is_punctuation,
                b's' => byte.is_ascii_punctuation() && !is_punctuation,
                b'l' => byte.is_ascii_lowercase(),
                b'u' => byte.is_ascii_uppercase(),
                b'd' => byte.is_ascii_digit(),
                b'a' => byte.is_ascii_alphabetic(),
                b'x' => byte.is_ascii_alphanumeric(),
                b'o' => byte.is_ascii_control(),
                b'b' => !byte.is_ascii(),
                b'z' => true,
                _ => byte == b'?',
            }
    }
}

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

pub fn rule(commands: &[Command], word: &mut Vec<u8>) -> bool {
    // The variables from a to z.
    let (mut memory, mut values) = (word.clone(), [0; 26]);
    let place_of = |name: u8| usize::from(name - b'a');
    for (name, value) in
        [(b'l', word.len() as isize), (b'm', word.len() as isize - 1), (b'z', 4 * LONGEST)]
    {
        values[place_of(name)] = value;
    }
    for &Command { name, numbers, wanted, ref text } in commands {
        if word.is_empty() {
            return name == b':' && commands.len() == 1;
        } else if name == b'v' {
            values[place_of(b'l')] = word.len() as isize;
        }
        let signed = numbers.map(|number| match number {
            b'0'..=b'9' => isize::from(number - b'0'),
            b'A'..=b'Z' => isize::from(number - b'A' + 10),
            b'a'..=b'z' => values[place_of(number)],
            b'*' => LONGEST,
            b'-' => LONGEST - 1,
            b'+' => LONGEST + 1,
            _ => isize::from(number == b'$'),
        });
        let ([n, m, place], is_wanted) = (
            signed.map(|number| {
                usize::from(number as u8).max(if number > 255 { 1 << 16 } else { 0 })
            }),
            |byte: &u8| wanted.has(*byte),
        );
        let is_kept = match name {
            b'<' => word.len() < n,
            b'>' => word.len() > n,
            b'_' => word.len() == n,
            b'!' => !word.iter().any(is_wanted),
            b'(' => word.first().is_some_and(is_wanted),
            b')' => word.last().is_some_and(is_wanted),
            b'=' => word.get(n).is_some_and(is_wanted),
            b'%' if n == 0 => true,
            b'/' | b'%' => (0..word.len())
                .filter(|&at| is_wanted(&word[at]))
                .nth(n.max(1) - 1)
                .map(|at| values[place_of(b'p')] = at as isize)
                .is_some(),
            b'Q' => *word != memory,
            _ => {
                match name {
                    b'M' => {
                        (memory, values[place_of(b'm')]) = (word.clone(), word.len() as isize - 1)
                    }
                    b'v' if (b'a'..=b'k').contains(&numbers[0]) => {
                        values[place_of(numbers[0])] = signed[1].wrapping_sub(signed[2])
                    }
                    b'v' => {}
                    b'A' | b'i' => insert(word, n, text),
                    b'X' => insert(word, place, part(&memory, n, m)),
                    b'4' => word.extend(&memory),
                    b'6' => insert(word, 0, &memory),
                    b'x' => *word = part(word, n, m).into(),
                    b's' => word
                        .iter_mut()
                        .filter(|byte| is_wanted(byte))
                        .for_each(|byte| *byte = text[0]),
                    b'@' => word.retain(|byte| !is_wanted(byte)),
                    b'S' => newer::shift(word),
                    b'V' => word.iter_mut().for_each(|byte| {
                        *byte = if Wanted::Class(b'v').has(*byte) {
                            byte.to_ascii_lowercase()
                        } else {
                            byte.to_ascii_uppercase()
                        }
                    }),
                    b'R' | b'L' => {
                        // John's keyboard has the backslash elsewhere.
                        let moved = |byte: u8| match (name, byte) {
                            (b'R', b'=' | b'/') => b'\\',
                            (b'R', b'+' | b'?') => b'|',
                            (b'R', b']' | b'}') => byte,
                            (b'L', b'\\') => b'=',
                            (b'L', b'|') => b'+',
                            _ => beside(byte.into(), (0, if name == b'R' { 1 } else { -1 }))
                                .map_or(byte, |own| own as u8),
                        };
                        word.iter_mut()
                            .filter(|byte| byte.is_ascii())
                            .for_each(|byte| *byte = moved(*byte));
                    }
                    b'p' | b'P' | b'I' => {
                        let (dropped, added) = ending(name, word);
                        word.splice(word.len() - dropped.., added.iter().copied());
                    }
                    _ => {
                        let numbers = [n, m, 0].map(|number| number.min(254) as u8);
                        apply::rule(
                            &[Step {
                                numbers,
                                ..Step::with_byte(name, text.first().copied().unwrap_or(0))
                            }],
                            word,
                        );
                    }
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
