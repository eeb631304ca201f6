//! Messages of one block each, gathered for the lanes of a vector.
//!
//! They stay bytes until all are there. Reading a word just after writing its bytes stalls a core,
//! which took a third of the time of NT with rules.

use super::Form;
use crate::primitives::{BlockHash, plain};
use saltmine_lanes::Scalar;
use std::marker::PhantomData;

/// The widest vector: four of AVX-512's.
pub const MOST_LANES: usize = 64;

/// One word of each lane.
pub type Row<H> = [<H as BlockHash>::Scalar; MOST_LANES];

#[repr(align(64))]
pub struct Messages<H> {
    /// With their padding. A wide one has a byte for each unit.
    texts: [[u8; 128]; MOST_LANES],
    lengths: [usize; MOST_LANES],
    is_wide: bool,
    hash: PhantomData<H>,
}

impl<H: BlockHash> Messages<H> {
    pub fn new(form: Form) -> Self {
        let is_wide = matches!(form, Form::Wide);
        Self { texts: [[0; 128]; MOST_LANES], lengths: [0; MOST_LANES], is_wide, hash: PhantomData }
    }

    /// Returns false if the message takes several blocks, or has characters to decode.
    #[inline]
    pub fn set(&mut self, lane: usize, word: &[u8], salt: &[u8]) -> bool {
        let (text, end) = (&mut self.texts[lane], word.len() + salt.len());
        let length = end << usize::from(self.is_wide);
        if length > plain::room::<H>() || self.is_wide && !word.is_ascii() {
            return false;
        }
        text[..H::BLOCK_BYTES].fill(0);
        text[..word.len()].copy_from_slice(word);
        if !salt.is_empty() {
            text[word.len()..end].copy_from_slice(salt);
        }
        (text[end], self.lengths[lane]) = (0x80, length);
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
            } else if self.is_wide {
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
