//! A [`BlockHash`] on single messages, for the work around the hot loops.

use super::{BlockHash, Text, hash};
use saltmine_lanes::Scalar;
use std::num::Wrapping;

type One<H> = <<H as BlockHash>::Scalar as Scalar>::Either<Wrapping<u32>, Wrapping<u64>>;

/// The digest of `parts`, joined.
pub fn digest<H: BlockHash>(parts: &[&[u8]]) -> Vec<u8> {
    let digest = hash::<H, One<H>>(&[&Text::constant(&parts.concat())]);
    (0..H::DIGEST_BYTES).map(|i| digest.byte(0, i)).collect()
}

/// `bytes` as words in the hash's byte order. There must be whole words.
#[inline]
pub fn words<H: BlockHash>(bytes: &[u8]) -> impl Iterator<Item = H::Scalar> {
    bytes.chunks_exact(H::Scalar::BYTES).map(|bytes| {
        let mut wide = [0; 8];
        wide[..H::Scalar::BYTES].copy_from_slice(bytes);
        Scalar::truncate(ordered::<H>(u64::from_le_bytes(wide)))
    })
}

/// Takes a word between the hash's byte order and little-endian.
#[inline]
fn ordered<H: BlockHash>(word: u64) -> u64 {
    if H::BIG_ENDIAN { word.swap_bytes() >> (64 - H::Scalar::BITS) } else { word }
}

/// The [key](crate::search::key_of) of a digest that begins with these words.
#[inline]
pub fn key<H: BlockHash>(first: H::Scalar, second: H::Scalar) -> u64 {
    ordered::<H>(first.into()) | ordered::<H>(second.into()).unbounded_shl(H::Scalar::BITS as u32)
}

/// The longest message that takes one block.
pub const fn room<H: BlockHash>() -> usize {
    H::BLOCK_BYTES - 2 * H::Scalar::BYTES - 1
}

/// The block of a message that fits one.
pub fn padded<H: BlockHash>(message: &[u8]) -> [H::Scalar; 16] {
    pad::<H>(std::array::from_fn(|i| message.get(i).copied().unwrap_or(0)), message.len())
}

/// The same, for a message that is the start of `bytes`, and is followed by zeros.
#[inline]
pub fn pad<H: BlockHash>(mut bytes: [u8; 128], length: usize) -> [H::Scalar; 16] {
    let mut block = [H::Scalar::default(); 16];
    bytes[length] = 0x80;
    block.iter_mut().zip(words::<H>(&bytes)).for_each(|(word, value)| *word = value);
    block[if H::BIG_ENDIAN { 15 } else { 14 }] = Scalar::truncate(8 * length as u64);
    block
}
