//! A body's GPU programs: one for the steps around SMix, and one for each shape of its loop.

use super::{Parameters, Smix, salsa_core, usual};
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_digests::{BlockHash, Sha256};
use saltmine_lanes::Style;
use saltmine_search::gpu::{BoxLayout, Boxes};

const HASHES_PER_WARP: Knob = Knob { name: "hashes-per-warp", values: &[4, 2, 3, 6] };
const COLUMNS: Knob = Knob { name: "columns", values: &[2, 1] };
const READ_AHEAD: Knob = Knob { name: "read-ahead", values: &[4, 8] };
pub const PWXFORM_KNOBS: &[Knob] = &[HASHES_PER_WARP, COLUMNS, READ_AHEAD];

/// More hashes than the memory holds are had by storing fewer blocks of each.
pub const HASHES_PER_UNIT: Knob =
    Knob { name: "hashes-per-unit", values: &[96, 128, 112, 80, 64, 32] };
const BLOCKS_IN_REGISTERS: Knob = Knob { name: "blocks-in-registers", values: &[1, 0] };
pub const SALSA_KNOBS: &[Knob] = &[HASHES_PER_UNIT, BLOCKS_IN_REGISTERS];

/// Beyond this, a thread's part of a block no longer fits its registers.
const MAX_R_IN_REGISTERS: u32 = 8;

/// What a loop kernel is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Pwxform { read_ahead: u32 },
    Salsa { r: u32 },
}

impl Shape {
    pub fn of(parameters: Parameters, tuning: &Tuning) -> Self {
        if parameters.has_boxes() {
            // It must divide a block's 2r parts.
            let read_ahead = tuning.get(&READ_AHEAD).min(2 << parameters.r.trailing_zeros());
            Self::Pwxform { read_ahead }
        } else {
            Self::Salsa { r: parameters.r }
        }
    }
}

pub fn layout(device: &Info, tuning: &Tuning) -> BoxLayout {
    let [columns, per_warp] = [COLUMNS, HASHES_PER_WARP].map(|knob| tuning.get(&knob) as usize);
    BoxLayout::new(device, Boxes { count: 3, entry_bytes: 16, threads: 4 }, columns, per_warp)
}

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
        Shape::Pwxform { read_ahead } => layout(device, tuning)
            .describe(common())
            .define("READ_AHEAD", read_ahead)
            .code(include_str!("pwxform.h")),
        Shape::Salsa { r } => {
            // Without shuffles, every unrolled round is six more barriers to compile.
            let in_registers = device.is_nvidia
                && r <= MAX_R_IN_REGISTERS
                && tuning.get(&BLOCKS_IN_REGISTERS) != 0;
            let source = if in_registers {
                common().share(1024 * r as usize).cap_registers(128)
            } else {
                common()
            };
            source
                .define("R", r)
                .define("PARTS_UNROLLED", if in_registers { 2 * r } else { 8 })
                .define("PAIRS_UNROLLED", if in_registers { r } else { 1 })
                .define("ROUNDS_UNROLLED", if device.is_nvidia { 8 } else { 1 })
                .code(include_str!("salsa.h"))
        }
    }
}

/// The loop for a family's usual cost.
pub fn usual_loop(family: Smix, device: &Info, tuning: &Tuning) -> Source {
    looping(Shape::of(usual(family), tuning), device, tuning)
}

pub fn examples(family: Smix, device: &Info) -> Vec<(&'static str, Source)> {
    vec![("outer", outer()), ("loop", usual_loop(family, device, &Tuning::default()))]
}
