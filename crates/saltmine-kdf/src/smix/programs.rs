//! A body's GPU programs: one for the steps around SMix, and one for each shape of its loop.

use super::shape::{BLOCKS_IN_REGISTERS, BOXES, Shape, aside_bytes, direct_layout, relay_bytes};
use super::{BOX_BYTES, Smix, salsa_core, usual};
use saltmine_devices::gpu::{Api, Info, Source, Tuning};
use saltmine_digests::{BlockHash, Sha256};
use saltmine_lanes::Style;
use saltmine_search::gpu::BoxLayout;

/// Beyond this, a thread's part of a block no longer fits its registers.
const MAX_R_IN_REGISTERS: u32 = 8;

fn common() -> Source {
    salsa_core::traced(Source::default()).code(include_str!("slot.h"))
}

/// The kernels `smix_spread`, `smix_seed` and `smix_gather`.
pub fn outer() -> Source {
    Sha256::traced(common(), Style::default()).code(include_str!("outer.h"))
}

/// The kernel `smix_loop`.
pub fn looping(shape: Shape, device: &Info, tuning: &Tuning) -> Source {
    match shape {
        Shape::Direct { read_ahead } => direct_layout(device, tuning)
            .describe(common())
            .define("READ_AHEAD", read_ahead)
            .code(include_str!("pwxform.h"))
            .code(include_str!("direct.h")),
        Shape::Relayed { hashes, tray_parts } => BoxLayout::side_by_side(BOXES, hashes)
            .describe_beside(common(), relay_bytes(hashes, tray_parts) - hashes * BOX_BYTES)
            .define("TRAY_PARTS", tray_parts)
            .define("IS_CUDA", u8::from(device.api == Api::Cuda))
            .code(include_str!("pwxform.h"))
            .code(include_str!("relayed.h"))
            .cap_registers(168),
        Shape::Salsa { r } => {
            // Without shuffles, every unrolled round is six more barriers to compile.
            let in_registers = device.is_nvidia
                && r <= MAX_R_IN_REGISTERS
                && tuning.get(&BLOCKS_IN_REGISTERS) != 0;
            let threads = shape.group(device, tuning).threads;
            let source = match in_registers {
                true => common().share(threads * aside_bytes(r)).define("THREADS", threads),
                false => common(),
            };
            source
                .cap_registers(128)
                .define("R", r)
                .define("PARTS_UNROLLED", if in_registers { 2 * r } else { 8 })
                .define("SALSAS_UNROLLED", if in_registers { 2 * r } else { 1 })
                .define("ROUNDS_UNROLLED", if device.is_nvidia { 8 } else { 1 })
                .code(include_str!("salsa.h"))
        }
    }
}

/// The loop for a family's usual cost.
pub fn usual_loop(family: Smix, device: &Info, tuning: &Tuning) -> Source {
    looping(Shape::of(usual(family), device, tuning), device, tuning)
}

pub fn examples(family: Smix, device: &Info) -> Vec<(&'static str, Source)> {
    vec![("outer", outer()), ("loop", usual_loop(family, device, &Tuning::default()))]
}
