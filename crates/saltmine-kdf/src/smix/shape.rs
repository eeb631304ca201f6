//! Which loop a GPU runs for some costs, and in what groups.

use super::{BOX_BYTES, Parameters};
use saltmine_devices::gpu::{Api, Info, Knob, Tuning};
use saltmine_search::gpu::{BoxLayout, Boxes};

const IS_RELAYED: Knob = Knob { name: "relayed", values: &[1, 0] };
const HASHES_PER_WARP: Knob = Knob { name: "hashes-per-warp", values: &[4, 2, 3, 6] };
const COLUMNS: Knob = Knob { name: "columns", values: &[2, 1] };
const READ_AHEAD: Knob = Knob { name: "read-ahead", values: &[4, 8] };
pub const PWXFORM_KNOBS: &[Knob] = &[IS_RELAYED, HASHES_PER_WARP, COLUMNS, READ_AHEAD];

/// More hashes than the memory holds are had by storing fewer blocks of each.
const HASHES_PER_UNIT: Knob = Knob { name: "hashes-per-unit", values: &[96, 128, 112, 80, 64, 32] };
pub const BLOCKS_IN_REGISTERS: Knob = Knob { name: "blocks-in-registers", values: &[1, 0] };
pub const SALSA_KNOBS: &[Knob] = &[HASHES_PER_UNIT, BLOCKS_IN_REGISTERS];

pub const BOXES: Boxes = Boxes { count: 3, entry_bytes: 16, threads: 4 };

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
                // One group for a unit is 3% faster than single warps. OpenCL may allow none so large.
                let all = tuning.get(&HASHES_PER_UNIT) as usize / 8;
                let fits = all * 32 * aside_bytes(r) <= device.shared_per_group;
                let warps = if device.api == Api::Cuda && fits { all } else { 1 };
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

pub fn direct_layout(device: &Info, tuning: &Tuning) -> BoxLayout {
    let [columns, per_warp] = [COLUMNS, HASHES_PER_WARP].map(|knob| tuning.get(&knob) as usize);
    BoxLayout::new(device, BOXES, columns, per_warp)
}

/// A thread's quarter of a lane.
pub fn aside_bytes(r: u32) -> usize {
    32 * r as usize
}

/// The boxes and the two trays of a group.
pub fn relay_bytes(hashes: usize, tray_parts: u32) -> usize {
    hashes * (BOX_BYTES + 2 * 64 * tray_parts as usize)
}
