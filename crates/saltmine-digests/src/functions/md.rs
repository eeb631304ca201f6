//! MD4 and MD5, as in RFC 1320 and 1321. They differ only in the details of a step.

use super::{BlockHash, Shortcut, minus};
use saltmine_lanes::{Interleave, Step, Word};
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

/// No word of the message has its last use before MD4's third round.
const FEWEST_STEPS: usize = 29;

/// MD4 (RFC 1320).
pub type Md4 = Md<48>;
/// MD5 (RFC 1321).
pub type Md5 = Md<64>;

#[derive(Clone, Copy)]
pub struct Md<const STEPS: usize>;

impl<const STEPS: usize> Md<STEPS> {
    const IS_MD5: bool = STEPS == 64;
    const ROTATIONS: [[usize; 4]; 4] = if Self::IS_MD5 {
        [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]]
    } else {
        [[3, 7, 11, 19], [3, 5, 9, 13], [3, 9, 11, 15], [0; 4]]
    };

    /// The word of the message that step `i` adds.
    #[inline(always)]
    fn word(i: usize) -> usize {
        match (Self::IS_MD5, i / 16) {
            (_, 0) => i,
            (true, 1) => (5 * i + 1) % 16,
            (true, 2) => (3 * i + 5) % 16,
            (true, _) => 7 * i % 16,
            (false, 1) => i % 4 * 4 + i % 16 / 4,
            (false, _) => usize::from((i as u8).reverse_bits() >> 4),
        }
    }

    #[inline(always)]
    fn constant<W: Word<Scalar = u32>>(i: usize) -> W {
        W::round_constant(if Self::IS_MD5 { SINES[i] } else { [0, 0x5a827999, 0x6ed9eba1][i / 16] })
    }

    #[inline(always)]
    fn mix<W: Word>(i: usize, b: W, c: W, d: W) -> W {
        match i / 16 {
            0 => b.choose(c, d),
            1 if Self::IS_MD5 => d.choose(b, c),
            1 => W::majority(b, c, d),
            2 => W::parity(b, c, d),
            // c ^ (b | !d)
            _ => W::lut3::<0x2d>(c, b, d),
        }
    }

    /// What step `i` adds that does not depend on the state.
    #[inline(always)]
    fn term<W: Word<Scalar = u32>>(i: usize, block: &[W; 16]) -> W {
        block[Self::word(i)] + Self::constant(i)
    }

    #[inline(always)]
    fn step<W: Word<Scalar = u32>>(i: usize, [a, b, c, d]: [W; 4], term: W) -> [W; 4] {
        let (early, mixed) = (a + term, Self::mix(i, b, c, d));
        // The first steps may add constants. Beside one of those a GPU's multiplier takes no uniform
        // register, and the compiler then uses none in any step, which costs a tenth.
        let sum = if i < 4 { early + mixed } else { early.add_aside(mixed) };
        let rotated = sum.rotate_left(Self::ROTATIONS[i / 16][i % 4]);
        [d, if Self::IS_MD5 { b + rotated } else { rotated }, b, c]
    }

    #[inline(always)]
    fn undo<W: Word<Scalar = u32>>(i: usize, [d, new, b, c]: [W; 4], block: &[W; 16]) -> [W; 4] {
        let rotated = if Self::IS_MD5 { minus(new, b) } else { new };
        let sum = rotated.rotate_right(Self::ROTATIONS[i / 16][i % 4]);
        [minus(sum, Self::term(i, block) + Self::mix(i, b, c, d)), b, c, d]
    }

    /// The newest word after the first `steps`.
    #[inline(always)]
    #[expect(
        clippy::absurd_extreme_comparisons,
        reason = "`seq!` writes each step out as a number"
    )]
    fn after<W: Word<Scalar = u32>>(steps: usize, term: impl Fn(usize) -> W) -> W {
        let mut working = seq!(I in 0..4 { [#(W::splat(Self::IV[I]),)*] });
        seq!(I in 0..60 {
            if const { I < STEPS - 4 } {
                if const { I >= FEWEST_STEPS } && I == steps {
                    return working[1];
                }
                working = Self::step(I, working, term(I));
            }
        });
        working[1]
    }
}

/// The step of MD5 with this number, for a core. That waits for `b` alone, and so does all else first.
#[derive(Clone, Copy)]
struct EagerStep(usize);

impl Step<u32, 5, 1> for EagerStep {
    #[inline(always)]
    fn take<W: Word<Scalar = u32>>(self, [a, b, c, d, word]: [W; 5]) -> [W; 1] {
        let (i, early) = (self.0, a + Md5::constant(self.0) + word);
        let sum = match i / 16 {
            1 if !W::HAS_LUT3 => (early + (c & !d)).in_order() + (b & d),
            // The complement of its mix takes a gate less.
            3 if !W::HAS_LUT3 => minus((early + W::splat(u32::MAX)).in_order(), c ^ !b & d),
            _ => early.in_order() + Md5::mix(i, b, c, d),
        };
        [(b + sum.rotate_left(Md5::ROTATIONS[i / 16][i % 4])).in_order()]
    }
}

impl<const STEPS: usize> BlockHash for Md<STEPS> {
    type Scalar = u32;
    const BIG_ENDIAN: bool = false;
    const IV: &'static [u32] = &[0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476];
    const INTERLEAVE: Interleave = Interleave { avx512: (4, 4), avx2: 3, sse2: 3, neon: 4 };

    #[inline(always)]
    fn compress<W: Word<Scalar = u32>>(state: &mut [W], block: &[W; 16]) {
        let mut working = [state[0], state[1], state[2], state[3]];
        seq!(I in 0..64 {
            if const { I < STEPS } {
                working = Self::step(I, working, Self::term(I, block));
            }
        });
        seq!(I in 0..4 { state[I] = state[I] + working[I]; });
    }

    #[inline(always)]
    fn compress_chained<W: Word<Scalar = u32>>(state: &mut [W], block: &[W; 16]) {
        if const { !Self::IS_MD5 } {
            return Self::compress(state, block);
        }
        let mut working = [state[0], state[1], state[2], state[3]];
        // The first steps may fold constants.
        seq!(I in 0..4 { working = Self::step(I, working, Self::term(I, block)); });
        seq!(I in 4..64 {
            let [a, b, c, d] = working;
            working = [d, W::by_turns(EagerStep(I), [a, b, c, d, block[Self::word(I)]])[0], b, c];
        });
        seq!(I in 0..4 { state[I] = state[I] + working[I]; });
    }
}

/// The steps from the varying word's last use on are undone. What that leaves is the result of four
/// steps earlier, plus the varying bits.
impl<const STEPS: usize> Shortcut for Md<STEPS> {
    const VALUES_AT_ONCE: usize = 4;
    const HAS_SHARED_AIMS: bool = true;

    // With 64 the compiler interleaves the values. That gains 4%, and costs MD4's shortest loop as much.
    fn registers(has_one_target: bool) -> u32 {
        if has_one_target && !Self::IS_MD5 { 0 } else { 64 }
    }

    #[inline(always)]
    fn steps(varying: usize) -> usize {
        (0..STEPS).rfind(|&i| Self::word(i) == varying).expect("one of 16 words") - 3
    }

    #[inline(always)]
    fn aim<W: Word<Scalar = u32>>(digest: &[W], fixed: &[W; 16], varying: usize) -> W {
        let mut working = seq!(I in 0..4 { [#(minus(digest[I], W::splat(Self::IV[I])),)*] });
        for i in (Self::steps(varying) + 3..STEPS).rev() {
            working = Self::undo(i, working, fixed);
        }
        working[0]
    }

    fn probe<W: Word<Scalar = u32>>(block: &[W; 16], varying: usize, row: &[W]) -> W {
        Self::after(Self::steps(varying), |i| Self::term(i, block)) + row[0]
    }

    #[inline(always)]
    fn prober<W: Word<Scalar = u32>>(fixed: &[W; 16], varying: usize) -> impl FnMut(&[u32]) -> W {
        let (steps, mut terms) = (Self::steps(varying), [W::zero(); STEPS]);
        let mut uses = [(0, W::zero()); 4];
        for (i, term) in terms.iter_mut().enumerate() {
            *term = Self::term(i, fixed);
            if Self::word(i) == varying {
                uses[i / 16] = (i, *term);
            }
        }
        #[inline(always)]
        move |row| {
            let value = W::splat(row[0]);
            // The last round's use is undone.
            for &(i, term) in &uses[..STEPS / 16 - 1] {
                terms[i] = term + value;
            }
            Self::after(
                steps,
                #[inline(always)]
                |i| terms[i],
            ) + value
        }
    }
}
