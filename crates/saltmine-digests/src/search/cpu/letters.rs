//! Turns words of one length into their letters, a row for each place.

use saltmine_core::{Guesses, Letters};
use std::ops::Range;

/// Swaps the rows of a square of bytes with its columns.
#[inline]
fn transposed(mut square: [u64; 8]) -> [u64; 8] {
    for (step, mask) in
        [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)]
    {
        for pair in 0..4 {
            let row = pair / step * 2 * step + pair % step;
            let differing = (square[row] >> (8 * step) ^ square[row + step]) & mask;
            square[row] ^= differing << (8 * step);
            square[row + step] ^= differing;
        }
    }
    square
}

/// Puts eight `words`, end to end and of at least eight bytes each, into the lanes from `lane` on.
#[inline]
fn put_eight(letters: &mut [Letters], lane: usize, words: &[u8]) {
    let length = letters.len();
    for start in (0..length).step_by(8).map(|start| start.min(length - 8)) {
        let piece = |word: usize| *words[word * length + start..].first_chunk().expect("8 bytes");
        let square = transposed(std::array::from_fn(|word| u64::from_le_bytes(piece(word))));
        for (place, bytes) in letters[start..].iter_mut().zip(square) {
            place[lane..lane + 8].copy_from_slice(&bytes.to_le_bytes());
        }
    }
}

/// Fills the first lanes of `letters` with a `group` of `guesses`, which have a byte for each row.
pub fn gather(letters: &mut [Letters], guesses: &Guesses, group: Range<usize>) {
    for run in guesses.runs(group.clone()) {
        let mut rest = run.guesses.clone();
        while rest.len() >= 8 && letters.len() >= 8 && run.block.has_only_heads() {
            let row = run.first_combination + rest.start - run.guesses.start;
            put_eight(letters, rest.start - group.start, run.block.heads.rows(row..row + 8));
            rest.start += 8;
        }
        if rest.is_empty() {
            continue;
        }
        let Ok(()) = guesses.try_for_each(rest, |guess, word| {
            let lane = guess - group.start;
            letters.iter_mut().zip(word).for_each(|(place, &byte)| place[lane] = byte);
            Ok::<(), std::convert::Infallible>(())
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_gets_its_word_at_every_length_and_edge() {
        for length in 1..40 {
            let word =
                |number: usize| Vec::from_iter((0..length).map(|at| (41 * number + at) as u8));
            let mut guesses = Guesses::default();
            for part in [0..3, 3..30, 30..100] {
                let own = Guesses::of_words(&Vec::from_iter(part.map(word)));
                own.into_blocks().into_iter().for_each(|(_, block)| guesses.push(block));
            }
            for group in [0..64, 1..8, 5..69, 36..100] {
                let mut letters = vec![[0; 64]; length];
                gather(&mut letters, &guesses, group.clone());
                for (lane, number) in group.enumerate() {
                    assert_eq!(Vec::from_iter(letters.iter().map(|row| row[lane])), word(number));
                }
            }
        }
    }
}
