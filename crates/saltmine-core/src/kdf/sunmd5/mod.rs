//! Solaris's SunMD5. In each round the last digest tosses a coin, and heads add a speech from Hamlet.

use crate::{Cost, Derivation, Kdf, Malformed};
use md5::{Digest, Md5};
use std::ops::RangeInclusive;

/// The rounds that every hash has.
pub const LEAST_ROUNDS: u32 = 4096;
/// The speech, with the zero that ends a string in C.
pub const SPEECH: &[u8] = concat!(include_str!("hamlet.txt"), "\0").as_bytes();

/// Its salt is the whole setting, as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SunMd5 {
    /// All of its rounds.
    pub rounds: u32,
}

/// Whether the `round` after `digest` has the speech. `sunmd5.h` has the same function.
#[inline]
pub fn toss(digest: &[u8; 16], round: u32) -> bool {
    let byte = |index: usize| usize::from(digest[index % 16]);
    let bit = |index: usize| byte(index / 8) >> (index % 8) & 1;
    let half = |first: usize| {
        let first = first + bit(round as usize + 8 * first);
        let chosen = |i: usize| {
            let (a, b) = (byte(first + i), byte(first + i + 3));
            bit(byte(a >> (b % 5)) >> (b >> (a % 8) & 1)) << i
        };
        bit((0..7).map(chosen).sum())
    };
    half(0) != half(8)
}

impl Derivation for SunMd5 {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let round = |digest: [u8; 16], round: u32| {
            let speech = if toss(&digest, round) { SPEECH } else { b"" };
            let hasher = Md5::new_with_prefix(digest).chain_update(speech);
            hasher.chain_update(round.to_string()).finalize().into()
        };
        (0..self.rounds).fold(Md5::digest([password, salt].concat()).into(), round).into()
    }

    fn cost(&self) -> Cost {
        Cost::of_time(1.3e-6 * f64::from(self.rounds))
    }

    /// Fewer than any hash has, and enough for numbers of three lengths.
    fn cheapest(&self) -> Kdf {
        Self { rounds: 105 }.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=crate::MAX_PASSWORD
    }

    fn check(&self) -> Result<(), Malformed> {
        super::within("the count of rounds", self.rounds, &(1..=u32::MAX))
    }

    fn describe(&self) -> String {
        format!("{} rounds", self.rounds)
    }
}
