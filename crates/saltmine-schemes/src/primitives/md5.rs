//! MD5, as in RFC 1321.

use super::BlockHash;
use saltmine_lanes::Word;
use seq_macro::seq;

/// The integer part of 2^32 × |sin(step + 1)|.
#[rustfmt::skip]
const SINES: [u32; 64] = [
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
];

const ROTATIONS: [[usize; 4]; 4] =
    [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];

#[derive(Clone, Copy)]
pub struct Md5;

impl BlockHash for Md5 {
    type Scalar = u32;
    const BIG_ENDIAN: bool = false;
    const IV: &'static [u32] = &[0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476];
    const MAX_INTERLEAVE: usize = 4;

    #[inline(always)]
    fn compress<W: Word<Scalar = u32>>(state: &mut [W], block: &[W; 16]) {
        let mut working = [state[0], state[1], state[2], state[3]];
        seq!(I in 0..64 { working = step::<W, I>(working, block); });
        seq!(I in 0..4 { state[I] = state[I] + working[I]; });
    }
}

#[inline(always)]
fn step<W: Word<Scalar = u32>, const I: usize>([a, b, c, d]: [W; 4], block: &[W; 16]) -> [W; 4] {
    let (mixed, word) = match I / 16 {
        0 => (b.choose(c, d), I),
        1 => (d.choose(b, c), 5 * I + 1),
        2 => (W::parity(b, c, d), 3 * I + 5),
        // c ^ (b | !d)
        _ => (W::lut3::<0x2d>(c, b, d), 7 * I),
    };
    let sum = a + block[word % 16] + W::round_constant(SINES[I]) + mixed;
    [d, b + sum.rotate_left(ROTATIONS[I / 16][I % 4]), b, c]
}
