//! Makwa's fast paths: Montgomery squaring, a hash to a lane or thread. Limbs have 28 bits, so that
//! a whole column of products adds up in 64 with no carries.

use super::{MODULUS, Makwa};
use crate::family::{Memory, OnCore, OnGpu, Packing, Shape};
use num_bigint::BigUint;
use saltmine_core::kdf::finalist::{Numbers, Task};
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::{Row, Vector};
use std::num::Wrapping;
use std::sync::LazyLock;

const BITS: usize = 28;
const MASK: u64 = (1 << BITS) - 1;
/// They hold four times the modulus, so no result needs a last subtraction.
const LIMBS: usize = 74;

const THREADS: Knob = Knob { name: "threads", values: &[256, 128] };

/// The least significant first.
pub type Limbs = [u32; LIMBS];

struct Constants {
    modulus: Limbs,
    /// Times the modulus, it is -1 in the lowest limb.
    factor: u64,
    /// What undoes Montgomery's form.
    inverse: BigUint,
}

static CONSTANTS: LazyLock<Constants> = LazyLock::new(|| {
    let [limb, all] = [BITS, BITS * LIMBS].map(|bits| BigUint::from(1u8) << bits);
    let factor = &limb - MODULUS.modinv(&limb).expect("an odd modulus");
    let inverse = all.modinv(&MODULUS).expect("an odd modulus");
    Constants { modulus: limbs_of(&MODULUS), factor: limbs_of(&factor)[0].into(), inverse }
});

fn limbs_of(number: &BigUint) -> Limbs {
    let mut digits = number.to_radix_le(128);
    digits.resize(4 * LIMBS, 0);
    std::array::from_fn(|i| (0..4).map(|k| u32::from(digits[4 * i + k]) << (7 * k)).sum())
}

pub fn to_montgomery(number: BigUint) -> Limbs {
    limbs_of(&((number << (BITS * LIMBS)) % &*MODULUS))
}

pub fn from_montgomery(limbs: &Limbs) -> BigUint {
    let digits = limbs.map(|limb| [0, 7, 14, 21].map(|shift| (limb >> shift & 127) as u8));
    BigUint::from_radix_le(digits.as_flattened(), 128).expect("7 bits") * &CONSTANTS.inverse
        % &*MODULUS
}

/// Column by column. Each limb of the result replaces one that no later column reads.
#[inline(always)]
fn square<V: Vector<Scalar = u64>>(x: &mut [V; LIMBS], n: &[V; LIMBS], factor: V) {
    let (mut q, mut sum) = ([V::zero(); LIMBS], V::zero());
    for column in 0..2 * LIMBS - 1 {
        let (mut cross, mut other, middle) = (V::zero(), V::zero(), column / 2);
        for i in column.saturating_sub(LIMBS - 1)..column.div_ceil(2) {
            let j = column - i;
            cross = cross + x[i].multiply_low(x[j]);
            other = other + (q[i].multiply_low(n[j]) + q[j].multiply_low(n[i]));
        }
        if column % 2 == 0 {
            other = other + x[middle].multiply_low(x[middle]) + q[middle].multiply_low(n[middle]);
        }
        sum = sum + (cross + cross + other);
        if column < LIMBS {
            q[column] = sum.multiply_low(factor) & V::splat(MASK);
            sum = sum + q[column].multiply_low(n[0]);
        } else {
            x[column - LIMBS] = sum & V::splat(MASK);
        }
        sum = sum >> BITS;
    }
    x[LIMBS - 1] = sum;
}

#[inline(always)]
fn square_all<V: Vector<Scalar = u64>>(work: u32, states: &mut [Limbs], stop: &Stop) -> Result<()> {
    let [mut x, mut modulus] = [[V::zero(); LIMBS]; 2];
    for i in 0..LIMBS {
        modulus[i] = V::splat(CONSTANTS.modulus[i].into());
        (0..states.len()).for_each(|lane| x[i].set_lane(lane, states[lane][i].into()));
    }
    for _ in 0..=work {
        stop.check()?;
        square(&mut x, &modulus, V::splat(CONSTANTS.factor));
    }
    for (lane, state) in states.iter_mut().enumerate() {
        *state = x.each_ref().map(|limb| limb.lane(lane) as u32);
    }
    Ok(())
}

impl OnCore for Makwa {
    const PACKING: Packing = Packing::InLanes;

    fn run<R: Row, const N: usize>(
        [work, ..]: Task,
        states: &mut [Limbs],
        _: &mut Memory,
        stop: &Stop,
    ) -> Result<()> {
        if states.len() == 1 {
            return square_all::<Wrapping<u64>>(work, states, stop);
        }
        R::outlined(
            #[inline(always)]
            || square_all::<R::Wide>(work, states, stop),
        )
    }
}

impl OnGpu for Makwa {
    const KNOBS: &[Knob] = &[THREADS];

    fn program(source: Source, device: &Info, _: &Tuning) -> Source {
        // NVIDIA's compiler will not unroll so much, and would put the limbs in memory.
        let columns = match device.is_card {
            true => (0..2 * LIMBS - 1).map(|column| format!("COLUMN({column}) ")).collect(),
            false => String::from("for (u32 c = 0; c < 2 * LIMBS - 1; c++) COLUMN(c)"),
        };
        source
            .define("EVERY_COLUMN", columns)
            .define("BITS", BITS)
            .define("LIMBS", LIMBS)
            .define("MODULUS", CONSTANTS.modulus.map(|limb| limb.to_string()).join(", "))
            .define("FACTOR", CONSTANTS.factor)
            .code(include_str!("run.h"))
    }

    fn shape(_: Numbers, device: &Info, tuning: &Tuning) -> Shape {
        let threads = if device.is_card { tuning.get(&THREADS) as usize } else { 8 };
        Shape { hashes: threads, threads, bytes_per_hash: 0, per_unit: 256 / threads }
    }

    fn steps([work, ..]: Task) -> u64 {
        u64::from(work) + 1
    }
}
