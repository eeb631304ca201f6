//! Lays out hashes whose S-boxes live in shared memory. Their speed is the number of hashes that fit,
//! over the latency of a lookup. `box_layout.h` is the kernels' side.

use saltmine_devices::gpu::{Info, Source};

const WARP: usize = 32;
const ENTRIES: usize = 256;

/// What one hash needs.
#[derive(Clone, Copy)]
pub struct Boxes {
    /// How many boxes, of 256 entries each.
    pub count: usize,
    /// The bytes of an entry.
    pub entry_bytes: usize,
    /// The threads that share the hash.
    pub threads: usize,
}

impl Boxes {
    /// What a group takes beside its boxes, if each hash's threads pass words to each other.
    fn exchange_bytes(self, device: &Info) -> usize {
        if self.threads > 1 { device.exchange_bytes() } else { 0 }
    }
}

/// How the hashes of one group share its memory and its warps.
#[derive(Clone, Copy)]
pub struct BoxLayout {
    boxes: Boxes,
    columns: usize,
    per_warp: usize,
    /// The hashes of a group.
    pub hashes: usize,
    /// Its threads.
    pub threads: usize,
}

impl BoxLayout {
    /// `columns` boxes lie side by side, entry by entry. If they span all banks, each box has
    /// banks of its own and lookups never conflict.
    pub fn new(device: &Info, boxes: Boxes, columns: usize, per_warp: usize) -> Self {
        let room = device.shared_per_group.saturating_sub(boxes.exchange_bytes(device));
        let fitting =
            |columns: usize| room / (ENTRIES * boxes.entry_bytes * columns) * columns / boxes.count;
        let columns = if fitting(columns) > 0 { columns } else { 1 };
        let fitting = fitting(columns).max(1);
        if device.is_nvidia {
            // Equal warps, since the group takes as long as its fullest.
            let (warps, per_warp) = ((fitting / per_warp).max(1), per_warp.min(fitting));
            return Self {
                boxes,
                columns,
                per_warp,
                hashes: warps * per_warp,
                threads: warps * WARP,
            };
        }
        // Elsewhere a warp is a whole group, and on a CPU its threads only take turns.
        let hashes = fitting.min(if device.is_card { WARP / boxes.threads } else { 3 });
        Self { boxes, columns, per_warp: hashes, hashes, threads: hashes * boxes.threads }
    }

    /// So many `hashes` in one warp, each with a column of its own.
    pub fn side_by_side(boxes: Boxes, hashes: usize) -> Self {
        Self { boxes, columns: hashes, per_warp: hashes, hashes, threads: hashes * boxes.threads }
    }

    /// The memory of a group's boxes.
    pub fn shared_bytes(&self) -> usize {
        (self.hashes * self.boxes.count).next_multiple_of(self.columns)
            * ENTRIES
            * self.boxes.entry_bytes
    }

    /// How many hashes run on `device` at once.
    pub fn resident(&self, device: &Info) -> usize {
        let bytes = self.shared_bytes() + self.boxes.exchange_bytes(device);
        let per_unit = if device.is_card { device.groups_per_unit(bytes) } else { 1 };
        self.hashes * device.units * per_unit
    }

    /// Appends `box_layout.h` to a kernel.
    pub fn describe(&self, source: Source) -> Source {
        self.describe_beside(source, 0)
    }

    /// The same for a kernel that has so many more `bytes` of shared memory after the boxes.
    pub fn describe_beside(&self, source: Source, bytes: usize) -> Source {
        source
            .share(self.shared_bytes() + bytes)
            .define("HASHES", self.hashes)
            .define("HASHES_PER_WARP", self.per_warp)
            .define("COLUMNS", self.columns)
            .define("ENTRY_BYTES", self.boxes.entry_bytes)
            .code(include_str!("box_layout.h"))
    }
}
