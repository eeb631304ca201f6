//! Fast hashes on SIMD lanes. Masks are swept, and other guesses are packed one to a lane.

use super::Raw;
use super::messages::{MOST_LANES, Messages, Row};
use super::plan::{Costs, Plan, Sweep};
use crate::primitives::{BlockHash, Shortcut, compress_blocks, is_worth_unrolling, plain};
use crate::search::{Batch, Formula, Hit, Salt, Searcher, key_of};
use crate::{Scheme, Setting};
use saltmine_devices::{Cpu, Result, Stop};
use saltmine_lanes::{Job, Scalar, Simd, Vector};
use std::hint::black_box;
use std::marker::PhantomData;

/// Fewer guesses do not repay a plan.
const LEAST_SWEPT: usize = 2048;

pub struct CpuSearcher<H: 'static> {
    scheme: &'static Raw<H>,
    simd: Simd,
    width: usize,
}

/// SHA's shortcuts rely on a kernel's compiler to lift the fixed words out of the loop.
const fn takes_shortcut<H: BlockHash>() -> bool {
    H::DIGEST_BYTES <= 16
}

impl<H: Shortcut> CpuSearcher<H> {
    pub fn new(scheme: &'static Raw<H>, cpu: &Cpu) -> Self {
        let sample = Sample::<H>(PhantomData);
        let simd = cpu.fastest(sample);
        Self { scheme, simd, width: simd.run(sample) }
    }

    fn costs(&self, batch: &Batch<'_>) -> Costs {
        let is_short = takes_shortcut::<H>() && batch.salts[0].only_digest().is_some();
        let steps = if is_short { H::steps } else { |_| 64 };
        Costs { steps, setup: 800.0, lanes: self.width as u64, longest_loop: u64::MAX }
    }

    fn sweep(&self, plan: &Plan<H>, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (mut blocks, mut hits) = (Blocks::<H>::new(), Vec::new());
        for Sweep { lanes, values } in plan.sweeps(batch.range.clone()) {
            for (place, salt) in batch.salts.iter().enumerate() {
                let blank = plan.blank(&salt.setting.salt);
                for first in lanes.clone().step_by(self.width) {
                    stop.check()?;
                    let count = self.width.min((lanes.end - first) as usize);
                    (0..count).for_each(|i| blocks.set(i, plan.fixed(blank, first + i as u64)));
                    let (varying, looped) = (plan.varying, &plan.values[values.clone()]);
                    let found =
                        self.simd.run(Looping { blocks: &blocks, varying, values: looped, salt });
                    hits.extend(found.into_iter().filter(|(i, _)| *i < count).map(|(i, value)| {
                        Hit {
                            salt: place,
                            guess: plan.guess(first + i as u64, values.start + value),
                        }
                    }));
                }
            }
        }
        hits.retain(|hit| self.scheme.opens(batch.salts[hit.salt], &batch.guesses.get(hit.guess)));
        Ok(hits)
    }

    fn pack(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let mut blocks = Blocks::<H>::new();
        let mut compute = |messages: &Messages<H>, places: &mut Vec<Hit>, hits: &mut Vec<Hit>| {
            messages.transpose(places.len(), &mut blocks.0);
            let [first, second] = self.simd.run(&blocks);
            for (lane, place) in places.drain(..).enumerate() {
                let (salt, key) =
                    (batch.salts[place.salt], plain::key::<H>(first[lane], second[lane]));
                if salt.filter().passes(key as u32) && salt.wants(key) {
                    hits.push(place);
                }
            }
            stop.check()
        };
        let (mut messages, mut places, mut hits) =
            (Messages::new(self.scheme.form), Vec::new(), Vec::new());
        batch.guesses.try_for_each(batch.range.clone(), |guess, word| {
            for salt in batch.salts_of(guess) {
                if messages.set(places.len(), word, &batch.salts[salt].setting.salt) {
                    places.push(Hit { salt, guess });
                } else {
                    hits.extend(
                        self.scheme.opens(batch.salts[salt], word).then_some(Hit { salt, guess }),
                    );
                    stop.check()?;
                }
                if places.len() == self.width {
                    compute(&messages, &mut places, &mut hits)?;
                }
            }
            Ok(())
        })?;
        compute(&messages, &mut places, &mut hits)?;
        Ok(hits)
    }
}

impl<H: Shortcut> Raw<H> {
    pub(super) fn opens(&self, salt: &Salt, guess: &[u8]) -> bool {
        salt.wants(key_of(&self.reference(guess, &salt.setting)))
    }
}

impl<H: Shortcut> Searcher for CpuSearcher<H> {
    fn width(&self, _: &Setting) -> usize {
        self.width
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        if let Some(Formula::Mask(mask)) = batch.guesses.formula()
            && batch.range.len() >= LEAST_SWEPT
            && let Some(plan) = Plan::new(mask, batch, self.scheme.form, &self.costs(batch))
        {
            return self.sweep(&plan, batch, stop);
        }
        self.pack(batch, stop)
    }

    fn variant(&self) -> String {
        self.simd.to_string()
    }
}

/// A block in each lane. As a job, it gives the first two words of their digests.
struct Blocks<H: BlockHash>([Row<H>; 16]);

impl<H: BlockHash> Blocks<H> {
    fn new() -> Self {
        Self([[H::Scalar::default(); MOST_LANES]; 16])
    }

    #[inline]
    fn set(&mut self, lane: usize, block: [H::Scalar; 16]) {
        self.0.iter_mut().zip(block).for_each(|(row, word)| row[lane] = word);
    }

    #[inline(always)]
    fn load<V: Vector<Scalar = H::Scalar>>(&self) -> [V; 16] {
        let mut block = [V::zero(); 16];
        for (word, row) in block.iter_mut().zip(&self.0) {
            *word = V::load(row);
        }
        block
    }
}

#[inline(always)]
fn first_state<H: BlockHash, V: Vector<Scalar = H::Scalar>>() -> [V; 8] {
    let mut state = [V::zero(); 8];
    for (word, &first) in state.iter_mut().zip(H::IV) {
        *word = V::splat(first);
    }
    state
}

#[inline(always)]
fn digest_starts<H: BlockHash, V: Vector<Scalar = H::Scalar>>(
    block: &[V; 16],
    starts: &mut [Row<H>; 2],
) {
    let mut state = first_state::<H, V>();
    compress_blocks::<H, V>(&mut state, block);
    state[0].store(&mut starts[0]);
    state[1].store(&mut starts[1]);
}

impl<H: BlockHash> Job for &Blocks<H> {
    type Scalar = H::Scalar;
    type Output = [Row<H>; 2];
    const MAX_INTERLEAVE: usize = H::MAX_INTERLEAVE;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> Self::Output {
        let mut starts = [[H::Scalar::default(); MOST_LANES]; 2];
        V::outlined(
            #[inline(always)]
            || digest_starts::<H, V>(&self.load(), &mut starts),
        );
        starts
    }
}

/// Each block with each value. Gives the lanes and values that may be hits.
struct Looping<'a, H: BlockHash> {
    blocks: &'a Blocks<H>,
    varying: usize,
    values: &'a [H::Scalar],
    salt: &'a Salt,
}

impl<H: Shortcut> Looping<'_, H> {
    /// Compares one word with the only target's.
    #[inline(always)]
    fn by_one_word<V: Vector<Scalar = H::Scalar>>(&self, digest: &[u8]) -> Vec<(usize, usize)> {
        let (mut block, mut words, mut found) =
            (self.blocks.load::<V>(), [V::zero(); 8], Vec::new());
        for (word, value) in words.iter_mut().zip(plain::words::<H>(digest)) {
            *word = V::splat(value);
        }
        // A digest's last word is the first to be ready.
        let (last, fixed, zero) = (H::IV.len() - 1, block[self.varying], H::Scalar::default());
        let (aim, steps) = match const { takes_shortcut::<H>() } {
            true => (H::aim(&words, &block, self.varying), H::steps(self.varying)),
            false => (words[last], 0),
        };
        let mut differences = [zero; MOST_LANES];
        for (place, &value) in self.values.iter().enumerate() {
            block[self.varying] = fixed ^ V::splat(value);
            let probe = if const { takes_shortcut::<H>() } {
                H::probe(&block, self.varying, steps, &[V::splat(value)])
            } else {
                let mut state = first_state::<H, V>();
                H::compress_unrolled(&mut state, &block);
                state[last]
            };
            (probe ^ aim).store(&mut differences);
            if differences[..V::LANES].iter().fold(false, |any, &lane| any | (lane == zero)) {
                found.extend((0..V::LANES).filter(|&i| differences[i] == zero).map(|i| (i, place)));
            }
        }
        found
    }

    #[inline(always)]
    fn by_filter<V: Vector<Scalar = H::Scalar>>(&self) -> Vec<(usize, usize)> {
        let (mut block, mut found) = (self.blocks.load::<V>(), Vec::new());
        let (fixed, filter) = (block[self.varying], self.salt.filter());
        let mut starts = [[H::Scalar::default(); MOST_LANES]; 2];
        for (place, &value) in self.values.iter().enumerate() {
            block[self.varying] = fixed ^ V::splat(value);
            digest_starts::<H, V>(&block, &mut starts);
            let key = |lane: usize| plain::key::<H>(starts[0][lane], starts[1][lane]);
            // Without a branch, the reads overlap.
            let passed = (0..V::LANES)
                .fold(0u64, |all, i| all | u64::from(filter.passes(key(i) as u32)) << i);
            if passed != 0 {
                let is_hit = |&i: &usize| passed >> i & 1 != 0 && self.salt.wants(key(i));
                found.extend((0..V::LANES).filter(is_hit).map(|i| (i, place)));
            }
        }
        found
    }
}

impl<H: Shortcut> Job for Looping<'_, H> {
    type Scalar = H::Scalar;
    type Output = Vec<(usize, usize)>;
    const MAX_INTERLEAVE: usize = H::MAX_INTERLEAVE;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> Self::Output {
        match self.salt.only_digest() {
            Some(digest)
                if const {
                    takes_shortcut::<H>() || H::Scalar::BITS == 32 && is_worth_unrolling::<V>()
                } =>
            {
                V::outlined(
                    #[inline(always)]
                    || self.by_one_word::<V>(digest),
                )
            }
            _ => V::outlined(
                #[inline(always)]
                || self.by_filter::<V>(),
            ),
        }
    }
}

/// A short sweep of nothing, to time a variant by. Returns its lanes.
#[derive(Clone, Copy)]
struct Sample<H>(PhantomData<H>);

impl<H: Shortcut> Job for Sample<H> {
    type Scalar = H::Scalar;
    type Output = usize;
    const MAX_INTERLEAVE: usize = H::MAX_INTERLEAVE;

    fn run<V: Vector<Scalar = H::Scalar>>(self) -> usize {
        let salt = &Salt::of(&super::MD5, Setting::new(&[], &[]), &[[1; 64]]);
        let (blocks, values) = (&Blocks::<H>::new(), &[H::Scalar::default(); 500]);
        black_box(black_box(Looping { blocks, varying: 0, values, salt }).run::<V>());
        V::LANES
    }
}
