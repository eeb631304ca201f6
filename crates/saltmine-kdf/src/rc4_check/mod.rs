//! The RC4 checks of PDF and Office. `rc4.h` is the cipher on a GPU, and `pdf.h` and `office.h` the kernels.

#![expect(unsafe_code)]

mod cpu;

use crate::message;
use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::rc4_check::{Document, PDF_PADDING, Rc4Check};
use saltmine_core::{Kdf, Setting};
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result};
use saltmine_search::gpu::{WalkKernel, Walked, tuned};
use saltmine_search::{FastPath, Searcher, with_characters_on_host};
use std::sync::Arc;

const STATE_BYTES: usize = 256;

/// The kernels of a `family`.
pub fn fast_path(family: Rc4Check) -> Box<dyn FastPath> {
    Box::new(Checking(family))
}

fn function(work: Rc4Check) -> Function {
    if work.document == Document::OfficeSha1 { Function::Sha1 } else { Function::Md5 }
}

struct Checking(Rc4Check);

impl FastPath for Checking {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        cpu::searcher(self.0, cpu)
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        let searcher = tuned::<WalkKernel<Self>>(self.0.into(), gpu)?;
        Ok(match self.0.document {
            Document::Pdf { .. } => searcher,
            _ => with_characters_on_host(searcher, |_| false),
        })
    }

    fn variants(&self, device: &Info) -> Vec<Source> {
        saltmine_search::gpu::variants::<WalkKernel<Self>>(self.0.into(), device)
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![("check", Self::program(self.0.into(), device, &Tuning::default()))]
    }
}

// SAFETY: both kernels have room for any password and any sound salt, and a state for each of `group` threads.
unsafe impl Walked for Checking {
    fn program(family: Kdf, device: &Info, _: &Tuning) -> Source {
        let (work, group) = (Rc4Check::of(family), Self::group(device));
        let source = message::source(function(work))
            .share(group * STATE_BYTES)
            .define("GROUP", group)
            .define("KEY_BYTES", work.key_bytes)
            .define("PADDED_KEY_BYTES", work.padded_key_bytes())
            .define("IS_CARD", u8::from(device.is_card))
            .code(include_str!("rc4.h"));
        match work.document {
            Document::Pdf { repeats, is_owners } => source
                .define("REPEATS", u8::from(repeats))
                .define("IS_OWNERS", u8::from(is_owners))
                .define("PADDING_BYTES", PDF_PADDING.map(|byte| byte.to_string()).join(", "))
                .code(include_str!("pdf.h")),
            _ => source.code(include_str!("office.h")),
        }
    }

    fn group(device: &Info) -> usize {
        match device.is_card {
            true => 1 << (device.shared_per_group / STATE_BYTES).min(128).ilog2(),
            false => 8,
        }
    }

    fn longest_walk(setting: &Setting) -> usize {
        (32e-6 / setting.kdf.cost().seconds).ceil() as usize
    }
}
