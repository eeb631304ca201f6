//! Messages for a [`BlockHash`], one in each lane. `text.h` is its twin for kernels whose lanes
//! differ in length.

use super::BlockHash;
use saltmine_lanes::{Scalar, Vector, Word};
use std::marker::PhantomData;

/// Byte strings of one length, packed into words in the hash's byte order and zero past the end.
#[derive(Clone)]
pub struct Text<H, W> {
    /// The words.
    pub words: Vec<W>,
    /// The bytes of each string.
    pub length: usize,
    hash: PhantomData<H>,
}

/// Moves the bytes of `word` toward the end of the text.
#[inline(always)]
fn later<H: BlockHash, W: Word>(word: W, bytes: usize) -> W {
    if H::BIG_ENDIAN { word >> (8 * bytes) } else { word << (8 * bytes) }
}

#[inline(always)]
fn earlier<H: BlockHash, W: Word>(word: W, bytes: usize) -> W {
    if H::BIG_ENDIAN { word << (8 * bytes) } else { word >> (8 * bytes) }
}

/// Where byte `index` of a text lies in its word.
#[inline(always)]
fn shift_of<H: BlockHash>(index: usize) -> usize {
    let place = index % H::Scalar::BYTES;
    8 * if H::BIG_ENDIAN { H::Scalar::BYTES - 1 - place } else { place }
}

/// Writes `source` into `words` from byte `at` on. `edges` are the bytes to keep in the first
/// and last word, if `at` is not on a word's boundary.
#[inline(always)]
pub fn place<H: BlockHash, W: Word>(words: &mut [W], at: usize, source: &[W], edges: &[W; 2]) {
    let (words, offset) = (&mut words[at / H::Scalar::BYTES..], at % H::Scalar::BYTES);
    if offset == 0 {
        return words.iter_mut().zip(source).for_each(|(word, source)| *word = *source);
    }
    let mut carry = edges[0];
    for i in 0..source.len() {
        words[i] = carry | later::<H, W>(source[i], offset);
        carry = earlier::<H, W>(source[i], H::Scalar::BYTES - offset);
    }
    words[source.len()] = carry | edges[1];
}

impl<H: BlockHash, W: Word<Scalar = H::Scalar>> Text<H, W> {
    const WORD: usize = H::Scalar::BYTES;
    const BLOCK: usize = 16 * Self::WORD;

    /// The strings that `words` hold.
    pub fn new(words: Vec<W>, length: usize) -> Self {
        Self { words, length, hash: PhantomData }
    }

    /// Strings of `length` zeros.
    #[inline(always)]
    pub fn zeros(length: usize) -> Self {
        Self::new(vec![W::zero(); length.div_ceil(Self::WORD)], length)
    }

    /// The same bytes in every lane.
    #[inline(always)]
    pub fn constant(bytes: &[u8]) -> Self {
        let mut text = Self::new(Vec::new(), bytes.len());
        for word in bytes.chunks(Self::WORD) {
            let shifted = |(i, &byte): (usize, &u8)| u64::from(byte) << shift_of::<H>(i);
            text.words.push(W::splat(Scalar::truncate(word.iter().enumerate().map(shifted).sum())));
        }
        text
    }

    /// Appends `more` in each lane.
    #[inline(always)]
    pub fn push(&mut self, more: &Self) {
        let first = self.length / Self::WORD;
        self.words.resize(first + more.words.len() + 1, W::zero());
        let edges = [self.words[first], W::zero()];
        place::<H, W>(&mut self.words, self.length, &more.words, &edges);
        self.length += more.length;
        self.words.truncate(self.length.div_ceil(Self::WORD));
    }

    /// The text repeated and cut to `length`. It must be whole words, or long enough.
    #[inline(always)]
    pub fn cycled(&self, length: usize) -> Self {
        let count = length.div_ceil(Self::WORD);
        let mut words: Vec<W> = self.words.iter().copied().cycle().take(count).collect();
        if let Some(last) = words.last_mut() {
            *last = *last & earlier::<H, W>(!W::zero(), count * Self::WORD - length);
        }
        Self::new(words, length)
    }

    /// The last blocks of a message that has `before` bytes before this text.
    #[inline(always)]
    pub fn padded(mut self, before: usize) -> Vec<W> {
        let bits = 8 * (before + self.length) as u64;
        self.push(&Self::constant(&[0x80]));
        let end = (self.words.len() + 2).next_multiple_of(16);
        self.words.resize(end, W::zero());
        self.words[end - if H::BIG_ENDIAN { 1 } else { 2 }] = W::splat(Scalar::truncate(bits));
        self.words
    }
}

impl<H: BlockHash, V: Vector<Scalar = H::Scalar>> Text<H, V> {
    /// Fills a lane that is still zero.
    pub fn set_lane(&mut self, lane: usize, bytes: impl Iterator<Item = u8>) {
        for (i, byte) in bytes.enumerate() {
            let word = &mut self.words[i / Self::WORD];
            let value = word.lane(lane).into() | u64::from(byte) << shift_of::<H>(i);
            word.set_lane(lane, Scalar::truncate(value));
        }
    }

    /// One byte of one lane.
    pub fn byte(&self, lane: usize, index: usize) -> u8 {
        (self.words[index / Self::WORD].lane(lane).into() >> shift_of::<H>(index)) as u8
    }
}

/// The one place where a compression function is compiled for each vector type.
#[inline(always)]
pub fn compress_blocks<H: BlockHash, V: Vector<Scalar = H::Scalar>>(state: &mut [V], words: &[V]) {
    for block in words.as_chunks().0 {
        V::outlined(
            #[inline(always)]
            || H::compress(&mut state[..H::IV.len()], block),
        );
    }
}

/// The digest of `parts`, joined.
pub fn hash<H: BlockHash, V: Vector<Scalar = H::Scalar>>(parts: &[&Text<H, V>]) -> Text<H, V> {
    V::outlined(
        #[inline(always)]
        || {
            let mut state = Text::zeros(H::DIGEST_BYTES);
            for i in 0..H::IV.len() {
                state.words[i] = V::splat(H::IV[i]);
            }
            let (mut pending, mut absorbed) = (Text::<H, V>::new(Vec::with_capacity(48), 0), 0);
            for part in parts {
                pending.push(part);
                let blocks = pending.length / Text::<H, V>::BLOCK;
                compress_blocks::<H, V>(&mut state.words, &pending.words[..16 * blocks]);
                pending.words.drain(..16 * blocks);
                pending.length %= Text::<H, V>::BLOCK;
                absorbed += blocks * Text::<H, V>::BLOCK;
            }
            compress_blocks::<H, V>(&mut state.words, &pending.padded(absorbed));
            state
        },
    )
}
