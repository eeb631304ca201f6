//! Lyra2's sponge.

use crate::kdf::finalist::Parameters;
use crate::kdf::finalist::blake2;
use std::num::Wrapping;

pub const CELL_WORDS: usize = 12;
const FULL_ROUNDS: usize = 12;

/// Its 16 words, whose round is BlaMka's if it `MULTIPLIES`.
pub struct Sponge<const MULTIPLIES: bool>(pub [Wrapping<u64>; 16]);

impl<const MULTIPLIES: bool> Sponge<MULTIPLIES> {
    /// A sponge that has absorbed the input.
    pub fn new(parameters: Parameters, password: &[u8], salt: &[u8]) -> Self {
        let lengths = [parameters.digest_bytes, password.len(), salt.len()].map(|n| n as u32);
        let numbers = [lengths, parameters.numbers].map(|three| three.map(u32::to_le_bytes));
        let mut input = [password, salt, numbers.as_flattened().as_flattened(), &[0x80]].concat();
        input.resize(input.len().next_multiple_of(64), 0);
        *input.last_mut().expect("a block") ^= 1;

        let mut sponge = Self([Wrapping(0); 16]);
        sponge.0[8..].iter_mut().zip(blake2::IV).for_each(|(word, iv)| word.0 = *iv);
        for block in input.as_chunks().0.chunks(8) {
            sponge.take_in(block.iter().map(|&bytes| Wrapping(u64::from_le_bytes(bytes))));
            sponge.permute(FULL_ROUNDS);
        }
        sponge
    }

    /// XORs `words` into its start.
    pub fn take_in(&mut self, words: impl IntoIterator<Item = Wrapping<u64>>) {
        self.0.iter_mut().zip(words).for_each(|(own, word)| *own ^= word);
    }

    /// Does so many `rounds`.
    pub fn permute(&mut self, rounds: usize) {
        (0..rounds).for_each(|_| blake2::round::<_, MULTIPLIES>(&mut self.0, &[Wrapping(0); 16]));
    }

    /// The output, once the last cell has been taken in.
    pub fn squeeze(mut self, bytes: usize) -> Vec<u8> {
        let block = || {
            self.permute(FULL_ROUNDS);
            self.0.into_iter().take(CELL_WORDS).flat_map(|word| word.0.to_le_bytes())
        };
        std::iter::repeat_with(block).flatten().take(bytes).collect()
    }
}
