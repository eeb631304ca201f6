//! Constant tables in shared memory. `tables.h` is the kernels' side.

use saltmine_devices::gpu::{Info, Knob, Source, Tuning};

/// How many copies of its tables a group has. With one in each bank, lookups never conflict.
pub const COPIES: Knob = Knob { name: "table-copies", values: &[32, 16] };

/// Appends `tables.h` for these `words`, in as many copies as fit.
pub fn with_tables(source: Source, device: &Info, tuning: &Tuning, words: &[u32]) -> Source {
    let fitting = 1 << (device.shared_per_group / size_of_val(words)).max(1).ilog2();
    let copies = if device.is_card { fitting.min(tuning.get(&COPIES) as usize) } else { 1 };
    source
        .share(copies * size_of_val(words))
        .define("COPIES", copies)
        .define(
            "TABLE_ENTRIES",
            Vec::from_iter(words.iter().map(|word| format!("{word:#x}"))).join(", "),
        )
        .code(include_str!("tables.h"))
}
