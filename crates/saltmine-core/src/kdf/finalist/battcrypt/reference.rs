//! One upgrade of battcrypt, plainly.

use super::{Block, KEY_BYTES, blocks, first_block};
use crate::kdf::finalist::upgrades::loops;
use blowfish::Blowfish;
use blowfish::cipher::{BlockCipherEncrypt, KeyInit};
use std::array::from_fn;

fn xor<const N: usize>(a: [u8; N], b: [u8; N]) -> [u8; N] {
    from_fn(|i| a[i] ^ b[i])
}

/// The working block, when all passes are done.
pub fn last_block(t: u32, m: u32, key: &[u8; 64]) -> Block {
    let cipher: Blowfish = Blowfish::new_from_slice(&key[..KEY_BYTES]).expect("its longest key");
    let mut chain = [0; 8];
    let mut encrypt = |mut block: Block| {
        for piece in block.as_chunks_mut().0 {
            chain = xor(chain, *piece);
            cipher.encrypt_block((&mut chain).into());
            *piece = chain;
        }
        block
    };

    let (mut working, mut memory) = (first_block(key), Vec::with_capacity(blocks(m)));
    for _ in 0..blocks(m) {
        working = encrypt(working);
        memory.push(working);
    }
    working = encrypt(working);
    for _ in 0..loops(t + 1) {
        for i in 0..blocks(m) {
            let other =
                u64::from_be_bytes(*working.last_chunk().expect("8 bytes")) as usize % blocks(m);
            memory[i] = encrypt(xor(working, xor(memory[i], memory[other])));
            working = xor(working, memory[i]);
        }
    }
    working
}
