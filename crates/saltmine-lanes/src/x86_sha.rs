//! SHA-256 by x86's SHA extensions. They take one hash at a time, so four lanes are transposed.

use std::arch::x86_64::*;

/// Turns four words of four hashes into each hash's four words, and back.
#[inline]
#[target_feature(enable = "sse2")]
fn transposed([a, b, c, d]: [__m128i; 4]) -> [__m128i; 4] {
    let (low, high) = (_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b));
    let (next_low, next_high) = (_mm_unpacklo_epi32(c, d), _mm_unpackhi_epi32(c, d));
    [
        _mm_unpacklo_epi64(low, next_low),
        _mm_unpackhi_epi64(low, next_low),
        _mm_unpacklo_epi64(high, next_high),
        _mm_unpackhi_epi64(high, next_high),
    ]
}

/// The working variables after all rounds. The lanes take turns, which hides a round's latency.
#[inline]
#[target_feature(enable = "sha,ssse3")]
pub fn rounds(state: [__m128i; 8], block: &[__m128i; 16], constants: &[u32; 64]) -> [__m128i; 8] {
    let [a, b, c, d, e, f, g, h] = state;
    let (mut abef, mut cdgh) = (transposed([f, e, b, a]), transposed([h, g, d, c]));
    let mut schedule = [[_mm_setzero_si128(); 4]; 4];
    seq_macro::seq!(STEP in 0..16 {
        let step: usize = STEP;
        let four_constants: __m128i = bytemuck::cast(constants.as_chunks::<4>().0[step]);
        if step < 4 {
            schedule[step % 4] = transposed(block.as_chunks::<4>().0[step % 4]);
        }
        let [oldest, older, newer, newest] = [step % 4, (step + 1) % 4, (step + 2) % 4, (step + 3) % 4];
        for lane in 0..4 {
            if step >= 4 {
                let partial = _mm_sha256msg1_epu32(schedule[oldest][lane], schedule[older][lane]);
                let middle = _mm_alignr_epi8::<4>(schedule[newest][lane], schedule[newer][lane]);
                schedule[oldest][lane] =
                    _mm_sha256msg2_epu32(_mm_add_epi32(partial, middle), schedule[newest][lane]);
            }
            let inputs = _mm_add_epi32(schedule[oldest][lane], four_constants);
            // Two rounds make the new `abef` in the place of `cdgh`, and two more put them back.
            cdgh[lane] = _mm_sha256rnds2_epu32(cdgh[lane], abef[lane], inputs);
            let later = _mm_unpackhi_epi64(inputs, inputs);
            abef[lane] = _mm_sha256rnds2_epu32(abef[lane], cdgh[lane], later);
        }
    });
    let ([f, e, b, a], [h, g, d, c]) = (transposed(abef), transposed(cdgh));
    [a, b, c, d, e, f, g, h]
}
