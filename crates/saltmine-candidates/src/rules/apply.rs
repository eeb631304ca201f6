//! What each function does. One that reaches outside the word does nothing. `apply.h` is its twin.

use super::parse::{FOUND_PLACE, Step};
use saltmine_schemes::MAX_PASSWORD;
use std::iter::repeat_n;

/// hashcat leaves out a step that would make a word longer than this, and rule files rely on it.
const HASHCAT_LONGEST: usize = 255;

#[inline]
pub fn rule(steps: &[Step], word: &mut Vec<u8>) -> bool {
    // That limit must not hide the passwords that are made from long words.
    let longest =
        if word.len() <= HASHCAT_LONGEST / 2 { HASHCAT_LONGEST } else { 4 * MAX_PASSWORD };
    let mut memory = Vec::new();
    let mut found = usize::from(FOUND_PLACE);
    for &Step { function, numbers, bytes } in steps {
        // Most steps of most rule files are this one.
        if function == b'$' && word.len() < longest {
            word.push(bytes[0]);
            continue;
        }
        let numbers = numbers.map(|n| if n == FOUND_PLACE { found } else { n.into() });
        let ([n, m, place], [x, _]) = (numbers, bytes);
        let is_kept = match function {
            b'<' => word.len() <= n,
            b'>' => word.len() >= n,
            b'_' => word.len() == n,
            b'!' => !word.contains(&x),
            b'(' => word.first() == Some(&x),
            b')' => word.last() == Some(&x),
            b'=' => word.get(n) == Some(&x),
            b'%' if n == 0 => true,
            b'/' | b'%' => places_of(x, word).nth(n.max(1) - 1).map(|at| found = at).is_some(),
            b'Q' => *word != memory,
            b'M' => {
                memory.clone_from(word);
                true
            }
            b'4' => recall(word, word.len(), &memory, longest),
            b'6' => recall(word, 0, &memory, longest),
            b'X' => memory.get(n..n + m).is_some_and(|part| recall(word, place, part, longest)),
            _ => {
                change(function, [n, m], bytes, word, longest);
                true
            }
        };
        if !is_kept {
            return false;
        }
    }
    true
}

fn places_of(byte: u8, word: &[u8]) -> impl Iterator<Item = usize> {
    (0..word.len()).filter(move |&at| word[at] == byte)
}

fn recall(word: &mut Vec<u8>, place: usize, part: &[u8], longest: usize) -> bool {
    let fits = !part.is_empty() && place <= word.len() && word.len() + part.len() <= longest;
    if fits {
        word.splice(place..place, part.iter().copied());
    }
    fits
}

fn toggle(byte: &mut u8) {
    *byte ^= u8::from(byte.is_ascii_alphabetic()) << 5;
}

fn title(word: &mut [u8], separator: u8) {
    let mut starts_word = true;
    for byte in word {
        let lower = byte.to_ascii_lowercase();
        *byte = if starts_word { lower.to_ascii_uppercase() } else { lower };
        starts_word = lower == separator;
    }
}

#[inline]
fn change(function: u8, [n, m]: [usize; 2], [x, y]: [u8; 2], word: &mut Vec<u8>, longest: usize) {
    let length = word.len();
    let fits = |more: usize| length + more <= longest;
    match function {
        b'^' if fits(1) => word.insert(0, x),
        b'i' if fits(1) && n <= length => word.insert(n, x),
        _ if length == 0 => {}

        b'l' => word.make_ascii_lowercase(),
        b'u' => word.make_ascii_uppercase(),
        b'c' => {
            word.make_ascii_lowercase();
            toggle(&mut word[0]);
        }
        b'C' => {
            word.make_ascii_uppercase();
            toggle(&mut word[0]);
        }
        b't' => word.iter_mut().for_each(toggle),
        b'E' => title(word, b' '),
        b'e' => title(word, x),
        b'3' => {
            let after = places_of(x, word).nth(n).map_or(length, |separator| separator + 1);
            word.get_mut(after).into_iter().for_each(toggle);
        }

        b'r' => word.reverse(),
        b'{' => word.rotate_left(1),
        b'}' => word.rotate_right(1),
        b'k' if length > 1 => word.swap(0, 1),
        b'K' if length > 1 => word.swap(length - 2, length - 1),
        b's' => word.iter_mut().filter(|byte| **byte == x).for_each(|byte| *byte = y),
        b'@' => word.retain(|&byte| byte != x),
        b'[' => _ = word.remove(0),
        b']' => _ = word.pop(),

        b'd' if fits(length) => word.extend_from_within(..),
        b'p' if fits(n * length) => (0..n).for_each(|_| word.extend_from_within(..length)),
        b'f' if fits(length) => {
            word.extend_from_within(..);
            word[length..].reverse();
        }
        b'q' if fits(length) => {
            word.extend_from_within(..);
            (0..2 * length).rev().for_each(|at| word[at] = word[at / 2]);
        }
        b'z' if fits(n) => _ = word.splice(..0, repeat_n(word[0], n)),
        b'Z' if fits(n) => word.resize(length + n, word[length - 1]),
        b'y' if fits(n) && n <= length => {
            word.extend_from_within(..n);
            word.rotate_right(n);
        }
        b'Y' if fits(n) && n <= length => word.extend_from_within(length - n..),

        // The rest work at place `n`.
        _ if n >= length => {}
        b'T' => toggle(&mut word[n]),
        b'D' => _ = word.remove(n),
        b'\'' => word.truncate(n),
        b'x' if n + m <= length => {
            word.copy_within(n..n + m, 0);
            word.truncate(m);
        }
        b'O' if n + m <= length => _ = word.drain(n..n + m),
        b'o' => word[n] = x,
        b'*' if m < length => word.swap(n, m),
        b'L' => word[n] <<= 1,
        b'R' => word[n] >>= 1,
        b'+' => word[n] = word[n].wrapping_add(1),
        b'-' => word[n] = word[n].wrapping_sub(1),
        b'.' if n + 1 < length => word[n] = word[n + 1],
        b',' if n > 0 => word[n] = word[n - 1],
        _ => {}
    }
}
