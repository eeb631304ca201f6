//! The check bytes of ZIP's traditional cipher. Only a guess that gives the first is taken further.
//! `check.h` is the kernel.

#![expect(unsafe_code)]

mod cpu;

use saltmine_core::kdf::zipcrypto::{CRC_TABLE, Content, HEADER_BYTES, ZipCrypto};
use saltmine_core::{Kdf, Setting};
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_search::FastPath;
use saltmine_search::gpu::{COPIES, WalkKernel, Walked, tuned_path, walk_source, with_tables};

/// The kernels of a `family`.
pub fn fast_path(family: ZipCrypto) -> Box<dyn FastPath> {
    tuned_path::<WalkKernel<OnGpu>>(family, "search", |_, _| cpu::searcher())
}

struct OnGpu;

// SAFETY: the kernel reads a sound salt up to its length, and has room for the most that is deflated.
unsafe impl Walked for OnGpu {
    const KNOBS: &'static [Knob] = &[COPIES];

    fn program(_: Kdf, device: &Info, tuning: &Tuning) -> Source {
        with_tables(walk_source(), device, tuning, &CRC_TABLE)
            .define("HEADER_BYTES", HEADER_BYTES)
            .define("STORED", Content::Stored as u8)
            .define("DEFLATED", Content::Deflated as u8)
            .define("MOST_DEFLATED", Content::Deflated.most_bytes())
            .code(include_str!("deflate.h"))
            .code(include_str!("check.h"))
    }

    /// Each thread of a warp then has a few guesses to take further.
    fn longest_walk(_: &Setting) -> usize {
        1024
    }
}
