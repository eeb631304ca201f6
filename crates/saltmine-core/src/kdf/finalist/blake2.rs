//! BLAKE2b's round (RFC 7693), and BlaMka's, whose sums also add twice a product.

#![allow(
    clippy::identity_op,
    clippy::erasing_op,
    clippy::eq_op,
    reason = "`seq!` writes each index out as a number"
)]

use saltmine_lanes::{Quad, Vector, Word};
use seq_macro::seq;
use std::ops::Range;

/// The first state, which is also SHA-512's.
pub const IV: &[u64] = &[
    0x6a09e667f3bcc908,
    0xbb67ae8584caa73b,
    0x3c6ef372fe94f82b,
    0xa54ff53a5f1d36f1,
    0x510e527fade682d1,
    0x9b05688c2b3e6c1f,
    0x1f83d9abfb41bd6b,
    0x5be0cd19137e2179,
];
/// Those of a digest of 64 bytes, without a key or a tree.
pub const PARAMETERS: u64 = 0x0101_0040;

/// The order in which each round takes the message, a word for each hex digit from the left.
pub const ORDERS: [u64; 10] = [
    0x0123456789abcdef,
    0xea489fd61c02b753,
    0xb8c052fdae367194,
    0x7931dcbe265a40f8,
    0x905724afe1bc683d,
    0x2c6a0b834d75fe19,
    0xc51fed4a0763928b,
    0xdb7ec13950f4862a,
    0x6fe9b308c2d714a5,
    0xa2847615fb9e3cd0,
];

#[inline(always)]
fn sum<V: Vector<Scalar = u64>, const MULTIPLIES: bool>(a: V, b: V) -> V {
    let product = if MULTIPLIES { a.multiply_low(b) } else { V::zero() };
    a + b + (product + product)
}

#[inline(always)]
fn mix<V: Vector<Scalar = u64>, const MULTIPLIES: bool>(
    [mut a, mut b, mut c, mut d]: [V; 4],
    message: [V; 2],
) -> [V; 4] {
    seq!(HALF in 0..2 {
        a = sum::<V, MULTIPLIES>(a + message[HALF], b);
        d = Word::rotate_right(d ^ a, [32, 16][HALF]);
        c = sum::<V, MULTIPLIES>(c, d);
        b = Word::rotate_right(b ^ c, [24, 63][HALF]);
    });
    [a, b, c, d]
}

/// One round, with the message already in that round's order.
#[inline(always)]
pub fn round<V: Vector<Scalar = u64>, const MULTIPLIES: bool>(v: &mut [V; 16], message: &[V; 16]) {
    seq!(I in 0..8 {{
        let [a, b, c, d] = [I % 4, 4 + (I + I / 4) % 4, 8 + (I + I / 4 * 2) % 4, 12 + (I + I / 4 * 3) % 4];
        let words = [message[2 * I], message[2 * I + 1]];
        [v[a], v[b], v[c], v[d]] = mix::<V, MULTIPLIES>([v[a], v[b], v[c], v[d]], words);
    }});
}

/// The same without a message, for one state whose rows are vectors.
#[inline(always)]
pub fn round_of_rows<Q: Quad, const MULTIPLIES: bool>(rows: [Q; 4]) -> [Q; 4] {
    let [a, b, c, d] = mix::<Q, MULTIPLIES>(rows, [Q::zero(); 2]);
    // The second row is ready last, so it is the one that stays.
    let [a, b, c, d] = mix::<Q, MULTIPLIES>([a.turn(3), b, c.turn(1), d.turn(2)], [Q::zero(); 2]);
    [a.turn(1), b, c.turn(3), d.turn(2)]
}

/// BLAKE2b-512 without a key, on blocks that are all marked as the last.
pub struct Chain<V> {
    /// The chaining value.
    pub value: [V; 8],
    bytes: u64,
}

impl<V: Vector<Scalar = u64>> Chain<V> {
    /// The state before any block.
    #[inline(always)]
    pub fn start() -> Self {
        let mut value = seq!(I in 0..8 { [#(V::splat(IV[I]),)*] });
        value[0] = value[0] ^ V::splat(PARAMETERS);
        Self { value, bytes: 0 }
    }

    /// Takes in a block that holds so many `bytes`. BLAKE2b itself has the `rounds` `0..12`.
    #[inline(always)]
    pub fn compress(&mut self, block: &[[V; 8]; 2], bytes: u64, rounds: Range<usize>) {
        self.bytes += bytes;
        let mut v = seq!(I in 0..8 { [#(self.value[I],)* #(V::splat(IV[I]),)*] });
        (v[12], v[14]) = (V::splat(IV[4] ^ self.bytes), V::splat(!IV[6]));
        for number in rounds {
            let (order, words) = (ORDERS[number % 12 % 10] as usize, block.as_flattened());
            round::<V, false>(
                &mut v,
                &seq!(I in 0..16 { [#(words[order >> (60 - 4 * I) & 15],)*] }),
            );
        }
        seq!(I in 0..8 { self.value[I] = V::parity(self.value[I], v[I], v[8 + I]); });
    }
}
