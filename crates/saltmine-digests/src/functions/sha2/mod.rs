//! SHA-256 and SHA-512, as in FIPS 180-4. They differ only in width, rounds and rotations.
//!
//! On a GPU, shifts and rotations gain nothing on the multiplier, and SHA-512's sums lose there.

mod chained;

use super::{BlockHash, Shortcut, minus};
use saltmine_lanes::{Interleave, Scalar, Word};
use seq_macro::seq;

/// The fractions of the cube roots of the first primes. SHA-256 takes their high halves.
#[rustfmt::skip]
const CUBE_ROOTS: [u64; 80] = [
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
];

/// SHA-256 (FIPS 180-4).
#[derive(Clone, Copy)]
pub struct Sha256;

/// SHA-512 (FIPS 180-4).
#[derive(Clone, Copy)]
pub struct Sha512;

pub trait Sha2: BlockHash {
    const ROUNDS: usize;
    const BIG_SIGMA: [[usize; 3]; 2];
    const SMALL_SIGMA: [[usize; 3]; 2];
}

impl Sha2 for Sha256 {
    const ROUNDS: usize = 64;
    const BIG_SIGMA: [[usize; 3]; 2] = [[2, 13, 22], [6, 11, 25]];
    const SMALL_SIGMA: [[usize; 3]; 2] = [[7, 18, 3], [17, 19, 10]];
}

impl Sha2 for Sha512 {
    const ROUNDS: usize = 80;
    const BIG_SIGMA: [[usize; 3]; 2] = [[28, 34, 39], [14, 18, 41]];
    const SMALL_SIGMA: [[usize; 3]; 2] = [[1, 8, 7], [19, 61, 6]];
}

impl BlockHash for Sha256 {
    type Scalar = u32;
    const BIG_ENDIAN: bool = true;
    #[rustfmt::skip]
    const IV: &'static [u32] = &[
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
    ];
    const INTERLEAVE: Interleave = Interleave { avx512: (2, 2), avx2: 1, sse2: 1, neon: 2 };
    const IS_SHA256: bool = true;

    #[inline(always)]
    fn compress<W: Word<Scalar = u32>>(state: &mut [W], block: &[W; 16]) {
        const CONSTANTS: [u32; 64] = seq!(T in 0..64 { [#((CUBE_ROOTS[T] >> 32) as u32,)*] });
        match W::sha256_rounds(state, block, &CONSTANTS) {
            Some(working) => {
                seq!(I in 0..8 { state[I] = state[I] + working[I]; });
            }
            None => compress::<Self, W>(state, block),
        }
    }

    #[inline(always)]
    fn compress_chained<W: Word<Scalar = u32>>(state: &mut [W], block: &[W; 16]) {
        chained::compress::<Self, W>(state, block);
    }

    #[inline(always)]
    fn schedule<W: Word<Scalar = u32>>(block: &[W; 16]) -> Option<Vec<W>> {
        if const { W::HAS_SHA256 } { None } else { Some(chained::schedule::<Self, W>(block)) }
    }

    #[inline(always)]
    fn compress_scheduled<W: Word<Scalar = u32>>(state: &mut [W], schedule: &[W]) {
        chained::compress_scheduled::<Self, W>(state, schedule);
    }

    #[inline(always)]
    fn compress_unrolled<W: Word<Scalar = u32>>(state: &mut [W], block: &[W; 16]) {
        let (mut working, mut schedule) = (*state.first_chunk().expect("eight words"), *block);
        seq!(T in 0..64 { working = step::<Self, W>(T, working, &mut schedule); });
        seq!(I in 0..8 { state[I] = state[I] + working[I]; });
    }
}

impl BlockHash for Sha512 {
    type Scalar = u64;
    const BIG_ENDIAN: bool = true;
    #[rustfmt::skip]
    const IV: &'static [u64] = &[
        0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
        0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
    ];
    const INTERLEAVE: Interleave = Interleave { avx512: (1, 2), avx2: 1, sse2: 1, neon: 2 };

    #[inline(always)]
    fn compress<W: Word<Scalar = u64>>(state: &mut [W], block: &[W; 16]) {
        compress::<Self, W>(state, block);
    }

    #[inline(always)]
    fn schedule<W: Word<Scalar = u64>>(block: &[W; 16]) -> Option<Vec<W>> {
        Some(chained::schedule::<Self, W>(block))
    }

    #[inline(always)]
    fn compress_scheduled<W: Word<Scalar = u64>>(state: &mut [W], schedule: &[W]) {
        chained::compress_scheduled::<Self, W>(state, schedule);
    }

    /// All eighty rounds would overflow a core's decoded-instruction cache.
    #[inline(always)]
    fn compress_unrolled<W: Word<Scalar = u64>>(state: &mut [W], block: &[W; 16]) {
        let (mut working, mut schedule) = (*state.first_chunk().expect("eight words"), *block);
        seq!(T in 0..16 { working = step::<Self, W>(T, working, &mut schedule); });
        for roots in CUBE_ROOTS[16..].as_chunks::<16>().0 {
            seq!(T in 0..16 {
                extend::<Self, W>(T, &mut schedule);
                working = round::<Self, W>(working, schedule[T], roots[T]);
            });
        }
        seq!(I in 0..8 { state[I] = state[I] + working[I]; });
    }
}

/// The digest gives the last four values of `a` and of `e`, and those give four more of `a`.
impl<H: Sha2> Shortcut for H {
    const PROBED_WORDS: usize = 20usize.div_ceil(H::Scalar::BYTES);

    fn steps(_: usize) -> usize {
        H::ROUNDS - 7
    }

    fn aim<W: Word<Scalar = H::Scalar>>(digest: &[W], _: &[W; 16], _: usize) -> W {
        let last: [W; 8] = std::array::from_fn(|i| minus(digest[i], W::splat(H::IV[i])));
        let undo = |[a, b, c, d]: [W; 4], &e: &W| {
            let t1 = minus(a, W::majority(b, c, d) + big_sigma(b, H::BIG_SIGMA[0]));
            [b, c, d, minus(e, t1)]
        };
        last[4..].iter().fold([last[0], last[1], last[2], last[3]], undo)[3]
    }

    #[inline(always)]
    fn probe<W: Word<Scalar = H::Scalar>>(block: &[W; 16], _: usize, _: &[W]) -> W {
        let (mut working, mut schedule) = (seq!(I in 0..8 { [#(W::splat(H::IV[I]),)*] }), *block);
        seq!(T in 0..73 {
            if const { T < H::ROUNDS - 7 } {
                working = step::<H, W>(T, working, &mut schedule);
            }
        });
        working[0]
    }

    #[inline(always)]
    fn prober<W: Word<Scalar = H::Scalar>>(
        fixed: &[W; 16],
        varying: usize,
    ) -> impl FnMut(&[H::Scalar]) -> W {
        let mut words = *fixed;
        #[inline(always)]
        move |row| {
            words[varying] = fixed[varying] ^ W::splat(row[0]);
            let mut block = [W::zero(); 16];
            block[..Self::PROBED_WORDS].copy_from_slice(&words[..Self::PROBED_WORDS]);
            block[15] = fixed[15];
            Self::probe(&block, varying, &[])
        }
    }
}

#[inline(always)]
fn compress<H: Sha2, W: Word>(state: &mut [W], block: &[W; 16]) {
    let mut working: [W; 8] = *state.first_chunk().expect("eight words");
    let mut schedule = *block;
    // Sixteen rounds fit a core's decoded-instruction cache, and compile five times faster than all.
    for (pass, roots) in CUBE_ROOTS[..H::ROUNDS].as_chunks::<16>().0.iter().enumerate() {
        if pass > 0 {
            seq!(T in 0..16 { extend::<H, W>(T, &mut schedule); });
        }
        seq!(T in 0..16 { working = round::<H, W>(working, schedule[T], roots[T]); });
    }
    seq!(I in 0..8 { state[I] = state[I] + working[I]; });
}

/// Round `t`, with its word of the schedule.
#[inline(always)]
fn step<H: Sha2, W: Word>(t: usize, working: [W; 8], schedule: &mut [W; 16]) -> [W; 8] {
    if t >= 16 {
        extend::<H, W>(t % 16, schedule);
    }
    round::<H, W>(working, schedule[t % 16], CUBE_ROOTS[t])
}

/// `w` holds the last 16 words of the message schedule.
#[inline(always)]
fn extend<H: Sha2, W: Word>(t: usize, w: &mut [W; 16]) {
    w[t] = (w[t] + w[(t + 9) % 16])
        .add_aside(small_sigma(w[(t + 1) % 16], H::SMALL_SIGMA[0]))
        .add_aside(small_sigma(w[(t + 14) % 16], H::SMALL_SIGMA[1]));
}

#[inline(always)]
fn constant<W: Word>(root: u64) -> W {
    W::round_constant(Scalar::truncate(root >> (64 - W::Scalar::BITS)))
}

#[inline(always)]
fn round<H: Sha2, W: Word>([a, b, c, d, e, f, g, h]: [W; 8], w: W, root: u64) -> [W; 8] {
    let k = constant(root);
    let t1 = (w + k).add_aside(h).add_aside(e.choose(f, g)) + big_sigma(e, H::BIG_SIGMA[1]);
    [t1 + W::majority(a, b, c) + big_sigma(a, H::BIG_SIGMA[0]), a, b, c, d + t1, e, f, g]
}

/// A GPU does a last rotation with the sum that follows. A core would have to wait for it.
#[inline(always)]
fn big_sigma<W: Word>(x: W, [p, q, r]: [usize; 3]) -> W {
    if const { W::ROTATES_IN_SUMS } {
        W::parity(x, x.rotate_right(q - p), x.rotate_right(r - p)).rotate_right(p)
    } else {
        W::parity(x.rotate_right(p), x.rotate_right(q), x.rotate_right(r))
    }
}

#[inline(always)]
fn small_sigma<W: Word>(x: W, [p, q, shift]: [usize; 3]) -> W {
    W::parity(x.rotate_right(p), x.rotate_right(q), x >> shift)
}
