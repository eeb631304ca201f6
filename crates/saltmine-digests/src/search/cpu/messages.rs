//! Messages of one block each, gathered for the lanes of a vector.

use crate::functions::{BlockHash, plain};
use saltmine_core::Letters;
use saltmine_core::kdf::digest::Form;
use saltmine_lanes::Scalar;
use std::marker::PhantomData;

/// The widest vector: four of AVX-512's.
pub const MOST_LANES: usize = 64;

/// One word of each lane.
pub type Row<H> = [<H as BlockHash>::Scalar; MOST_LANES];

/// They stay bytes until all are there, since reading a word just after writing its bytes stalls a core.
#[repr(align(64))]
pub struct Messages<H> {
    /// With their padding. A wide one has a byte for each unit.
    texts: [[u8; 128]; MOST_LANES],
    lengths: [usize; MOST_LANES],
    form: Form,
    hash: PhantomData<H>,
}

impl<H: BlockHash> Messages<H> {
    pub fn new(form: Form) -> Self {
        Self { texts: [[0; 128]; MOST_LANES], lengths: [0; MOST_LANES], form, hash: PhantomData }
    }

    /// Returns false if the message takes several blocks, or has characters to decode.
    #[inline]
    pub fn set(&mut self, lane: usize, word: &[u8], salt: &[u8]) -> bool {
        let (text, end) = (&mut self.texts[lane], word.len() + salt.len());
        if !fit::<H>(self.form, word.len(), salt.len(), word) {
            return false;
        }
        text[..H::BLOCK_BYTES].fill(0);
        text[..word.len()].copy_from_slice(word);
        if !salt.is_empty() {
            text[word.len()..end].copy_from_slice(salt);
        }
        (text[end], self.lengths[lane]) = (0x80, end << usize::from(self.form == Form::Wide));
        true
    }

    /// Puts the first `count` into `rows`.
    pub fn transpose(&self, count: usize, rows: &mut [Row<H>; 16]) {
        let (texts, lengths) = (&self.texts[..count], &self.lengths[..count]);
        let used = lengths.iter().max().map_or(0, |longest| longest / H::Scalar::BYTES + 1);
        for (i, row) in rows.iter_mut().enumerate() {
            let lanes = row.iter_mut().zip(texts);
            if i >= used {
                row[..count].fill(H::Scalar::default());
            } else if self.form == Form::Wide {
                let units =
                    |text: &[u8; 128]| u64::from(text[2 * i]) | u64::from(text[2 * i + 1]) << 16;
                lanes.for_each(|(word, text)| *word = Scalar::truncate(units(text)));
            } else {
                let at = i * H::Scalar::BYTES..(i + 1) * H::Scalar::BYTES;
                lanes.for_each(|(word, text)| *word = plain::word::<H>(&text[at.clone()]));
            }
        }
        for (word, &length) in rows[plain::length_word::<H>()].iter_mut().zip(lengths) {
            *word = Scalar::truncate(8 * length as u64);
        }
    }
}

/// Whether words of one `length` take one block each, and their `bytes` need no decoding.
#[inline]
pub fn fit<H: BlockHash>(form: Form, length: usize, salt_length: usize, bytes: &[u8]) -> bool {
    let is_wide = form == Form::Wide;
    (length << usize::from(is_wide)) + salt_length <= plain::room::<H>()
        && (!is_wide || bytes.is_ascii())
}

/// Puts the messages of `letters` that [`fit`] into `rows`.
pub fn of_letters<H: BlockHash>(
    form: Form,
    letters: &[Letters],
    salt: &[u8],
    rows: &mut [Row<H>; 16],
) {
    let (unit, mut blank) = (if form == Form::Wide { 2 } else { 1 }, [0; 128]);
    let length = unit * letters.len();
    blank[length..][..salt.len()].copy_from_slice(salt);
    for (row, word) in rows.iter_mut().zip(plain::padded::<H>(&blank[..length + salt.len()])) {
        row.fill(word);
    }
    for (at, bytes) in (0..).step_by(unit).zip(letters) {
        let (row, offset) = (&mut rows[at / H::Scalar::BYTES], at % H::Scalar::BYTES);
        let shift = 8 * if H::BIG_ENDIAN { H::Scalar::BYTES - 1 - offset } else { offset };
        for (word, &byte) in row.iter_mut().zip(bytes) {
            *word = Scalar::truncate((*word).into() | u64::from(byte) << shift);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::functions::{Md4, Sha512};

    fn assert_padded<H: BlockHash>(form: Form, salt: &[u8], message: fn(Vec<u8>) -> Vec<u8>) {
        let letter = |place: usize| std::array::from_fn(|lane| (place + lane) as u8 % 128);
        let all = Vec::from_iter((0..128).map(letter));
        let mut rows = [[H::Scalar::truncate(!0); MOST_LANES]; 16];
        for letters in (0..128).map(|length| &all[..length]) {
            let whole = |lane: usize| {
                [&message(letters.iter().map(|place| place[lane]).collect()), salt].concat()
            };
            let fits = fit::<H>(form, letters.len(), salt.len(), letters.as_flattened());
            assert_eq!(fits, whole(0).len() <= plain::room::<H>());
            if fits {
                of_letters::<H>(form, letters, salt, &mut rows);
                assert!(
                    (0..MOST_LANES)
                        .all(|lane| rows.map(|row| row[lane]) == plain::padded::<H>(&whole(lane)))
                );
            }
        }
    }

    #[test]
    fn letters_give_each_lane_its_own_padded_message() {
        assert_padded::<Md4>(Form::Wide, b"", |word| {
            word.iter().flat_map(|&byte| [byte, 0]).collect()
        });
        assert_padded::<Sha512>(Form::Salted, b"\xffsalt", |word| word);
    }
}
