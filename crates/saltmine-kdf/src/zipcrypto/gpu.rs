//! ZipCrypto on a GPU. `check.h` is the other side.
#![expect(unsafe_code)]

use saltmine_core::kdf::zipcrypto::{CRC_TABLE, HEADER_BYTES};
use saltmine_core::{Batch, Hit, Kdf, Setting};
use saltmine_devices::gpu::{Argument, Gpu, Info, Knob, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::{Paced, Tunable, Upload, batch_source};
use std::sync::Arc;

/// How many copies of the CRC table a group has. With one in each bank, lookups never conflict.
const COPIES: Knob = Knob { name: "table-copies", values: &[16, 32, 4] };
/// So many pairs repay a thread's share of filling the tables.
const PAIRS_PER_THREAD: usize = 64;
const GROUP: usize = 256;

pub struct CheckKernel {
    gpu: Arc<Gpu>,
    paced: Paced,
}

/// The threads of a group. A CPU's driver runs them in turn.
fn group(device: &Info) -> usize {
    if device.is_card { GROUP } else { 8 }
}

impl Tunable for CheckKernel {
    const TRIAL_WIDTHS: usize = 512;

    fn trial(family: Kdf) -> Kdf {
        family
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        &[COPIES]
    }

    fn program(_: Kdf, device: &Info, tuning: &Tuning) -> Source {
        let fitting = 1 << (device.shared_per_group / size_of_val(&CRC_TABLE)).max(1).ilog2();
        let copies = if device.is_card { fitting.min(tuning.get(&COPIES) as usize) } else { 1 };
        batch_source()
            .share(copies * size_of_val(&CRC_TABLE))
            .define("COPIES", copies)
            .define("GROUP", group(device))
            .define("PAIRS_PER_THREAD", PAIRS_PER_THREAD)
            .define("HEADER_BYTES", HEADER_BYTES)
            .define("CRC_WORDS", CRC_TABLE.map(|word| format!("{word:#x}")).join(", "))
            .code(include_str!("check.h"))
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let paced = Paced::new(gpu, &Self::program(family, &gpu.info, tuning), "zip_check")?;
        Ok(Self { gpu: gpu.clone(), paced })
    }

    fn width(&self, _: &Setting) -> usize {
        self.gpu.fill() * PAIRS_PER_THREAD
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (upload, group) = (Upload::new(&self.gpu, batch)?, group(&self.gpu.info));
        let work = (batch.hashes().div_ceil(PAIRS_PER_THREAD), PAIRS_PER_THREAD);
        upload.collect(|found| {
            self.paced.split(&self.gpu, work, stop, |turn, threads| {
                let end = batch.hashes().min(threads.end * PAIRS_PER_THREAD);
                let lanes = upload.lanes(&batch.whole(), threads.start * PAIRS_PER_THREAD..end);
                let arguments = [upload.argument(), Argument::value(&lanes), found];
                let groups = threads.len().div_ceil(group);
                // SAFETY: `check.h` takes these, and reads only the pairs that `lanes` counts.
                unsafe { turn.launch_groups(&self.paced.kernel, groups, group, &arguments) }
            })
        })
    }

    fn usage(&self) -> Option<Usage> {
        self.paced.kernel.usage.clone()
    }
}
