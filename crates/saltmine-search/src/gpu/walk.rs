//! A quick check on a GPU, whose threads each walk through many guesses. `walk.h` is the other side.

#![expect(unsafe_code)]

use super::{Paced, Tunable, Upload, batch_source};
use saltmine_core::{Batch, Hit, Kdf, Setting};
use saltmine_devices::gpu::{Argument, Gpu, Info, Knob, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use std::marker::PhantomData;
use std::sync::Arc;

/// So many neighbouring threads take neighbouring pairs.
const ABREAST: usize = 32;

/// The start of a program that walks.
pub fn walk_source() -> Source {
    batch_source().code(include_str!("walk.h"))
}

/// Work that is such a check.
///
/// # Safety
///
/// Its program must have a `check(GLOBAL const Batch *, Walk, GLOBAL Hits *)` that is sound for
/// every sound batch of its family, in groups of up to [`group`](Self::group) threads.
pub unsafe trait Walked: Send + Sync + 'static {
    /// As [`Tunable::knobs`].
    const KNOBS: &'static [Knob] = &[];

    /// That program.
    fn program(family: Kdf, device: &Info, tuning: &Tuning) -> Source;

    /// The threads of a group.
    fn group(_device: &Info) -> usize {
        256
    }

    /// The most guesses that one thread should take.
    fn longest_walk(setting: &Setting) -> usize;

    /// As [`Tunable::takes`].
    fn takes(_family: Kdf) -> bool {
        true
    }
}

/// The search by `W`.
pub struct WalkKernel<W> {
    gpu: Arc<Gpu>,
    paced: Paced,
    work: PhantomData<W>,
}

impl<W: Walked> Tunable for WalkKernel<W> {
    const TRIAL_WIDTHS: usize = 64;

    fn trial(family: Kdf) -> Kdf {
        family
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        W::KNOBS
    }

    fn takes(family: Kdf) -> bool {
        W::takes(family)
    }

    fn program(family: Kdf, device: &Info, tuning: &Tuning) -> Source {
        W::program(family, device, tuning)
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let paced = Paced::new(gpu, &W::program(family, &gpu.info, tuning), "check")?;
        Ok(Self { gpu: gpu.clone(), paced, work: PhantomData })
    }

    fn width(&self, setting: &Setting) -> usize {
        self.gpu.fill() * W::longest_walk(setting).min(64)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (upload, guesses) = (Upload::new(&self.gpu, batch)?, batch.range.len());
        let longest = batch.salts.iter().map(|salt| W::longest_walk(&salt.setting)).min();
        let Some(longest) = longest.filter(|_| guesses > 0) else { return Ok(Vec::new()) };
        let (salts, steps) = match batch.paired {
            true => (1, 1),
            false => (batch.salts.len(), (batch.hashes() / self.gpu.fill() / 2).clamp(1, longest)),
        };
        let stride = ABREAST.div_ceil(salts).min(guesses);
        let threads = guesses.div_ceil(stride * steps) * stride * salts;
        upload.collect(|found| {
            self.paced.split(&self.gpu, (threads, steps), stop, |turn, threads| {
                let walk = [threads.start, threads.end, salts, guesses, stride, steps]
                    .map(|number| number as u32);
                let arguments = [upload.argument(), Argument::value(&walk), found];
                // SAFETY: `Walked` promises the kernel, and `walk.h` keeps it within the batch.
                unsafe {
                    turn.launch(
                        &self.paced.kernel,
                        threads.len(),
                        W::group(&self.gpu.info),
                        &arguments,
                    )
                }
            })
        })
    }

    fn usage(&self) -> Option<Usage> {
        self.paced.kernel.usage.clone()
    }
}
