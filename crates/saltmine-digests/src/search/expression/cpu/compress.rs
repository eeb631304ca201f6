//! Each primitive, from rows to rows.

use super::{LANES, Row};
use crate::functions::{
    BlockHash, Md4, Md5, Ripemd160, Sha1, Sha256, Sha512, compress_blocks, keccak,
};
use crate::search::expression::circuit::Register;
use crate::search::expression::layout::{Layout, Primitive};
use saltmine_core::kdf::digest::Function;
use saltmine_devices::{Cpu, Timed};
use saltmine_lanes::{Interleave, Job, Scalar, Simd, Vector};
use std::marker::PhantomData;

/// A step's operands.
pub struct Operands<'a> {
    pub earlier: &'a [Row],
    pub read: &'a [Register],
    pub to: &'a mut [Row],
}

pub type Compress = fn(Simd, Operands<'_>);

/// The primitive of `function`, and its fastest variant.
pub fn fastest(function: Function, cpu: &Cpu) -> (Simd, Compress) {
    fn unit<H: BlockHash>(cpu: &Cpu) -> (Simd, Compress) {
        let simd = cpu.fastest::<Compressing<'_, H>>().0;
        (simd, |simd, operands| simd.run(Compressing::<H>(operands, PhantomData)))
    }
    match Layout::of(function).primitive {
        Primitive::Md4 => unit::<Md4>(cpu),
        Primitive::Md5 => unit::<Md5>(cpu),
        Primitive::Sha1 => unit::<Sha1>(cpu),
        Primitive::Sha256 => unit::<Sha256>(cpu),
        Primitive::Sha512 => unit::<Sha512>(cpu),
        Primitive::Ripemd160 => unit::<Ripemd160>(cpu),
        Primitive::Keccak => {
            let compress: Compress = |simd, operands| simd.run(Permuting(operands));
            (cpu.fastest::<Permuting<'_>>().0, compress)
        }
    }
}

impl Operands<'_> {
    /// Word number `word` among those that it reads. A wide one has the `high` half at 0 or 1.
    #[inline(always)]
    fn load<V: Vector>(&self, word: usize, high: usize, first: usize) -> V {
        let (row, mut lanes) = (
            |place: usize| &self.earlier[self.read[place]].0[first..][..V::LANES],
            [Default::default(); LANES],
        );
        if V::Scalar::BYTES == 4 {
            return V::load(bytemuck::cast_slice(row(word)));
        }
        let halves = row(2 * word + high).iter().zip(row(2 * word + 1 - high));
        for (lane, (&high, &low)) in lanes.iter_mut().zip(halves) {
            *lane = Scalar::truncate(u64::from(high) << 32 | u64::from(low));
        }
        V::load(&lanes)
    }

    #[inline(always)]
    fn store<V: Vector>(&mut self, word: usize, high: usize, first: usize, value: V) {
        if V::Scalar::BYTES == 4 {
            return value.store(bytemuck::cast_slice_mut(&mut self.to[word].0[first..]));
        }
        let mut lanes = [Default::default(); LANES];
        value.store(&mut lanes);
        for (half, shift) in [(high, 32), (1 - high, 0)] {
            for (to, &lane) in
                self.to[2 * word + half].0[first..].iter_mut().zip(&lanes[..V::LANES])
            {
                *to = (lane.into() >> shift) as u32;
            }
        }
    }
}

/// Times `job` on blank rows, given how many it reads.
fn sample(read: usize, job: impl Fn(Operands<'_>)) -> usize {
    let (earlier, read, mut to) = ([Row::splat(0)], vec![0; read], vec![Row::splat(0); read]);
    (0..50).for_each(|_| job(Operands { earlier: &earlier, read: &read, to: &mut to }));
    std::hint::black_box(to);
    LANES
}

struct Compressing<'a, H>(Operands<'a>, PhantomData<H>);

impl<H: BlockHash> Job for Compressing<'_, H> {
    type Scalar = H::Scalar;
    type Output = ();
    const INTERLEAVE: Interleave = H::INTERLEAVE;
    const IS_SHA256: bool = H::IS_SHA256;

    fn run<V: Vector<Scalar = H::Scalar>>(mut self) {
        V::outlined(
            #[inline(always)]
            || {
                let mut words = [V::zero(); 8 + 16];
                for first in (0..LANES).step_by(V::LANES) {
                    let words = &mut words[..H::IV.len() + 16];
                    for (number, word) in words.iter_mut().enumerate() {
                        *word = self.0.load(number, 0, first);
                    }
                    let (state, block) = words.split_at_mut(H::IV.len());
                    compress_blocks::<H, V>(state, block);
                    for (number, &word) in state.iter().enumerate() {
                        self.0.store(number, 0, first, word);
                    }
                }
            },
        );
    }
}

impl<H: BlockHash> Timed for Compressing<'_, H> {
    fn sample<V: Vector<Scalar = H::Scalar>>() -> usize {
        sample(48, |operands| Compressing::<H>(operands, PhantomData).run::<V>())
    }
}

/// Takes a block into SHA-3's state.
struct Permuting<'a>(Operands<'a>);

impl Job for Permuting<'_> {
    type Scalar = u64;
    type Output = ();
    const INTERLEAVE: Interleave = Interleave::always(1);

    fn run<V: Vector<Scalar = u64>>(mut self) {
        V::outlined(
            #[inline(always)]
            || {
                for first in (0..LANES).step_by(V::LANES) {
                    let mut loaded = [V::zero(); 25];
                    for number in 0..self.0.read.len() / 2 {
                        loaded[number % 25] = loaded[number % 25] ^ self.0.load(number, 1, first);
                    }
                    let mut state = loaded;
                    for constant in keccak::CONSTANTS {
                        keccak::round(&mut state, V::splat(constant));
                    }
                    for (number, word) in state.into_iter().enumerate() {
                        self.0.store(number, 1, first, word);
                    }
                }
            },
        );
    }
}

impl Timed for Permuting<'_> {
    fn sample<V: Vector<Scalar = u64>>() -> usize {
        sample(50, |operands| Permuting(operands).run::<V>())
    }
}
