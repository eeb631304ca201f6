//! An iterated hash as three kernels: start, loop and finish. Each lane's state stays on the
//! device.
#![expect(unsafe_code)]

use super::upload::rounds;
use super::{Lanes, Upload};
use saltmine_core::{Batch, Hit, Salt, Span};
use saltmine_devices::gpu::{Argument, Buffer, Gpu, Kernel, Knob, Pace, Tuning, Turn};
use saltmine_devices::{Result, Stop};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// The threads of a group.
pub const GROUP: Knob = Knob { name: "group", values: &[256, 64, 128, 512] };
/// How many hashes each multiprocessor gets in one pass.
pub const LANES_PER_UNIT: Knob = Knob { name: "lanes-per-unit", values: &[16384, 4096, 32768] };
/// Whether a group's warps wait for each other in every round, and so share instruction fetches.
pub const IN_STEP: Knob = Knob { name: "in-step", values: &[0, 1] };
const MAX_STATE_BYTES: usize = 256 << 20;

/// A loop kernel.
pub struct Loop {
    /// The kernel.
    pub kernel: Kernel,
    hashes_per_thread: usize,
    /// Counts bytes hashed.
    pace: Pace,
}

impl Loop {
    /// One whose threads each do so many hashes.
    pub fn new(kernel: Kernel, hashes_per_thread: usize) -> Self {
        Self { kernel, hashes_per_thread, pace: Pace::default() }
    }

    /// Its rounds a second. It should take as long for any state.
    ///
    /// # Safety
    ///
    /// It must never read its batch, and must be sound for any `state_bytes` in each lane.
    pub unsafe fn measure(
        &self,
        gpu: &Arc<Gpu>,
        state_bytes: usize,
        tuning: &Tuning,
    ) -> Result<f64> {
        let count = lanes_per_pass(gpu, tuning, state_bytes);
        let (state, group) = (&gpu.buffer(count * state_bytes)?, tuning.get(&GROUP) as usize);
        let pass =
            Pass { batch: Argument::Buffer(state), lanes: Lanes::blank(count), state, group };
        let (mut turn, threads) = (gpu.turn(), count.div_ceil(self.hashes_per_thread));
        self.pace.measure(count, |rounds| {
            // SAFETY: the caller vouches for the kernel, and the state has room for every lane.
            unsafe { pass.launch(&mut turn, &self.kernel, threads, rounds) }
        })
    }
}

/// The arguments that the start and the loop keep over their launches.
struct Pass<'a> {
    batch: Argument<'a>,
    lanes: Lanes,
    state: &'a Buffer,
    group: usize,
}

impl Pass<'_> {
    /// # Safety
    ///
    /// `kernel` must be sound for a batch, its lanes, their state and the two ends of `range`.
    unsafe fn launch(
        &self,
        turn: &mut Turn<'_>,
        kernel: &Kernel,
        threads: usize,
        range: Range<usize>,
    ) -> Result<Duration> {
        let (first, end) = (range.start as u32, range.end as u32);
        let (lanes, state) = (Argument::value(&self.lanes), Argument::Buffer(self.state));
        let arguments = [self.batch, lanes, state, Argument::value(&first), Argument::value(&end)];
        // SAFETY: the caller promises the same.
        unsafe { turn.launch(kernel, threads, self.group, &arguments) }
    }
}

fn lanes_per_pass(gpu: &Gpu, tuning: &Tuning, state_bytes: usize) -> usize {
    let per_unit = tuning.get(&LANES_PER_UNIT) as usize / if gpu.info.is_card { 1 } else { 16 };
    (gpu.info.units * per_unit).min(MAX_STATE_BYTES / state_bytes / gpu.fill() * gpu.fill())
}

/// One search's constants.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    /// The batch.
    pub batch: &'a Batch<'a>,
    /// Its copy on the device.
    pub upload: &'a Upload,
    /// The sizes to launch with.
    pub tuning: &'a Tuning,
    /// Ends the search early.
    pub stop: &'a Stop,
}

/// The bytes that one lane keeps, that it hashes at the start, and that it hashes in a round.
pub struct Sizes {
    /// What it keeps.
    pub state: usize,
    /// What it hashes at the start.
    pub start: usize,
    /// What it hashes in a round.
    pub round: usize,
}

/// The kernels around a loop.
pub struct Split {
    /// Their device.
    pub gpu: Arc<Gpu>,
    start: Kernel,
    /// Counts bytes hashed.
    start_pace: Pace,
    finish: Kernel,
}

impl Split {
    /// `start` and `finish` are shared by every loop.
    pub fn new(gpu: &Arc<Gpu>, start: Kernel, finish: Kernel) -> Self {
        Self { gpu: gpu.clone(), start, start_pace: Pace::default(), finish }
    }

    /// A span's hits, and the time that its loop took.
    ///
    /// # Safety
    ///
    /// Each kernel takes the batch, its lanes and their state, and then the finish its hits and the
    /// others a range. They must be sound for `span` of the uploaded batch, with that size of state.
    pub unsafe fn run(
        &self,
        work: Work<'_>,
        span: &Span,
        looping: &Loop,
        sizes: Sizes,
    ) -> Result<(Vec<Hit>, Duration)> {
        let mut hits = Vec::new();
        let finish = &mut |turn: &mut Turn<'_>, pass: &Pass<'_>| {
            hits.extend(work.upload.collect(|found| {
                let arguments =
                    [pass.batch, Argument::value(&pass.lanes), Argument::Buffer(pass.state), found];
                // SAFETY: the caller vouches for the kernel, and `collect` tells it how many hits fit.
                unsafe {
                    turn.launch(&self.finish, pass.lanes.count as usize, pass.group, &arguments)
                }
                .map(drop)
            })?);
            Ok(())
        };
        // SAFETY: the caller promises the same.
        let time = unsafe { self.passes(work, span, (looping, sizes), finish) }?;
        Ok((hits, time))
    }

    /// The state of each pass after its loop, in place of any finish.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run).
    pub unsafe fn states<T: bytemuck::Pod>(
        &self,
        work: Work<'_>,
        span: &Span,
        looping: &Loop,
        sizes: Sizes,
    ) -> Result<Vec<Vec<T>>> {
        let (mut states, each) = (Vec::new(), sizes.state / size_of::<T>());
        let read = &mut |_: &mut Turn<'_>, pass: &Pass<'_>| {
            pass.state.read(each * pass.lanes.count as usize).map(|state| states.push(state))
        };
        // SAFETY: the caller promises the same.
        unsafe { self.passes(work, span, (looping, sizes), read) }?;
        Ok(states)
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run).
    unsafe fn passes(
        &self,
        Work { batch, upload, tuning, stop }: Work<'_>,
        span: &Span,
        (looping, sizes): (&Loop, Sizes),
        finish: &mut dyn FnMut(&mut Turn<'_>, &Pass<'_>) -> Result<()>,
    ) -> Result<Duration> {
        let salts = &batch.salts[span.salts.clone()];
        let rounds = salts.iter().map(|salt| rounds(salt.setting.kdf)).max().unwrap_or(0) as usize;
        let (total, fill) = (batch.hashes_in(span), self.gpu.fill());
        let passes = total.div_ceil(lanes_per_pass(&self.gpu, tuning, sizes.state).max(fill));
        let per_pass = total.div_ceil(passes).next_multiple_of(fill);
        let state = self.gpu.buffer(per_pass * sizes.state)?;
        let group = tuning.get(&GROUP) as usize;

        let mut time = Duration::ZERO;
        let turn = &mut self.gpu.turn();
        for first in (0..total).step_by(per_pass) {
            let count = per_pass.min(total - first);
            let lanes = upload.lanes(span, first..first + count);
            let pass = Pass { batch: upload.argument(), lanes, state: &state, group };
            let fills = count.div_ceil(fill);
            self.start_pace.split(fills, fill * sizes.start, stop, |fills| {
                let lanes = fills.start * fill..count.min(fills.end * fill);
                // SAFETY: the caller vouches for the kernel, and the state has room for these lanes.
                unsafe { pass.launch(turn, &self.start, lanes.len(), lanes) }
            })?;
            let threads = count.div_ceil(looping.hashes_per_thread);
            time += looping.pace.split(rounds, fills * fill * sizes.round, stop, |rounds| {
                // SAFETY: the caller vouches for the kernel, and the state has room for these lanes.
                unsafe { pass.launch(turn, &looping.kernel, threads, rounds) }
            })?;
            finish(turn, &pass)?;
        }
        Ok(time)
    }
}

/// Splits the salts into stretches of one `class` that have at least `least` hashes, each with that
/// class, and mixed stretches between them.
pub fn salt_stretches<C: PartialEq>(
    batch: &Batch<'_>,
    least: usize,
    class: impl Fn(&Salt) -> C,
) -> Vec<(Range<usize>, Option<C>)> {
    let mut stretches: Vec<(Range<usize>, Option<C>)> = Vec::new();
    let mut first = 0;
    for alike in batch.salts.chunk_by(|a, b| class(a) == class(b)) {
        let salts = first..first + alike.len();
        first = salts.end;
        let is_large = salts.len() * batch.range.len() >= least && !batch.paired;
        match stretches.last_mut() {
            Some((mixed, None)) if !is_large => mixed.end = salts.end,
            _ => stretches.push((salts, is_large.then_some(class(alike[0])))),
        }
    }
    stretches
}
