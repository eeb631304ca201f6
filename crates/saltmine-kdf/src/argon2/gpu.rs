//! Argon2 on a GPU, for as many hashes at once as its memory holds. Lanes may only read each
//! other's finished slices, so no launch crosses a slice's end.
#![expect(unsafe_code)]

use super::indexing::{Matrix, SLICES};
use super::outer::{self, Words};
use saltmine_core::Kdf;
use saltmine_core::Setting;
use saltmine_core::kdf::argon2::Argon2;
use saltmine_core::{Batch, Hit, Pair};
use saltmine_devices::gpu::{Argument, Gpu, Info, Kernel, Knob, Pace, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_search::by_digests;
use saltmine_search::gpu::Tunable;
use std::sync::Arc;

const LANES_PER_UNIT: Knob = Knob { name: "lanes-per-unit", values: &[16, 8] };
const WARP: usize = 32;
/// More lanes than this go to the CPU, since each has two blocks that the host computes.
const MAX_LANES: u32 = 1 << 12;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::NoUninit)]
struct Stretch {
    kind: u32,
    passes: u32,
    lanes: u32,
    length: u32,
    pass: u32,
    slice: u32,
    is_independent: u32,
    keeps_old: u32,
    first: u32,
    end: u32,
    is_last: u32,
}

fn slot_bytes(matrix: Matrix) -> u64 {
    u64::from(matrix.blocks()) * size_of::<Words>() as u64
}

pub struct FillKernel {
    gpu: Arc<Gpu>,
    kernel: Kernel,
    /// How many lanes keep the device busy.
    lanes: usize,
    /// Counts the blocks of one lane, times how far the device is overfilled.
    pace: Pace,
}

impl FillKernel {
    fn fill(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        let matrix = Matrix::of(wave[0].setting());
        let ends: Vec<Words> =
            wave.iter().flat_map(|pair| outer::first_blocks(matrix, pair)).collect();
        let mut buffer = self.gpu.buffer(size_of_val(&ends[..]))?;
        buffer.write(&ends)?;

        let (lanes, length) = (wave.len() * matrix.p as usize, matrix.segment_blocks());
        let mut turn = self.gpu.turn();
        let slots = turn.slots(slot_bytes(matrix), wave.len())?;
        for segment in matrix.slices() {
            let is_last = segment.pass + 1 == matrix.t && segment.slice + 1 == SLICES;
            self.pace.split(length as usize, lanes.div_ceil(self.lanes / 2), stop, |blocks| {
                let stretch = Stretch {
                    kind: matrix.kind as u32,
                    passes: matrix.t,
                    lanes: matrix.p,
                    length,
                    pass: segment.pass,
                    slice: segment.slice,
                    is_independent: matrix.is_independent(segment).into(),
                    keeps_old: matrix.keeps_old(segment).into(),
                    first: blocks.start as u32,
                    end: blocks.end as u32,
                    is_last: is_last.into(),
                };
                let arguments =
                    [Argument::Slots(&slots), Argument::Buffer(&buffer), Argument::value(&stretch)];
                // SAFETY: `fill.h` takes these. Each hash has a slot for its blocks, and each lane two ends.
                unsafe { turn.launch_groups(&self.kernel, lanes, WARP, &arguments) }
            })?;
        }
        drop((slots, turn));
        let digest = |own: &[Words]| outer::digest_from(matrix, own.iter().step_by(2).copied());
        Ok(buffer.read(ends.len())?.chunks(2 * matrix.p as usize).flat_map(digest).collect())
    }
}

impl Tunable for FillKernel {
    const TRIAL_WIDTHS: usize = 1;

    fn trial(family: Kdf) -> Kdf {
        Argon2::usual(Argon2::of(family).kind).into()
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        &[LANES_PER_UNIT]
    }

    fn program(_: Kdf, device: &Info, _: &Tuning) -> Source {
        // In one loop for both kinds of slice, a card waits for loads that it does not need yet. A
        // CPU's driver is slow to compile a second.
        Source::default()
            .share(2 * size_of::<Words>())
            .define("HAS_TWO_LOOPS", u8::from(device.is_card))
            .code(include_str!("fill.h"))
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let [kernel] = gpu.kernels(&Self::program(family, &gpu.info, tuning), ["argon2_fill"])?;
        let lanes = gpu.info.units * tuning.get(&LANES_PER_UNIT) as usize;
        Ok(Self { gpu: gpu.clone(), kernel, lanes, pace: Pace::default() })
    }

    fn width(&self, setting: &Setting) -> usize {
        let matrix = Matrix::of(setting);
        // The kernel counts the blocks of two rounds of a lane in 32 bits.
        if matrix.p > MAX_LANES || matrix.m >= 1 << 31 {
            return 0;
        }
        (self.lanes / matrix.p as usize).max(1).min(self.gpu.capacity(slot_bytes(matrix)))
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        by_digests(batch, &|setting| self.width(setting), &|wave| self.fill(wave, stop))
    }

    fn digests(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        self.fill(wave, stop)
    }

    fn usage(&self) -> Option<Usage> {
        self.kernel.usage.clone()
    }
}
