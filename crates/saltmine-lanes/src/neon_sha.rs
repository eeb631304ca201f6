//! SHA-256 by Arm's instructions for it. They take one hash at a time, so four lanes are transposed.

use std::arch::aarch64::*;

/// Turns four words of four hashes into each hash's four words, and back.
#[inline]
#[target_feature(enable = "neon")]
fn transposed([a, b, c, d]: [uint32x4_t; 4]) -> [uint32x4_t; 4] {
    let (low, high) = (vzip1q_u32(a, c), vzip2q_u32(a, c));
    let (next_low, next_high) = (vzip1q_u32(b, d), vzip2q_u32(b, d));
    [
        vzip1q_u32(low, next_low),
        vzip2q_u32(low, next_low),
        vzip1q_u32(high, next_high),
        vzip2q_u32(high, next_high),
    ]
}

/// The working variables after all rounds. The lanes take turns, which hides a round's latency.
#[inline]
#[target_feature(enable = "sha2")]
pub fn rounds(
    state: [uint32x4_t; 8],
    block: &[uint32x4_t; 16],
    constants: &[u32; 64],
) -> [uint32x4_t; 8] {
    let [a, b, c, d, e, f, g, h] = state;
    let (mut abcd, mut efgh) = (transposed([a, b, c, d]), transposed([e, f, g, h]));
    let mut schedule = [[vdupq_n_u32(0); 4]; 4];
    seq_macro::seq!(STEP in 0..16 {
        let step: usize = STEP;
        let four_constants: uint32x4_t = bytemuck::cast(constants.as_chunks::<4>().0[step]);
        if step < 4 {
            schedule[step % 4] = transposed(block.as_chunks::<4>().0[step % 4]);
        }
        let [oldest, older, newer, newest] = [step % 4, (step + 1) % 4, (step + 2) % 4, (step + 3) % 4];
        for lane in 0..4 {
            if step >= 4 {
                let partial = vsha256su0q_u32(schedule[oldest][lane], schedule[older][lane]);
                schedule[oldest][lane] = vsha256su1q_u32(partial, schedule[newer][lane], schedule[newest][lane]);
            }
            let (inputs, before) = (vaddq_u32(schedule[oldest][lane], four_constants), abcd[lane]);
            abcd[lane] = vsha256hq_u32(before, efgh[lane], inputs);
            efgh[lane] = vsha256h2q_u32(efgh[lane], before, inputs);
        }
    });
    let ([a, b, c, d], [e, f, g, h]) = (transposed(abcd), transposed(efgh));
    [a, b, c, d, e, f, g, h]
}
