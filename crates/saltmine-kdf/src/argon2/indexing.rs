//! Which block each block refers to. `fill.h` has the same rules.

use saltmine_core::Setting;
use saltmine_core::kdf::argon2::{Argon2, Kind};

pub const SLICES: u32 = 4;

/// A hash's costs, and what follows from them.
#[derive(Clone, Copy)]
pub struct Matrix(Argon2);

impl std::ops::Deref for Matrix {
    type Target = Argon2;

    fn deref(&self) -> &Argon2 {
        &self.0
    }
}

/// One lane's part of one slice of one pass.
#[derive(Clone, Copy)]
pub struct Segment {
    pub pass: u32,
    pub slice: u32,
    pub lane: u32,
}

impl Segment {
    /// The first of its blocks to compute: a lane begins with two that are given.
    pub fn first_index(self) -> u32 {
        if self.pass == 0 && self.slice == 0 { 2 } else { 0 }
    }
}

impl Matrix {
    pub fn of(setting: &Setting) -> Self {
        Self(Argon2::of(setting.kdf))
    }

    pub fn segment_blocks(self) -> u32 {
        self.m / (SLICES * self.p)
    }

    pub fn lane_blocks(self) -> u32 {
        SLICES * self.segment_blocks()
    }

    pub fn blocks(self) -> u32 {
        self.p * self.lane_blocks()
    }

    /// Every slice's first segment, in order.
    pub fn slices(self) -> impl Iterator<Item = Segment> {
        (0..self.t).flat_map(|pass| (0..SLICES).map(move |slice| Segment { pass, slice, lane: 0 }))
    }

    /// Whether its references come from a counter, instead of from the block before.
    pub fn is_independent(self, segment: Segment) -> bool {
        self.kind == Kind::Independent
            || self.kind == Kind::Hybrid && segment.pass == 0 && segment.slice < 2
    }

    /// Whether a block is XORed into the one that it replaces.
    pub fn keeps_old(self, segment: Segment) -> bool {
        segment.pass > 0 && self.version >= 19
    }

    /// The block that the one at `index` of `segment` refers to.
    #[inline(always)]
    pub fn reference(self, segment: Segment, index: u32, random: u64) -> usize {
        let Segment { pass, slice, lane: own } = segment;
        let length = self.segment_blocks();
        let lane = if self.p == 1 || pass == 0 && slice == 0 {
            own
        } else {
            (random >> 32) as u32 % self.p
        };
        let finished = if pass == 0 { slice } else { SLICES - 1 } * length;
        let choices =
            if lane == own { finished + index - 1 } else { finished - u32::from(index == 0) };
        let skewed = (random & 0xffff_ffff).pow(2) >> 32;
        let age = (u64::from(choices) * skewed) >> 32;
        let oldest = if pass == 0 { 0 } else { (slice + 1) * length };
        let (place, around) =
            (u64::from(oldest) + u64::from(choices) - 1 - age, u64::from(self.lane_blocks()));
        (u64::from(lane) * around + if place < around { place } else { place - around }) as usize
    }
}
