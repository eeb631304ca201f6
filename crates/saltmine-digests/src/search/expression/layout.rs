//! How each function takes its bytes, in words of 32 bits.

use crate::functions::{BlockHash, Md5, SHORTER_IV, Sha1, Sha256, Sha512};
use saltmine_core::kdf::digest::Function;

/// A compression function or a permutation, which several functions may share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Md4,
    Md5,
    Sha1,
    Sha256,
    Sha512,
    Ripemd160,
    Keccak,
}

/// A wide word is two, in the order of its bytes.
pub struct Layout {
    pub primitive: Primitive,
    pub first_state: Vec<u32>,
    pub is_big_endian: bool,
    /// The bytes that padding has for the message's length.
    pub length_bytes: usize,
}

impl Layout {
    pub fn of(function: Function) -> Self {
        let halves = |wide: &[u64]| {
            Vec::from_iter(wide.iter().flat_map(|&word| [(word >> 32) as u32, word as u32]))
        };
        let (primitive, first_state, is_big_endian, length_bytes) = match function {
            Function::Md4 => (Primitive::Md4, Md5::IV.into(), false, 8),
            Function::Md5 => (Primitive::Md5, Md5::IV.into(), false, 8),
            Function::Ripemd160 => (Primitive::Ripemd160, Sha1::IV.into(), false, 8),
            Function::Sha1 => (Primitive::Sha1, Sha1::IV.into(), true, 8),
            Function::Sha224 => {
                (Primitive::Sha256, SHORTER_IV.map(|word| word as u32).into(), true, 8)
            }
            Function::Sha256 => (Primitive::Sha256, Sha256::IV.into(), true, 8),
            Function::Sha384 => (Primitive::Sha512, halves(&SHORTER_IV), true, 16),
            Function::Sha512 => (Primitive::Sha512, halves(Sha512::IV), true, 16),
            Function::Sha3_224 | Function::Sha3_256 | Function::Sha3_384 | Function::Sha3_512 => {
                (Primitive::Keccak, vec![0; 50], false, 0)
            }
        };
        Self { primitive, first_state, is_big_endian, length_bytes }
    }

    /// The byte that follows a message.
    pub fn marker(&self) -> u8 {
        if self.primitive == Primitive::Keccak { 6 } else { 0x80 }
    }
}

/// What follows a message of `length` bytes. `function.h` does the same.
pub fn padding(function: Function, length: usize) -> Vec<u8> {
    let (layout, bits) = (Layout::of(function), 8 * length as u64);
    let count =
        (length + 1 + layout.length_bytes).next_multiple_of(function.block_bytes()) - length;
    let mut padding = vec![0; count];
    padding[0] = layout.marker();
    match (layout.length_bytes, layout.is_big_endian) {
        (0, _) => padding[count - 1] |= 0x80,
        (_, true) => padding[count - 8..].copy_from_slice(&bits.to_be_bytes()),
        (_, false) => padding[count - 8..].copy_from_slice(&bits.to_le_bytes()),
    }
    padding
}
