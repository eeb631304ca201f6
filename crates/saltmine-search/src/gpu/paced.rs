//! A kernel whose threads each do a few short hashes, and so are shared out among launches.

use saltmine_devices::gpu::{Gpu, Kernel, Pace, Source, Turn};
use saltmine_devices::{Result, Stop};
use std::ops::Range;
use std::time::Duration;

/// A kernel, and its pace in hashes or their like.
pub struct Paced {
    /// The kernel.
    pub kernel: Kernel,
    pace: Pace,
}

impl Paced {
    /// The usual threads of a group.
    pub const GROUP: usize = 128;

    /// Compiles the kernel of this `name`.
    pub fn new(gpu: &Gpu, source: &Source, name: &str) -> Result<Self> {
        let [kernel] = gpu.kernels(source, [name])?;
        Ok(Self { kernel, pace: Pace::default() })
    }

    /// Passes stretches of `threads` to `launch`, given that each computes so many `hashes`.
    pub fn split(
        &self,
        gpu: &Gpu,
        (threads, hashes): (usize, usize),
        stop: &Stop,
        launch: impl Fn(&mut Turn<'_>, Range<usize>) -> Result<Duration>,
    ) -> Result<()> {
        let (fill, turn) = (gpu.fill().min(threads).max(1), &mut gpu.turn());
        let fills =
            |fills: Range<usize>| launch(turn, fills.start * fill..threads.min(fills.end * fill));
        self.pace.split(threads.div_ceil(fill), fill * hashes, stop, fills).map(drop)
    }
}
