//! The start of a program that walks through guesses and hashes each with MD5 or SHA-1.

use saltmine_core::kdf::digest::Function;
use saltmine_devices::Cpu;
use saltmine_devices::gpu::Source;
use saltmine_digests::{BlockHash, Many, Md5, Sha1};
use saltmine_lanes::Style;
use saltmine_search::gpu::walk_source;

/// `walk.h`, the `function`, and `message.h`.
pub fn source(function: Function) -> Source {
    let traced = if function == Function::Md5 { Md5::traced } else { Sha1::traced };
    traced(walk_source(), Style::default()).code(include_str!("message.h"))
}

/// What hashes such messages on a `cpu`.
pub fn on_cpu(function: Function, cpu: &Cpu) -> Many {
    if function == Function::Md5 { Many::new::<Md5>(cpu) } else { Many::new::<Sha1>(cpu) }
}
