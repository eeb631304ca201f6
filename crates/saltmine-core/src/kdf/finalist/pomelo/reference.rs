//! POMELO, plainly.

use super::{Element, FIRST_RANDOM, REACH, elements, input, next_random, output};
use crate::kdf::finalist::Parameters;
use std::array::from_fn;

/// Its indices count round.
struct Memory(Vec<Element>);

impl Memory {
    fn at(&mut self, index: usize) -> &mut Element {
        let mask = self.0.len() - 1;
        &mut self.0[index & mask]
    }

    /// The specification's F. Fresh memory is zero, which makes it F0.
    fn feed_back(&mut self, i: usize) {
        let [own, a, b, c, d] = [0, 2, 3, 7, 13].map(|back| *self.at(i.wrapping_sub(back)));
        let sum: Element =
            from_fn(|k| own[k].wrapping_add((a[k] ^ b[k]).wrapping_add(c[k]) ^ d[k]));
        *self.at(i) = from_fn(|k| sum[(k + 3) % 4].rotate_left(17));
    }

    fn add(&mut self, to: usize, from: usize, shift: u32) {
        let (addend, sum) = (*self.at(from), self.at(to));
        *sum = from_fn(|k| sum[k].wrapping_add(addend[k] << shift));
    }
}

pub fn hash(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8> {
    let Parameters { numbers: [t, m, _], digest_bytes } = parameters;
    let mut memory = Memory(vec![[0; 4]; elements(m)]);
    memory.0[..REACH].copy_from_slice(&input(digest_bytes, password, salt));
    (REACH..elements(m)).for_each(|i| memory.feed_back(i));

    let (steps, mut random, mut global) = (elements(m) << t, FIRST_RANDOM, 0);
    for i in 0..steps {
        memory.feed_back(i);
        global = 1 + if i % 32 == 0 { random as usize >> 16 } else { global };
        let local = (i + random as usize % 8192).wrapping_sub(4096);
        memory.add(i, local, 1);
        memory.add(local, i, 2);
        memory.add(i, global, 1);
        memory.add(global, i, 3);
        // The specification's G, and then its H.
        random = if i < steps / 2 { next_random(random) } else { memory.at(i - 7)[0] };
    }

    (0..elements(m)).for_each(|i| memory.feed_back(i));
    output(digest_bytes, &memory.0)
}
