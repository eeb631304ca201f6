//! The BLAKE2b steps before and after the memory is filled, which the host does for every device.

use super::indexing::Matrix;
use saltmine_core::Pair;
use saltmine_core::kdf::argon2::Argon2;

/// A block's words in the standard's order.
pub type Words = [u64; 128];

fn blake2b(length: usize, parts: &[&[u8]]) -> blake2b_simd::Hash {
    let mut state = blake2b_simd::Params::new().hash_length(length).to_state();
    parts.iter().fold(&mut state, |state, part| state.update(part)).finalize()
}

/// The standard's H′, which gives any length.
fn long_hash(output: &mut [u8], input: &[u8]) {
    let mut link = blake2b(output.len().min(64), &[&(output.len() as u32).to_le_bytes(), input]);
    let mut rest = output;
    while rest.len() > 64 {
        let (half, after) = rest.split_at_mut(32);
        half.copy_from_slice(&link.as_bytes()[..32]);
        link = blake2b(after.len().min(64), &[link.as_bytes()]);
        rest = after;
    }
    rest.copy_from_slice(link.as_bytes());
}

/// The first two blocks of each lane.
pub fn first_blocks(matrix: Matrix, pair: &Pair<'_>) -> impl Iterator<Item = Words> {
    let Argon2 { kind, m, t, p, version, digest_bytes } = *matrix;
    let (password, salt) = (pair.password().collect::<Vec<u8>>(), &pair.setting().salt);
    let numbers =
        [p, digest_bytes, m, t, version, kind as u32, password.len() as u32].map(u32::to_le_bytes);
    // The zeros are the lengths of a secret and of associated data.
    let seed = blake2b(
        64,
        &[numbers.as_flattened(), &password, &(salt.len() as u32).to_le_bytes(), salt, &[0; 8]],
    );
    (0..2 * p).map(move |i| {
        let mut words: Words = [0; 128];
        let input = [seed.as_bytes(), &(i % 2).to_le_bytes(), &(i / 2).to_le_bytes()].concat();
        long_hash(bytemuck::cast_slice_mut(&mut words), &input);
        words.map(u64::from_le)
    })
}

/// The digest, from the last block of each lane.
pub fn digest_from(matrix: Matrix, last_blocks: impl Iterator<Item = Words>) -> Vec<u8> {
    let all =
        last_blocks.fold([0; 128], |all: Words, last| std::array::from_fn(|i| all[i] ^ last[i]));
    let mut digest = vec![0; matrix.digest_bytes as usize];
    long_hash(&mut digest, bytemuck::cast_slice(&all.map(u64::to_le)));
    digest
}
