//! The shapes that share a specialised kernel, and so its launches.

use super::{PATTERNS, Recipe, SECOND_PASSWORD, Shape, WITH_SALT};
use crate::primitives::{BlockHash, plain};
use std::ops::RangeInclusive;

/// Past this length the shifted copies of the password no longer fit the registers.
pub const MAX_SPECIALISED: usize = 40;

/// One length of salt, and the lengths of password at which each pattern has as many blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family {
    pub shortest: usize,
    pub longest: usize,
    pub salt: usize,
}

impl Family {
    pub fn only(Shape { password, salt }: Shape) -> Self {
        Self { shortest: password, longest: password, salt }
    }

    /// The widest that has `shape`. MD5's round is so short that each length repays its own kernel.
    pub fn around<R: Recipe>(shape: Shape) -> Self {
        if R::Hash::DIGEST_BYTES <= 16 {
            return Self::only(shape);
        }
        let own = blocks::<R>(shape);
        let is_alike = |&password: &usize| blocks::<R>(Shape { password, ..shape }) == own;
        let shortest = (0..shape.password).find(is_alike).unwrap_or(shape.password);
        let longest = (shape.password..=MAX_SPECIALISED).rfind(is_alike).unwrap_or(shape.password);
        Self { shortest, longest, salt: shape.salt }
    }

    pub fn lengths(self) -> RangeInclusive<usize> {
        self.shortest..=self.longest
    }

    /// How many each pattern's message has.
    pub fn blocks<R: Recipe>(self) -> [usize; PATTERNS] {
        blocks::<R>(Shape { password: self.longest, salt: self.salt })
    }
}

fn blocks<R: Recipe>(Shape { password, salt }: Shape) -> [usize; PATTERNS] {
    let least_padding = R::Hash::BLOCK_BYTES - plain::room::<R::Hash>();
    std::array::from_fn(|pattern| {
        let times = |bit: usize| usize::from(pattern & R::PATTERN_BITS & bit != 0);
        let text = salt * times(WITH_SALT) + password * (1 + times(SECOND_PASSWORD));
        (R::Hash::DIGEST_BYTES + text + least_padding).div_ceil(R::Hash::BLOCK_BYTES)
    })
}
