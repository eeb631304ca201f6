//! SHA-2 for a core whose every block waits for the last, as in sha-crypt.

use super::{CUBE_ROOTS, Sha2, big_sigma, constant, extend, small_sigma};
use saltmine_lanes::{Scalar, Step, Word};
use seq_macro::seq;
use std::marker::PhantomData;

/// It first adds what does not wait for the last round, and gives `a` and `e`.
#[derive(Clone, Copy)]
struct Round<H>(PhantomData<H>);

impl<H: Sha2, S: Scalar> Step<S, 9, 2> for Round<H> {
    #[inline(always)]
    fn take<W: Word<Scalar = S>>(self, [a, b, c, d, e, f, g, h, term]: [W; 9]) -> [W; 2] {
        let t1 =
            ((term + h).in_order() + e.choose(f, g) + big_sigma(e, H::BIG_SIGMA[1])).in_order();
        [(t1 + (W::majority(a, b, c) + big_sigma(a, H::BIG_SIGMA[0]))).in_order(), d + t1]
    }
}

/// A word of the schedule, from those that are 16, 15, 7 and 2 before it.
#[derive(Clone, Copy)]
struct NextWord<H>(PhantomData<H>);

impl<H: Sha2, S: Scalar> Step<S, 4, 1> for NextWord<H> {
    #[inline(always)]
    fn take<W: Word<Scalar = S>>(self, [first, second, third, last]: [W; 4]) -> [W; 1] {
        let sum = first + third + small_sigma(second, H::SMALL_SIGMA[0]);
        [(sum + small_sigma(last, H::SMALL_SIGMA[1])).in_order()]
    }
}

#[inline(always)]
fn round<H: Sha2, W: Word>([a, b, c, d, e, f, g, h]: [W; 8], term: W) -> [W; 8] {
    let [new_a, new_e] = W::by_turns(Round::<H>(PhantomData), [a, b, c, d, e, f, g, h, term]);
    [new_a, a, b, c, new_e, e, f, g]
}

/// The schedule's work stands among the rounds, where it fills their waits.
#[inline(always)]
#[expect(clippy::identity_op, reason = "`seq!` writes each index out as a number")]
pub fn compress<H: Sha2, W: Word>(state: &mut [W], block: &[W; 16]) {
    let (mut working, mut words) = (*state.first_chunk().expect("eight words"), *block);
    seq!(T in 0..16 { working = round::<H, W>(working, words[T] + constant(CUBE_ROOTS[T])); });
    for roots in CUBE_ROOTS[16..H::ROUNDS].as_chunks::<16>().0 {
        seq!(T in 0..16 {
            let earlier = [words[T], words[(T + 1) % 16], words[(T + 9) % 16], words[(T + 14) % 16]];
            [words[T]] = W::by_turns(NextWord::<H>(PhantomData), earlier);
            working = round::<H, W>(working, words[T] + constant(roots[T]));
        });
    }
    seq!(I in 0..8 { state[I] = state[I] + working[I]; });
}

/// Each round's word of the schedule, plus its constant.
#[inline(always)]
pub fn schedule<H: Sha2, W: Word>(block: &[W; 16]) -> Vec<W> {
    let (mut words, mut terms) = (*block, Vec::with_capacity(H::ROUNDS));
    for (t, &root) in CUBE_ROOTS[..H::ROUNDS].iter().enumerate() {
        if t >= 16 {
            extend::<H, W>(t % 16, &mut words);
        }
        terms.push(words[t % 16] + constant(root));
    }
    terms
}

#[inline(always)]
pub fn compress_scheduled<H: Sha2, W: Word>(state: &mut [W], schedule: &[W]) {
    let mut working = *state.first_chunk().expect("eight words");
    for terms in schedule.as_chunks::<8>().0 {
        seq!(T in 0..8 { working = round::<H, W>(working, terms[T]); });
    }
    seq!(I in 0..8 { state[I] = state[I] + working[I]; });
}
