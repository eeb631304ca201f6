//! POMELO's fast paths. Both fetch ahead: a step's addresses are all but certain six steps before.

use super::{Element, Pomelo, REACH, State, elements, next_random};
use crate::family::quads::{self, PREFETCH, THREADS_PER_GROUP, THREADS_PER_HASH, WARPS_PER_UNIT};
use crate::family::{Memory, OnCore, OnGpu, Packing, Shape};
use saltmine_core::kdf::finalist::{Design, Numbers, Task};
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::{Interleave, Quad, Row, prefetch};

const AHEAD: usize = 6;
/// The steps that share one draw of the global index.
const RUN: usize = 32;
/// How many runs without lookups take a GPU as long as one with them.
const QUICK_RUNS: usize = 8;

/// Where the last 13 elements are kept: in registers, in shared memory, or only in global memory.
const RECENT: Knob = Knob { name: "recent-private-shared-global", values: &[0, 1, 2] };
/// Few suit the first half, whose lookups are the same for a warp's hashes, and many the second.
const SIDE_BY_SIDE: Knob = Knob { name: "elements-side-by-side", values: &[2, 1, 4] };

/// Marks its branch as the unlikely one.
#[cold]
fn rarely() {}

/// One hash's memory, whose indices count round.
struct Ring<'a>(&'a mut [Element]);

impl Ring<'_> {
    #[inline(always)]
    fn at(&mut self, index: usize) -> &mut Element {
        &mut self.0[index & (self.0.len() - 1)]
    }

    #[inline(always)]
    fn feedback<Q: Quad>(&mut self, i: usize, own: Q) -> Q {
        let [a, b, c, d] = seq_macro::seq!(K in 0..4 {
            [#(Q::load(self.at(i.wrapping_sub([2, 3, 7, 13][K]))),)*]
        });
        (own + (((a ^ b) + c) ^ d)).turn(3).rotate_left(17)
    }

    /// Mixes `own`, which is to be element `i`, with element `other`.
    #[inline(always)]
    fn exchange<Q: Quad>(&mut self, i: usize, own: Q, other: usize, shift: usize) -> Q {
        let is_itself = (i ^ other) & (self.0.len() - 1) == 0;
        if is_itself {
            rarely();
            let own = own + (own << 1);
            return own + (own << shift);
        }
        let theirs = Q::load(self.at(other));
        let own = own + (theirs << 1);
        (theirs + (own << shift)).store(self.at(other));
        own
    }
}

#[inline(always)]
fn local(i: usize, random: u64) -> usize {
    (i + random as usize % 8192).wrapping_sub(4096)
}

/// The run of steps from `first` on. Returns the next random number.
#[inline(always)]
fn mix<Q: Quad, const IS_FIXED: bool>(ring: &mut Ring<'_>, first: usize, mut random: u64) -> u64 {
    let global = (random as usize >> 16) + 1;
    (0..RUN / 2 + 1).for_each(|line| prefetch(ring.at(global + 2 * line)));
    let mut coming = (0..AHEAD).fold(random, |random, _| next_random(random));
    for i in first..first + RUN {
        let guess = if IS_FIXED { coming } else { ring.at(i.wrapping_sub(8 - AHEAD))[0] };
        prefetch(ring.at(local(i + AHEAD, guess)));
        let own = Q::load(ring.at(i));
        let own = ring.feedback(i, own);
        let own = ring.exchange(i, own, local(i, random), 2);
        ring.exchange(i, own, global + i - first, 3).store(ring.at(i));
        coming = next_random(coming);
        random = if IS_FIXED { next_random(random) } else { ring.at(i - 7)[0] };
    }
    random
}

#[inline(always)]
fn hash<Q: Quad>(t: u32, state: &mut State, mut ring: Ring<'_>, stop: &Stop) -> Result<()> {
    let count = ring.0.len();
    ring.0[..REACH].copy_from_slice(&state.ends);
    for i in REACH..count {
        ring.feedback(i, Q::zero()).store(ring.at(i));
    }
    let mut random = state.random;
    for first in (0..count << t).step_by(RUN) {
        stop.check()?;
        random = if first < count << t >> 1 {
            mix::<Q, true>(&mut ring, first, random)
        } else {
            mix::<Q, false>(&mut ring, first, random)
        };
    }
    for i in 0..count {
        let own = Q::load(ring.at(i));
        ring.feedback(i, own).store(ring.at(i));
    }
    state.ends.copy_from_slice(&ring.0[count - REACH..]);
    Ok(())
}

impl OnCore for Pomelo {
    // Neighbouring steps overlap, and a second hash would only crowd the cache.
    const PACKING: Packing = Packing::Interleaved(Interleave::always(1));

    fn run<R: Row, const N: usize>(
        [t, m, _]: Task,
        states: &mut [State],
        memory: &mut Memory,
        stop: &Stop,
    ) -> Result<()> {
        R::outlined(
            #[inline(always)]
            || {
                hash::<R::Quad>(
                    t,
                    &mut states[0],
                    Ring(&mut memory.as_chunks_mut().0[..elements(m)]),
                    stop,
                )
            },
        )
    }
}

impl OnGpu for Pomelo {
    const KNOBS: &[Knob] =
        &[PREFETCH, SIDE_BY_SIDE, THREADS_PER_HASH, THREADS_PER_GROUP, RECENT, WARPS_PER_UNIT];
    const TRIAL: Option<Numbers> = Some([1, 11, 0]);

    fn program(source: Source, device: &Info, tuning: &Tuning) -> Source {
        let shared_bytes = 16 * size_of::<Element>() * quads::shape(0, device, tuning).hashes;
        quads::describe(source, device, tuning)
            .share(if tuning.get(&RECENT) == 1 { shared_bytes } else { 16 })
            .define("RECENT_PLACE", tuning.get(&RECENT))
            .define("SIDE_BY_SIDE", tuning.get(&SIDE_BY_SIDE))
            .define("PREFETCHES", quads::prefetches(&PREFETCH, device, tuning))
            .define("QUICK_RUNS", QUICK_RUNS)
            .define("AHEAD", AHEAD)
            .code(include_str!("run.h"))
    }

    fn shape(numbers: Numbers, device: &Info, tuning: &Tuning) -> Shape {
        quads::shape(Self::cost(numbers).memory, device, tuning)
    }

    fn steps([t, m, _]: Task) -> u64 {
        (elements(m) / RUN / QUICK_RUNS) as u64 * (2 + ((QUICK_RUNS as u64) << t))
    }
}
