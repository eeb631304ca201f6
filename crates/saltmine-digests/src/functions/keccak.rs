//! SHA-3's permutation, as in FIPS 202. Lane `x + 5y` of the state is its word.

#![allow(
    clippy::identity_op,
    clippy::erasing_op,
    clippy::eq_op,
    clippy::modulo_one,
    reason = "`seq!` writes each index out as a number"
)]

use saltmine_lanes::Word;
use seq_macro::seq;

/// Each round's constant, from the standard's shift register.
pub const CONSTANTS: [u64; 24] = {
    let (mut constants, mut register, mut step) = ([0; 24], 1u32, 0);
    while step < 7 * 24 {
        constants[step / 7] |= (register as u64 & 1) << ((1 << (step % 7)) - 1);
        register = register << 1 ^ ((register >> 7) * 0x171);
        step += 1;
    }
    constants
};

/// How far each word is rotated.
const ROTATIONS: [usize; 25] = {
    let (mut rotations, mut x, mut y, mut t) = ([0; 25], 1, 0, 0);
    while t < 24 {
        rotations[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    rotations
};

/// One round, with its `constant`.
#[inline(always)]
pub fn round<W: Word<Scalar = u64>>(state: &mut [W; 25], constant: W) {
    let sums = seq!(X in 0..5 {
        [#(W::parity(W::parity(state[X], state[X + 5], state[X + 10]), state[X + 15], state[X + 20]),)*]
    });
    let rotated = seq!(X in 0..5 { [#(sums[X].rotate_left(1),)*] });
    let mut moved = *state;
    seq!(I in 0..25 {
        let word = W::parity(state[I], sums[(I + 4) % 5], rotated[(I + 1) % 5]);
        moved[I / 5 + 5 * ((2 * I + 3 * (I / 5)) % 5)] =
            if const { I == 0 } { word } else { word.rotate_left(ROTATIONS[I]) };
    });
    seq!(I in 0..25 {
        state[I] = moved[I] ^ !moved[I / 5 * 5 + (I + 1) % 5] & moved[I / 5 * 5 + (I + 2) % 5];
    });
    state[0] = state[0] ^ constant;
}
