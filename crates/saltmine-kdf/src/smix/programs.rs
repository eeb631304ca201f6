//! A body's GPU programs: one for the steps around SMix, and one for each shape of its loop.

use super::{BOX_BYTES, Parameters, Smix, salsa_core, usual};
use saltmine_devices::gpu::{Api, Info, Knob, Source, Tuning};
use saltmine_digests::{BlockHash, Sha256};
use saltmine_lanes::Style;
use saltmine_search::gpu::{BoxLayout, Boxes};

const IS_RELAYED: Knob = Knob { name: "relayed", values: &[1, 0] };
const HASHES_PER_WARP: Knob = Knob { name: "hashes-per-warp", values: &[4, 2, 3, 6] };
const COLUMNS: Knob = Knob { name: "columns", values: &[2, 1] };
const READ_AHEAD: Knob = Knob { name: "read-ahead", values: &[4, 8] };
pub const PWXFORM_KNOBS: &[Knob] = &[IS_RELAYED, HASHES_PER_WARP, COLUMNS, READ_AHEAD];

/// More hashes than the memory holds are had by storing fewer blocks of each.
const HASHES_PER_UNIT: Knob = Knob { name: "hashes-per-unit", values: &[96, 128, 112, 80, 64, 32] };
const BLOCKS_IN_REGISTERS: Knob = Knob { name: "blocks-in-registers", values: &[1, 0] };
pub const SALSA_KNOBS: &[Knob] = &[HASHES_PER_UNIT, BLOCKS_IN_REGISTERS];

/// Beyond this, a thread's part of a block no longer fits its registers.
const MAX_R_IN_REGISTERS: u32 = 8;

const BOXES: Boxes = Boxes { count: 3, entry_bytes: 16, threads: 4 };

/// What a loop kernel is compiled for. Each has a header of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Direct { read_ahead: u32 },
    Relayed { hashes: usize, tray_parts: u32 },
    Salsa { r: u32 },
}

/// One group of a loop kernel.
#[derive(Clone, Copy)]
pub struct Group {
    pub hashes: usize,
    pub threads: usize,
    /// How many hashes run or leave together, and so need slots together.
    pub together: usize,
}

impl Group {
    /// The same, but as small as it can be for `count` hashes to spread over so many `units`.
    pub fn spread(self, count: usize, units: usize) -> Self {
        let hashes = self.hashes.min(count.div_ceil(units).next_multiple_of(self.together));
        Self { hashes, threads: self.threads * hashes / self.hashes, ..self }
    }
}

impl Shape {
    pub fn of(parameters: Parameters, device: &Info, tuning: &Tuning) -> Self {
        let r = parameters.r;
        if !parameters.has_boxes() {
            return Self::Salsa { r };
        }
        // Eight hashes span the banks. Elsewhere each part ends in the whole group's barrier.
        let (hashes, tray_parts) = if device.is_nvidia { (8, 8) } else { (2, 1) };
        let relayed = Self::Relayed { hashes, tray_parts };
        let suits = match device.is_nvidia {
            true => {
                relayed.wanted(device, tuning) >= direct_layout(device, tuning).resident(device)
            }
            // A CPU's driver gains by neither loop, and so tests both.
            false => !device.is_card && r >= 8,
        };
        let fits = relay_bytes(hashes, tray_parts) <= device.shared_per_group;
        if fits && suits && r.is_multiple_of(tray_parts) && tuning.get(&IS_RELAYED) != 0 {
            return relayed;
        }
        // It must divide a block's 2r parts.
        Self::Direct { read_ahead: tuning.get(&READ_AHEAD).min(2 << r.trailing_zeros()) }
    }

    /// A small `r` that its kernel takes.
    pub fn small_r(self) -> u32 {
        match self {
            Self::Direct { read_ahead: r }
            | Self::Relayed { tray_parts: r, .. }
            | Self::Salsa { r } => r,
        }
    }

    pub fn group(self, device: &Info, tuning: &Tuning) -> Group {
        match self {
            Self::Direct { .. } => {
                let BoxLayout { hashes, threads, .. } = direct_layout(device, tuning);
                Group { hashes, threads, together: hashes }
            }
            Self::Relayed { hashes, .. } => Group { hashes, threads: 8 * hashes, together: hashes },
            Self::Salsa { r } => {
                // One group for a unit is 3% faster than single warps. Elsewhere a warp is a whole group.
                let all = tuning.get(&HASHES_PER_UNIT) as usize / 8;
                let fits = all * 32 * aside_bytes(r) <= device.shared_per_group;
                let warps = if device.is_nvidia && fits { all } else { 1 };
                Group { hashes: 8 * warps, threads: 32 * warps, together: 8 }
            }
        }
    }

    /// How many hashes keep `device` busy.
    pub fn wanted(self, device: &Info, tuning: &Tuning) -> usize {
        let per_unit = match self {
            _ if !device.is_card => self.group(device, tuning).hashes,
            Self::Direct { .. } => return direct_layout(device, tuning).resident(device),
            Self::Relayed { hashes, tray_parts } => {
                hashes * device.groups_per_unit(relay_bytes(hashes, tray_parts))
            }
            Self::Salsa { .. } => tuning.get(&HASHES_PER_UNIT) as usize,
        };
        device.units * per_unit
    }
}

fn direct_layout(device: &Info, tuning: &Tuning) -> BoxLayout {
    let [columns, per_warp] = [COLUMNS, HASHES_PER_WARP].map(|knob| tuning.get(&knob) as usize);
    BoxLayout::new(device, BOXES, columns, per_warp)
}

/// A thread's quarter of a lane.
fn aside_bytes(r: u32) -> usize {
    32 * r as usize
}

/// The boxes and the two trays of a group.
fn relay_bytes(hashes: usize, tray_parts: u32) -> usize {
    hashes * (BOX_BYTES + 2 * 64 * tray_parts as usize)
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
