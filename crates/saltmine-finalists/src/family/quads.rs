//! Kernels whose hashes work on four 64-bit words at a time. `quads.h` is the kernels' side.

use super::Shape;
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};

/// Each thread has 4, 2 or 1 of the words.
pub const THREADS_PER_HASH: Knob = Knob { name: "threads-per-hash", values: &[4, 2, 1] };
/// A group waits for the slowest of its hashes' loads, so part of a warp can beat a whole one.
pub const THREADS_PER_GROUP: Knob = Knob { name: "threads-per-group", values: &[32, 16, 8] };
pub const PREFETCH: Knob = Knob { name: "prefetch", values: &[1, 0] };
pub const WARPS_PER_UNIT: Knob = Knob { name: "warps-per-unit", values: &[16, 32, 8] };

/// One warp, or part of one.
pub fn shape(bytes_per_hash: u64, device: &Info, tuning: &Tuning) -> Shape {
    let [each, threads, per_unit] = [THREADS_PER_HASH, THREADS_PER_GROUP, WARPS_PER_UNIT]
        .map(|knob| tuning.get(&knob) as usize);
    let hashes = if device.is_card { threads / each } else { 2 };
    Shape { hashes, threads: hashes * each, bytes_per_hash, per_unit }
}

pub fn describe(source: Source, device: &Info, tuning: &Tuning) -> Source {
    source
        .define("THREADS", tuning.get(&THREADS_PER_HASH))
        .define("HASHES", shape(0, device, tuning).hashes)
        .code(include_str!("quads.h"))
}

/// The value of a prefetching `knob`, where the kernels have an instruction for that.
pub fn prefetches(knob: &Knob, device: &Info, tuning: &Tuning) -> u32 {
    if device.is_nvidia { tuning.get(knob) } else { 0 }
}

/// What [`describe`] gives, and then BLAKE2b's round, or BlaMka's if it `multiplies`.
pub fn with_round(source: Source, multiplies: bool, device: &Info, tuning: &Tuning) -> Source {
    describe(source, device, tuning)
        .define("MULTIPLIES", u8::from(multiplies))
        .code(include_str!("round.h"))
}
