//! As many links at once as a GPU's shared memory holds. `link.h` is the other side.

#![expect(unsafe_code)]

use super::{Link, digests, text};
use crate::blowfish;
use saltmine_core::{Batch, Hit, Kdf, Pair, Setting};
use saltmine_devices::gpu::{Argument, Gpu, Info, Kernel, Knob, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_search::by_digests;
use saltmine_search::gpu::{BoxLayout, Tunable};
use std::sync::Arc;

pub struct LinkKernel {
    gpu: Arc<Gpu>,
    kernel: Kernel,
    layout: BoxLayout,
}

impl LinkKernel {
    /// One launch.
    fn encrypt(&self, links: &[Link]) -> Result<Vec<[u32; 8]>> {
        let (inputs, results) = (self.gpu.buffer_of(links)?, self.gpu.buffer(size_of_val(links))?);
        let (count, groups) = (links.len() as u32, links.len().div_ceil(self.layout.hashes));
        let arguments =
            [Argument::Buffer(&inputs), Argument::Buffer(&results), Argument::value(&count)];
        // SAFETY: `link.h` takes these, and each of `count` links has an input and room for a result.
        unsafe {
            self.gpu.turn().launch_groups(&self.kernel, groups, self.layout.threads, &arguments)
        }?;
        results.read(links.len())
    }
}

impl Tunable for LinkKernel {
    const TRIAL_WIDTHS: usize = 2;

    fn trial(family: Kdf) -> Kdf {
        family
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        blowfish::KNOBS
    }

    fn program(_: Kdf, device: &Info, tuning: &Tuning) -> Source {
        blowfish::describe(Source::default(), device, tuning)
            .define("TEXT_WORDS", text().map(|word| format!("{word:#x}")).join(", "))
            .code(include_str!("link.h"))
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let [kernel] = gpu.kernels(&Self::program(family, &gpu.info, tuning), ["bcrypt_link"])?;
        Ok(Self { gpu: gpu.clone(), kernel, layout: blowfish::layout(&gpu.info, tuning) })
    }

    fn width(&self, _: &Setting) -> usize {
        self.layout.resident(&self.gpu.info)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        by_digests(batch, &|setting| self.width(setting), &|wave| self.digests(wave, stop))
    }

    fn digests(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        digests(wave, |links| {
            let launches = links.chunks(self.layout.resident(&self.gpu.info));
            let results = launches.map(|links| stop.check().and_then(|()| self.encrypt(links)));
            Ok(results.collect::<Result<Vec<_>>>()?.concat())
        })
    }

    fn usage(&self) -> Option<Usage> {
        self.kernel.usage.clone()
    }
}
