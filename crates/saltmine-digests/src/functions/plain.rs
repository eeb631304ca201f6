//! A [`BlockHash`] on single messages, for the work around the hot loops.

use super::{BlockHash, Text, compress_blocks, hash};
use saltmine_lanes::{Scalar, Vector, Word};
use std::num::Wrapping;

/// A word of one lane.
pub(crate) type One<H> = <<H as BlockHash>::Scalar as Scalar>::Either<Wrapping<u32>, Wrapping<u64>>;

/// The digest of `parts`, joined.
pub fn digest<H: BlockHash>(parts: &[&[u8]]) -> Vec<u8> {
    let digest = hash::<H, One<H>>(&[&Text::constant(&parts.concat())]);
    (0..H::DIGEST_BYTES).map(|i| digest.byte(0, i)).collect()
}

/// `bytes` as words in the hash's byte order. There must be whole words.
#[inline]
pub fn words<H: BlockHash>(bytes: &[u8]) -> impl Iterator<Item = H::Scalar> {
    bytes.chunks_exact(H::Scalar::BYTES).map(word::<H>)
}

/// One of them.
#[inline]
pub fn word<H: BlockHash>(bytes: &[u8]) -> H::Scalar {
    let mut wide = [0; 8];
    wide[..H::Scalar::BYTES].copy_from_slice(bytes);
    Scalar::truncate(ordered::<H>(u64::from_le_bytes(wide)))
}

/// Takes a word between the hash's byte order and little-endian.
#[inline]
fn ordered<H: BlockHash>(word: u64) -> u64 {
    if H::BIG_ENDIAN { word.swap_bytes() >> (64 - H::Scalar::BITS) } else { word }
}

/// The [key](saltmine_core::key_of) of a digest that begins with these words.
#[inline]
pub fn key<H: BlockHash>(first: H::Scalar, second: H::Scalar) -> u64 {
    ordered::<H>(first.into()) | ordered::<H>(second.into()).unbounded_shl(H::Scalar::BITS as u32)
}

/// The longest message that takes one block.
pub const fn room<H: BlockHash>() -> usize {
    H::BLOCK_BYTES - 2 * H::Scalar::BYTES - 1
}

/// Where a block has the length of a short message.
pub const fn length_word<H: BlockHash>() -> usize {
    if H::BIG_ENDIAN { 15 } else { 14 }
}

/// The block of a message that fits one.
pub fn padded<H: BlockHash>(message: &[u8]) -> [H::Scalar; 16] {
    let (mut bytes, mut block) = ([0; 128], [H::Scalar::default(); 16]);
    bytes[..message.len()].copy_from_slice(message);
    bytes[message.len()] = 0x80;
    block.iter_mut().zip(words::<H>(&bytes)).for_each(|(word, value)| *word = value);
    block[length_word::<H>()] = Scalar::truncate(8 * message.len() as u64);
    block
}

/// Appends the padding of a message that has so many bytes `before` what `rest` holds.
#[inline]
pub fn pad<H: BlockHash>(rest: &mut Vec<u8>, before: usize) {
    let bits = 8 * (before + rest.len()) as u64;
    rest.push(0x80);
    rest.resize((rest.len() + 2 * H::Scalar::BYTES).next_multiple_of(H::BLOCK_BYTES) - 8, 0);
    rest.extend(if H::BIG_ENDIAN { bits.to_be_bytes() } else { bits.to_le_bytes() });
}

/// A state of up to 8 words.
pub type State<H> = [<H as BlockHash>::Scalar; 8];

/// The first state, for a digest of so many `bytes`: SHA-224 and SHA-384 have their own.
pub fn first_state<H: BlockHash>(bytes: usize) -> State<H> {
    std::array::from_fn(|i| match bytes < H::DIGEST_BYTES {
        true => Scalar::truncate(super::SHORTER_IV[i]),
        false => H::IV[i % H::IV.len()],
    })
}

/// `state` after the whole blocks of `bytes`.
pub fn absorbed<H: BlockHash>(state: State<H>, bytes: &[u8]) -> State<H> {
    let mut state = state.map(One::<H>::splat);
    for block in bytes.chunks_exact(H::BLOCK_BYTES) {
        let mut words = words::<H>(block).map(One::<H>::splat);
        compress_blocks::<H, One<H>>(
            &mut state,
            &[(); 16].map(|()| words.next().expect("a whole block")),
        );
    }
    state.map(|word| word.lane(0))
}

/// Appends `words` to `bytes`, in the hash's byte order.
#[inline]
pub fn write<H: BlockHash>(words: &[H::Scalar], bytes: &mut Vec<u8>) {
    for &word in words {
        bytes.extend_from_slice(&ordered::<H>(word.into()).to_le_bytes()[..H::Scalar::BYTES]);
    }
}
