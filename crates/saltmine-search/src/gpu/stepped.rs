//! A long loop on a GPU, whose states the host starts and finishes.

#![expect(unsafe_code)]

use super::Tunable;
use crate::by_digests;
use bytemuck::Pod;
use saltmine_core::{Batch, Hit, Kdf, Pair, Setting};
use saltmine_devices::gpu::{Argument, Gpu, Info, Kernel, Knob, Pace, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use std::marker::PhantomData;
use std::sync::Arc;

/// The warps of a group share the fetching of a long loop.
const GROUP: usize = 512;

/// Work that is such a loop. Its program has
/// `advance(GLOBAL T *states, GLOBAL const T *constants, u32 lanes, u32 first_step, u32 end_step)`.
pub trait Stepped: Send + Sync + 'static {
    /// That program.
    fn program(family: Kdf, device: &Info) -> Source;

    /// As [`Searcher::digests`](crate::Searcher::digests).
    fn digests(stepper: &Stepper, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>>;

    /// As [`Tunable::takes`].
    fn takes(_family: Kdf) -> bool {
        true
    }
}

/// The kernel `advance`.
pub struct Stepper {
    gpu: Arc<Gpu>,
    kernel: Kernel,
    pace: Pace,
}

impl Stepper {
    /// The states of so many `lanes` after each count of steps in `ends`. One lane's step is so
    /// much `work`, in any unit that stays the same.
    ///
    /// # Safety
    ///
    /// The kernel must stay within `states` and `constants` for these lanes and steps.
    pub unsafe fn run<T: Pod>(
        &self,
        (states, constants): (&[T], &[T]),
        (lanes, work): (usize, usize),
        ends: &[usize],
        stop: &Stop,
    ) -> Result<Vec<Vec<T>>> {
        let (buffer, constants) = (self.gpu.buffer_of(states)?, self.gpu.buffer_of(constants)?);
        let (turn, work) = (&mut self.gpu.turn(), work * lanes.max(self.gpu.fill()));
        let stretch = |(&done, &end): (&usize, &usize)| {
            self.pace.split(end - done, work, stop, |steps| {
                let numbers =
                    [lanes, done + steps.start, done + steps.end].map(|number| number as u32);
                let [count, first, end] = numbers.each_ref().map(Argument::value);
                let arguments =
                    [Argument::Buffer(&buffer), Argument::Buffer(&constants), count, first, end];
                // SAFETY: `advance` takes these, and the caller vouches for what they hold.
                unsafe { turn.launch(&self.kernel, lanes, GROUP, &arguments) }
            })?;
            buffer.read(states.len())
        };
        [&0].into_iter().chain(ends).zip(ends).map(stretch).collect()
    }
}

/// The search by `S`, which has nothing to tune.
pub struct SteppedKernel<S>(Stepper, PhantomData<S>);

impl<S: Stepped> Tunable for SteppedKernel<S> {
    const TRIAL_WIDTHS: usize = 1;

    fn trial(family: Kdf) -> Kdf {
        family
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        &[]
    }

    fn takes(family: Kdf) -> bool {
        S::takes(family)
    }

    fn program(family: Kdf, device: &Info, _: &Tuning) -> Source {
        S::program(family, device)
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, _: &Tuning) -> Result<Self> {
        let [kernel] = gpu.kernels(&S::program(family, &gpu.info), ["advance"])?;
        Ok(Self(Stepper { gpu: gpu.clone(), kernel, pace: Pace::default() }, PhantomData))
    }

    fn width(&self, _: &Setting) -> usize {
        // With twice the fewest threads, some warps compute while others wait for memory.
        2 * self.0.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        by_digests(batch, &|setting| self.width(setting), &|wave| self.digests(wave, stop))
    }

    fn digests(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        S::digests(&self.0, wave, stop)
    }

    fn usage(&self) -> Option<Usage> {
        self.0.kernel.usage.clone()
    }
}
