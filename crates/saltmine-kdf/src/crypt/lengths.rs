//! The shapes that share a specialised kernel, and so its launches.

use super::{PATTERNS, SECOND_PASSWORD, Shape, WITH_SALT, pattern_bits};
use saltmine_core::kdf::crypt::Kind;
use saltmine_digests::{BlockHash, plain};
use std::ops::RangeInclusive;

/// Past this length the shifted copies of the password no longer fit the registers.
pub const MAX_SPECIALISED: usize = 40;

/// One length of salt, and the lengths of password at which each pattern has as many blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lengths {
    pub shortest: usize,
    pub longest: usize,
    pub salt: usize,
}

impl Lengths {
    pub fn only(Shape { password, salt }: Shape) -> Self {
        Self { shortest: password, longest: password, salt }
    }

    /// The widest that has `shape`. MD5's round is so short that each length repays its own kernel.
    pub fn around<H: BlockHash>(kind: Kind, shape: Shape) -> Self {
        if H::DIGEST_BYTES <= 16 {
            return Self::only(shape);
        }
        let own = blocks::<H>(kind, shape);
        let is_alike = |&password: &usize| blocks::<H>(kind, Shape { password, ..shape }) == own;
        let shortest = (0..shape.password).find(is_alike).unwrap_or(shape.password);
        let longest = (shape.password..=MAX_SPECIALISED).rfind(is_alike).unwrap_or(shape.password);
        Self { shortest, longest, salt: shape.salt }
    }

    pub fn of_password(self) -> RangeInclusive<usize> {
        self.shortest..=self.longest
    }

    /// How many each pattern's message has.
    pub fn blocks<H: BlockHash>(self, kind: Kind) -> [usize; PATTERNS] {
        blocks::<H>(kind, Shape { password: self.longest, salt: self.salt })
    }
}

fn blocks<H: BlockHash>(kind: Kind, Shape { password, salt }: Shape) -> [usize; PATTERNS] {
    let least_padding = H::BLOCK_BYTES - plain::room::<H>();
    std::array::from_fn(|pattern| {
        let times = |bit: usize| usize::from(pattern & pattern_bits(kind) & bit != 0);
        let text = salt * times(WITH_SALT) + password * (1 + times(SECOND_PASSWORD));
        (H::DIGEST_BYTES + text + least_padding).div_ceil(H::BLOCK_BYTES)
    })
}
