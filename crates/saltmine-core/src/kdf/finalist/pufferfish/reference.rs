//! Pufferfish, plainly.

use super::{
    ENCRYPTIONS, box_words, expansions, first_link, first_subkeys, first_text, hmac, key_of, output,
};
use crate::kdf::finalist::Parameters;

struct Cipher {
    subkeys: [u64; 18],
    /// All four, one after another.
    boxes: Vec<u64>,
    index_bits: u32,
}

impl Cipher {
    fn mix(&self, x: u64) -> u64 {
        let [a, b, c, d] = [0, 1, 2, 3].map(|quarter: usize| {
            let index = x << (16 * quarter) >> (64 - self.index_bits);
            self.boxes[(quarter << self.index_bits) + index as usize]
        });
        (a ^ b).wrapping_add(c) ^ d
    }

    fn encrypt(&self, [mut left, mut right]: [u64; 2]) -> [u64; 2] {
        for subkey in &self.subkeys[..16] {
            left ^= subkey;
            (left, right) = (right ^ self.mix(left), left);
        }
        [right ^ self.subkeys[17], left ^ self.subkeys[16]]
    }

    fn expand(&mut self, key: &[u64; 8], data: &[u64; 8]) {
        (0..18).for_each(|i| self.subkeys[i] ^= key[i % 8]);
        let mut block = [0; 2];
        for i in (0..18).step_by(2) {
            block = self.encrypt([block[0] ^ data[i % 8], block[1] ^ data[i % 8 + 1]]);
            self.subkeys[i..i + 2].copy_from_slice(&block);
        }
        for i in (0..self.boxes.len()).step_by(2) {
            block = self.encrypt([block[0] ^ data[i % 8], block[1] ^ data[i % 8 + 1]]);
            self.boxes[i..i + 2].copy_from_slice(&block);
        }
    }
}

pub fn hash(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8> {
    let [t, m, _] = parameters.numbers;
    let (mut boxes, mut link) = (vec![0; 4 * box_words(m)], first_link(password, salt));
    let mut text = link;
    // The authors' code keeps just one word of each HMAC, and leaves the other seven zero.
    for word in boxes.iter_mut().step_by(8) {
        link = hmac(&link, &text);
        text = link;
        text[8..].fill(0);
        *word = bytemuck::pod_read_unaligned(&link[..8]);
    }

    let key = key_of(boxes[boxes.len() - 8], password);
    let mut cipher = Cipher { subkeys: first_subkeys(), boxes, index_bits: m + 5 };
    cipher.expand(&key, &key);
    (1..expansions(t)).for_each(|_| cipher.expand(&key, &[0; 8]));

    let mut text = first_text();
    let next = || {
        (0..ENCRYPTIONS).for_each(|_| text = text.map(|block| cipher.encrypt(block)));
        output(&key, text)
    };
    std::iter::repeat_with(next).flatten().take(parameters.digest_bytes).collect()
}
