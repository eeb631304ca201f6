//! SMix as a list of passes over the array, which every device follows.

use super::{Flavour, Parameters};

/// What a step does besides mixing the lane. The kernels know these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Stores the lane as the next block. With S-boxes, it then takes in an earlier block.
    Fill = 0,
    /// Takes in any block, and replaces it.
    Rewrite = 1,
    /// Takes in any block.
    Read = 2,
}

/// An even number of like steps by one lane.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub kind: Kind,
    pub lane: u32,
    pub first_block: u32,
    /// How many blocks it reaches: a power of two, unless it fills them.
    pub blocks: u32,
    pub steps: u64,
    /// The lane's steps in earlier passes.
    pub earlier_steps: u64,
}

impl Pass {
    /// The pwxform calls before `step`, modulo the period of the S-boxes' roles and write position.
    pub fn calls_before(&self, step: u64, r: u32) -> u32 {
        ((self.earlier_steps + step) % 48 * 2 * u64::from(r) % 48) as u32
    }
}

pub fn passes(parameters: Parameters) -> impl Iterator<Item = Pass> {
    let (n, p) = (parameters.n(), parameters.p);
    let shares_array = parameters.flavour == Flavour::ReadWrite;
    let (share, t) = (if shares_array { n / p } else { n }, u64::from(parameters.t));
    let second_steps = match (shares_array, t, u64::from(share)) {
        (true, 0 | 1, share) => (share << t).div_ceil(3),
        (true, _, share) => share * (t - 1),
        (false, 1, share) => share + share.div_ceil(2),
        (false, _, share) => share * t.max(1),
    };
    let rewrites = if shares_array { (second_steps / u64::from(p)).next_multiple_of(2) } else { 0 };
    let reads = second_steps.next_multiple_of(2) - rewrites;

    let of_lane = move |lane: u32| {
        let first_block = if shares_array { lane * (share & !1) } else { 0 };
        let blocks = if lane + 1 < p { share & !1 } else { n - first_block };
        let filled = u64::from(blocks);
        let fill =
            Pass { kind: Kind::Fill, lane, first_block, blocks, steps: filled, earlier_steps: 0 };
        let blocks = 1 << blocks.ilog2();
        let rewrite =
            Pass { kind: Kind::Rewrite, blocks, steps: rewrites, earlier_steps: filled, ..fill };
        let earlier_steps = filled + rewrites;
        let read =
            Pass { kind: Kind::Read, lane, first_block: 0, blocks: n, steps: reads, earlier_steps };
        [fill, rewrite, read]
    };
    // Lanes that share the array read it only once all have written.
    let is_late = move |pass: &Pass| shares_array && pass.kind == Kind::Read;
    let all = (0..p).flat_map(of_lane).filter(|pass| pass.steps > 0);
    all.clone().filter(move |pass| !is_late(pass)).chain(all.filter(is_late))
}
