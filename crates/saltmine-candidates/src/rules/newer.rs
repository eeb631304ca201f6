//! The functions that came with hashcat 7.

use super::parse::Step;
use crate::keyboard::shifted;

fn is_in(class: u8, byte: u8) -> bool {
    match class {
        b'l' => byte.is_ascii_lowercase(),
        b'u' => byte.is_ascii_uppercase(),
        b'd' => byte.is_ascii_digit(),
        b'h' => byte.is_ascii_hexdigit() && !byte.is_ascii_uppercase(),
        b'H' => byte.is_ascii_hexdigit() && !byte.is_ascii_lowercase(),
        b's' => byte.is_ascii_punctuation() || byte == b' ',
        _ => byte == b'?',
    }
}

/// Shift the other way on each key.
pub fn shift(word: &mut [u8]) {
    word.iter_mut()
        .filter(|byte| byte.is_ascii())
        .for_each(|byte| *byte = shifted((*byte).into()) as u8);
}

/// Does `step`, whose number is `n`. Returns false if it rejects the word.
#[cold]
pub fn step(step: &Step, n: usize, found: &mut usize, word: &mut Vec<u8>, longest: usize) -> bool {
    let [x, y] = step.bytes;
    let is_member = |byte: &u8| is_in(x, *byte);
    match step.function {
        b'h' if 2 * word.len() <= longest => *word = hex::encode(&word).into(),
        b'H' if 2 * word.len() <= longest => *word = hex::encode_upper(&word).into(),
        b'S' => shift(word),
        b'B' => word.get_mut(n).into_iter().for_each(|byte| *byte = byte.wrapping_add(x)),
        b'v' if n > 0 && word.len() + word.len() / n <= longest => {
            *word = word
                .chunks(n)
                .flat_map(|piece| piece.iter().copied().chain((piece.len() == n).then_some(x)))
                .collect();
        }
        b's' => word.iter_mut().filter(|byte| is_member(byte)).for_each(|byte| *byte = y),
        b'@' => word.retain(|byte| !is_member(byte)),
        b'e' => {
            _ = word.iter_mut().fold(true, |starts_word, byte| {
                let is_separator = is_member(byte);
                *byte =
                    if starts_word { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() };
                is_separator
            })
        }
        b'!' => return !word.iter().any(is_member),
        b'(' => return word.first().is_some_and(is_member),
        b')' => return word.last().is_some_and(is_member),
        b'=' => return word.get(n).is_some_and(is_member),
        b'%' if n == 0 => {}
        b'/' | b'%' => {
            return (0..word.len())
                .filter(|&at| is_member(&word[at]))
                .nth(n.max(1) - 1)
                .map(|at| *found = at)
                .is_some();
        }
        _ => {}
    }
    true
}
