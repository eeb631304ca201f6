//! What each function does. One that reaches outside the word does nothing. `apply.h` is its twin.

use super::parse::{FOUND_PLACE, Step};
use saltmine_core::Letters;
use saltmine_core::MAX_PASSWORD;
use std::iter::repeat_n;

/// hashcat leaves out a step that would make a word longer than this, and rule files rely on it.
const HASHCAT_LONGEST: usize = 255;

/// The functions of `change`, which do the same to all words of one length.
const BLIND: &[u8] = b"$]:^ilucCtr{}kKs[dpfqzZyYTD'xOo*LR+-.,";

/// What one place of a word holds, or of several words.
trait Letter: Copy {
    fn of(byte: u8) -> Self;
    fn turn(&mut self, into: impl Fn(u8) -> u8);
}

impl Letter for u8 {
    fn of(byte: u8) -> Self {
        byte
    }

    fn turn(&mut self, into: impl Fn(u8) -> u8) {
        *self = into(*self);
    }
}

impl Letter for Letters {
    fn of(byte: u8) -> Self {
        [byte; _]
    }

    fn turn(&mut self, into: impl Fn(u8) -> u8) {
        self.iter_mut().for_each(|byte| *byte = into(*byte));
    }
}

/// hashcat's limit must not hide the passwords that are made from long words.
fn longest_from(length: usize) -> usize {
    if length <= HASHCAT_LONGEST / 2 { HASHCAT_LONGEST } else { 4 * MAX_PASSWORD }
}

/// Changes several words together. Returns false if a step would have to look at each.
pub fn blind_rule(steps: &[Step], words: &mut Vec<Letters>) -> bool {
    let longest = longest_from(words.len());
    steps.iter().all(|&Step { function, numbers: [n, m, _], bytes, has_class }| {
        change(function, [n.into(), m.into()], bytes, words, longest);
        BLIND.contains(&function) && !has_class
    })
}

#[inline]
pub fn rule(steps: &[Step], word: &mut Vec<u8>) -> bool {
    let longest = longest_from(word.len());
    let mut memory = Vec::new();
    let mut found = usize::from(FOUND_PLACE);
    for step @ &Step { function, numbers, bytes, .. } in steps {
        // Most steps of most rules.
        if function == b'$' && word.len() < longest {
            word.push(bytes[0]);
            continue;
        }
        let numbers = numbers.map(|n| if n == FOUND_PLACE { found } else { n.into() });
        let ([n, m, place], [x, _]) = (numbers, bytes);
        let is_kept = match function {
            _ if step.is_new() => super::newer::step(step, n, &mut found, word, longest),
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
                match function {
                    b'E' => title(word, b' '),
                    b'e' => title(word, x),
                    b'3' => toggle_after(x, n, word),
                    b'@' => word.retain(|&byte| byte != x),
                    _ => change(function, [n, m], bytes, word, longest),
                }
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

fn toggled(byte: u8) -> u8 {
    byte ^ u8::from(byte.is_ascii_alphabetic()) << 5
}

fn toggle_after(separator: u8, skipped: usize, word: &mut [u8]) {
    let after = places_of(separator, word).nth(skipped).map_or(word.len(), |at| at + 1);
    word.get_mut(after).into_iter().for_each(|byte| byte.turn(toggled));
}

fn title(word: &mut [u8], separator: u8) {
    let mut starts_word = true;
    for byte in word {
        let lower = byte.to_ascii_lowercase();
        *byte = if starts_word { lower.to_ascii_uppercase() } else { lower };
        starts_word = lower == separator;
    }
}

fn turn_each(word: &mut [impl Letter], into: impl Fn(u8) -> u8) {
    word.iter_mut().for_each(|letter| letter.turn(&into));
}

#[inline]
fn change<L: Letter>(
    function: u8,
    [n, m]: [usize; 2],
    [x, y]: [u8; 2],
    word: &mut Vec<L>,
    longest: usize,
) {
    let length = word.len();
    let fits = |more: usize| length + more <= longest;
    let (lower, upper) =
        (|byte: u8| byte.to_ascii_lowercase(), |byte: u8| byte.to_ascii_uppercase());
    match function {
        b'$' if fits(1) => word.push(L::of(x)),
        b'^' if fits(1) => word.insert(0, L::of(x)),
        b'i' if fits(1) && n <= length => word.insert(n, L::of(x)),
        _ if length == 0 => {}

        b'l' => turn_each(word, lower),
        b'u' => turn_each(word, upper),
        b'c' => {
            turn_each(word, lower);
            word[0].turn(upper);
        }
        b'C' => {
            turn_each(word, upper);
            word[0].turn(lower);
        }
        b't' => turn_each(word, toggled),

        b'r' => word.reverse(),
        b'{' => word.rotate_left(1),
        b'}' => word.rotate_right(1),
        b'k' if length > 1 => word.swap(0, 1),
        b'K' if length > 1 => word.swap(length - 2, length - 1),
        b's' => turn_each(word, |byte| if byte == x { y } else { byte }),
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
        b'T' => word[n].turn(toggled),
        b'D' => _ = word.remove(n),
        b'\'' => word.truncate(n),
        b'x' if n + m <= length => {
            word.copy_within(n..n + m, 0);
            word.truncate(m);
        }
        b'O' if n + m <= length => _ = word.drain(n..n + m),
        b'o' => word[n] = L::of(x),
        b'*' if m < length => word.swap(n, m),
        b'L' => word[n].turn(|byte| byte << 1),
        b'R' => word[n].turn(|byte| byte >> 1),
        b'+' => word[n].turn(|byte| byte.wrapping_add(1)),
        b'-' => word[n].turn(|byte| byte.wrapping_sub(1)),
        b'.' if n + 1 < length => word[n] = word[n + 1],
        b',' if n > 0 => word[n] = word[n - 1],
        _ => {}
    }
}
