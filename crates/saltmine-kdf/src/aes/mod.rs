//! AES on a GPU, as in FIPS 197. A core has instructions for it, which the reference uses.

use saltmine_devices::gpu::{Info, Source, Tuning};
use saltmine_search::gpu::with_tables;

/// The product in the standard's field.
fn times(a: u8, b: u8) -> u8 {
    let doubles = std::iter::successors(Some(a), |last| Some(last << 1 ^ ((last >> 7) * 0x1b)));
    (0..8).zip(doubles).fold(0, |sum, (bit, double)| sum ^ (double * (b >> bit & 1)))
}

fn substituted(byte: u8) -> u8 {
    let inverse = (0..=255).find(|&other| times(byte, other) == 1).unwrap_or(0);
    (0..5).fold(0x63, |sum, bits| sum ^ inverse.rotate_left(bits))
}

/// Appends `aes.h` with the table that encrypts, and if it also `decrypts` with the one for that.
pub fn with_aes(source: Source, device: &Info, tuning: &Tuning, decrypts: bool) -> Source {
    let column =
        |byte: u8, factors: [u8; 4]| u32::from_le_bytes(factors.map(|factor| times(byte, factor)));
    let mut words = [0; 512];
    for byte in 0..=255 {
        let image = substituted(byte);
        words[usize::from(byte)] = column(image, [2, 1, 1, 3]);
        words[256 + usize::from(image)] = column(byte, [14, 9, 13, 11]);
    }
    with_tables(source, device, tuning, &words[..if decrypts { 512 } else { 256 }])
        .code(include_str!("aes.h"))
}

/// Appends `bytes` as `aes.h` takes them, and zeros up to so many words.
pub fn push_words(words: &mut Vec<u32>, bytes: &[u8], count: usize) {
    let word = |i: usize| saltmine_core::key_of(bytes.get(4 * i..).unwrap_or_default()) as u32;
    words.extend((0..count).map(word));
}

/// Their inverse.
pub fn bytes_of(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes())
}
