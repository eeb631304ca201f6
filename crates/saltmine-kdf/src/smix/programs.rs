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
const HASHES_PER_UNIT: Knob = Knob { name: "hashes-per-unit", values: &[128, 192, 96, 64] };
pub const SALSA_KNOBS: &[Knob] = &[HASHES_PER_UNIT];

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

/// The hashes in a group of scrypt's loop, each with its block in shared memory.
pub fn salsa_group(r: u32, device: &Info) -> usize {
    (device.shared_per_group / (128 * r as usize)).min(if device.is_card { 32 } else { 8 })
}

/// How many of scrypt's hashes should run at once.
pub fn salsa_width(r: u32, device: &Info, tuning: &Tuning) -> usize {
    let group = salsa_group(r, device);
    let groups = if device.is_card { device.groups_per_unit(group * 128 * r as usize) } else { 1 };
    device.units * (groups * group).min(tuning.get(&HASHES_PER_UNIT) as usize)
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
            let threads = salsa_group(r, device);
            let source = common().share(threads * 128 * r as usize).define("THREADS", threads);
            source.define("R", r).code(include_str!("salsa.h"))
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
