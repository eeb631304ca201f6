//! bcrypt in plain form, over RustCrypto's Blowfish.

use super::key::Key;
use blowfish::Blowfish;

pub fn bcrypt(key: &Key, salt: &[u8], cost: u32) -> Vec<u8> {
    let bytes = |words: &[u32]| -> Vec<u8> { words.iter().flat_map(|w| w.to_be_bytes()).collect() };
    let mut guarded = key.words;
    guarded[0] ^= key.guard;
    let mut state = Blowfish::bc_init_state();
    state.salted_expand_key(salt, &bytes(&guarded));
    let key = bytes(&key.words);
    for _ in 0..1u64 << cost {
        state.bc_expand_key(&key);
        state.bc_expand_key(salt);
    }

    let words = b"OrpheanBeholderScryDoubt".as_chunks().0.iter().map(|&w| u32::from_be_bytes(w));
    let mut text: Vec<u32> = words.collect();
    for block in text.as_chunks_mut().0 {
        *block = (0..64).fold(*block, |block, _| state.bc_encrypt(block));
    }
    bytes(&text)
}
