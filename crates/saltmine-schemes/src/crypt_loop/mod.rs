//! The loop that md5crypt, sha-crypt and phpass share, which is nearly all of their work.
//!
//! Each round hashes the last digest with a password and a salt, arranged in one of eight
//! patterns. A scheme supplies the [`Recipe`] for what goes into the first round.

mod cpu;
mod family;
mod gpu;
mod programs;

pub use cpu::on_cpu;
pub use gpu::on_gpu;
pub use programs::programs;

use crate::primitives::{BlockHash, Text};
use crate::{Scheme, Setting};
use saltmine_devices::gpu::Source;
use saltmine_lanes::{Vector, Word};

/// The patterns repeat after this many rounds.
const PERIOD: usize = 2 * 3 * 7;
const PATTERNS: usize = 8;

/// A scheme that ends in the loop. Its first parameter is the number of rounds.
pub trait Recipe: Scheme + 'static {
    type Hash: BlockHash;
    /// The longest salt, at most 16 bytes.
    const MAX_SALT: usize;
    /// The ways in which rounds differ. With none, each hashes the digest and then the password.
    const PATTERN_BITS: usize = DIGEST_LAST | WITH_SALT | SECOND_PASSWORD;

    /// What goes into the first round. Password and salt keep their lengths.
    fn start<V: Vector<Scalar = <Self::Hash as BlockHash>::Scalar>>(
        &self,
        password: Text<Self::Hash, V>,
        salt: Text<Self::Hash, V>,
    ) -> Inputs<Self::Hash, V>;

    /// Appends the C function `start`, the twin of [`start`](Self::start).
    fn start_source(&self, source: Source) -> Source;

    /// About how many bytes `start` hashes.
    fn start_bytes(password_length: usize) -> usize;
}

fn rounds(setting: &Setting) -> usize {
    setting.parameters[0] as usize
}

/// The lengths that decide where each byte of a round's message lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    password: usize,
    salt: usize,
}

/// What a round hashes.
pub struct Inputs<H, W> {
    pub digest: Text<H, W>,
    pub password: Text<H, W>,
    pub salt: Text<H, W>,
}

const DIGEST_LAST: usize = 1;
const WITH_SALT: usize = 2;
const SECOND_PASSWORD: usize = 4;

/// `state.h` has the same function.
#[inline(always)]
fn pattern(round: usize) -> usize {
    usize::from(!round.is_multiple_of(2)) * DIGEST_LAST
        + usize::from(!round.is_multiple_of(3)) * WITH_SALT
        + usize::from(!round.is_multiple_of(7)) * SECOND_PASSWORD
}

impl<H: BlockHash, W: Word<Scalar = H::Scalar>> Inputs<H, W> {
    /// A pattern's padded message, and the byte at which the digest begins in it.
    #[inline(always)]
    fn message(&self, pattern: usize) -> (Vec<W>, usize) {
        let digest_last = pattern & DIGEST_LAST != 0;
        let mut text = Text::new(Vec::with_capacity(18), 0);
        for (part, is_present) in [
            (if digest_last { &self.password } else { &self.digest }, true),
            (&self.salt, pattern & WITH_SALT != 0),
            (&self.password, pattern & SECOND_PASSWORD != 0),
            (if digest_last { &self.digest } else { &self.password }, true),
        ] {
            if is_present {
                text.push(part);
            }
        }
        let digest_at = if digest_last { text.length - H::DIGEST_BYTES } else { 0 };
        (text.padded(0), digest_at)
    }
}

/// The low bits of `length` up to its highest one, from the lowest on.
pub fn bits_of(length: usize) -> impl Iterator<Item = bool> {
    (0..usize::BITS - length.leading_zeros()).map(move |bit| length >> bit & 1 != 0)
}
