//! Parallel's fast paths. One password fills all lanes of a core, or a warp.

use super::{Parallel, State, hashes};
use crate::family::{Memory, OnCore, OnGpu, Packing, Shape};
use saltmine_core::kdf::finalist::{Numbers, Task};
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_digests::{BlockHash, Sha512};
use saltmine_lanes::{Interleave, Row, Style, Vector};
use seq_macro::seq;

const WARP: usize = 32;
const WARPS_PER_GROUP: Knob = Knob { name: "warps-per-group", values: &[4, 12, 8] };

#[inline(always)]
fn sum_up<V: Vector<Scalar = u64>>(count: u64, state: &mut State, stop: &Stop) -> Result<()> {
    let (mut block, mut sum) = ([V::zero(); 16], [V::zero(); 8]);
    (0..V::LANES).for_each(|lane| block[0].set_lane(lane, lane as u64));
    seq!(I in 1..9 { block[I] = V::splat(state.key[usize::wrapping_sub(I, 1)]); });
    (block[9], block[15]) = (V::splat(1 << 63), V::splat(8 * 72));
    for _ in 0..count / V::LANES as u64 {
        stop.check()?;
        let mut hash = seq!(I in 0..8 { [#(V::splat(Sha512::IV[I]),)*] });
        Sha512::compress(&mut hash, &block);
        seq!(I in 0..8 { sum[I] = sum[I] ^ hash[I]; });
        block[0] = block[0] + V::splat(V::LANES as u64);
    }
    state.sum = sum.map(|word| (0..V::LANES).fold(0, |all, lane| all ^ word.lane(lane)));
    Ok(())
}

impl OnCore for Parallel {
    const PACKING: Packing = Packing::Interleaved(Interleave::always(1));

    fn run<R: Row, const N: usize>(
        [t, ..]: Task,
        states: &mut [State],
        _: &mut Memory,
        stop: &Stop,
    ) -> Result<()> {
        R::outlined(
            #[inline(always)]
            || sum_up::<R::Wide>(hashes(t), &mut states[0], stop),
        )
    }
}

impl OnGpu for Parallel {
    const KNOBS: &[Knob] = &[WARPS_PER_GROUP];

    fn program(source: Source, _: &Info, _: &Tuning) -> Source {
        Sha512::traced(source, Style::default()).code(include_str!("run.h"))
    }

    fn shape(_: Numbers, device: &Info, tuning: &Tuning) -> Shape {
        let hashes = if device.is_nvidia { tuning.get(&WARPS_PER_GROUP) as usize } else { 1 };
        Shape { hashes, threads: WARP * hashes, bytes_per_hash: 0, per_unit: 24 / hashes }
    }

    fn steps([t, ..]: Task) -> u64 {
        hashes(t) / WARP as u64
    }
}
