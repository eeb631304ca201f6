//! What a hash takes, and how that is set.

use std::ops::RangeInclusive;

/// What one guess takes. It is a rough figure, for planning and for refusing absurd settings.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Seconds on one recent core, with one hash at a time.
    pub seconds: f64,
    /// Bytes of memory.
    pub memory: u64,
}

impl Cost {
    /// So many seconds, and no memory to speak of.
    pub const fn of_time(seconds: f64) -> Self {
        Self { seconds, memory: 0 }
    }
}

/// The one number by which administrators set a scheme's cost.
#[derive(Clone, Debug)]
pub struct CostScale {
    /// The values allowed.
    pub range: RangeInclusive<u32>,
    /// The value that benchmarks customarily use.
    pub usual: u32,
}
