//! Salsa20's core, on a matrix that is stored by diagonals: word `i` is the standard's `5i mod 16`.
//! The four quarter rounds of a round then read the same place in each of four rows.

use saltmine_devices::gpu::Source;
use saltmine_lanes::{Row, Tracer, Word};

/// The standard's word that is stored at `place`.
pub const fn word_at(place: usize) -> usize {
    5 * place % 16
}

#[inline(always)]
fn quarter_round<W: Word<Scalar = u32>>([a, b, c, d]: [W; 4]) -> [W; 4] {
    let b = b ^ (a + d).rotate_left(7);
    let c = c ^ (b + a).rotate_left(9);
    let d = d ^ (c + b).rotate_left(13);
    [a ^ (d + c).rotate_left(18), b, c, d]
}

/// The core of `rounds` rounds, an even number, on `N` matrices.
#[inline(always)]
pub fn core<R: Row, const N: usize>(matrices: &mut [[R; 4]; N], rounds: usize) {
    let mut mixed = *matrices;
    for _ in 0..rounds {
        for rows in &mut mixed {
            let [a, b, c, d] = quarter_round(*rows);
            *rows = [a, d.turn(1), c.turn(2), b.turn(3)];
        }
    }
    for (rows, mixed) in matrices.iter_mut().zip(&mixed) {
        for i in 0..4 {
            rows[i] = rows[i] + mixed[i];
        }
    }
}

/// Appends `quarter_round` and `salsa` to a kernel.
pub fn traced(source: Source) -> Source {
    let tracer = Tracer::begin();
    tracer.store("x", &quarter_round(tracer.load("x")));
    source.code(&tracer.function("quarter_round", "u32 *x")).code(include_str!("salsa_core.h"))
}
