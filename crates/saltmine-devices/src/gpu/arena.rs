//! The memory planner. Every memory-hard scheme on a device takes its slots from one arena, which
//! is sized from free memory, grows on demand, and is split where the driver caps an allocation.

use super::driver::Memory;
use super::{Gpu, Turn};
use crate::{Error, Result};
use std::sync::Arc;

/// As many as `ARENA_PARAMETERS` in `prelude.h` has. NVIDIA's OpenCL caps each at a quarter.
const PARTS: usize = 4;
/// What is left for batches, kernels' stacks and a display: this, and 1/64 of what is free.
const RESERVE: u64 = 1 << 30;
/// A CPU behind OpenCL shares its memory with the host's own work.
const MOST_ON_A_CPU: u64 = 1 << 30;

#[derive(Clone, Default)]
pub(super) struct Arena {
    parts: Arc<Vec<Box<dyn Memory>>>,
    part_bytes: u64,
}

/// Equal pieces of the arena, one for each hash of a launch. They hold anything.
pub struct Slots {
    arena: Arena,
    slot_bytes: u64,
}

impl Slots {
    /// The values of `ARENA_PARAMETERS`.
    pub(super) fn arguments(&self) -> impl Iterator<Item = u64> {
        let Arena { parts, part_bytes } = &self.arena;
        let handles = (0..PARTS).map(|part| parts[part.min(parts.len() - 1)].handle());
        handles.chain([self.slot_bytes, part_bytes / self.slot_bytes])
    }
}

impl Gpu {
    /// The arena's largest size, as a number of parts and the bytes of each.
    fn arena_limit(&self) -> (u64, u64) {
        let budget = *self.arena_budget.lock().get_or_insert_with(|| {
            let free = self.driver.free_memory().unwrap_or(self.info.memory / 8 * 7);
            let free = free.min(self.info.memory);
            let usable = free - free / 64 - RESERVE.min(free / 4);
            if self.info.is_card { usable } else { usable.min(MOST_ON_A_CPU) }
        });
        let parts = budget.div_ceil(self.info.max_allocation).clamp(1, PARTS as u64);
        (parts, (budget / parts).min(self.info.max_allocation))
    }

    /// How many slots of `slot_bytes` the arena can hold.
    pub fn capacity(&self, slot_bytes: u64) -> usize {
        let (parts, part_bytes) = self.arena_limit();
        (parts * (part_bytes / slot_bytes)) as usize
    }
}

impl Turn<'_> {
    /// `count` slots of `slot_bytes`, a multiple of 16. After [`Error::OutOfMemory`] the
    /// [`capacity`](Gpu::capacity) is below `count`, and fewer may be tried.
    pub fn slots(&mut self, slot_bytes: u64, count: usize) -> Result<Slots> {
        let (gpu, arena) = (self.gpu, &mut self.held.arena);
        if count > gpu.capacity(slot_bytes) {
            return Err(Error::OutOfMemory);
        }
        if arena.parts.len() as u64 * (arena.part_bytes / slot_bytes) < count as u64 {
            let parts = (count as u64).div_ceil(gpu.arena_limit().1 / slot_bytes);
            let part_bytes = (count as u64).div_ceil(parts) * slot_bytes;
            *arena = Arena::default();
            let allocate = |_| {
                let mut memory = gpu.driver.allocate(part_bytes as usize)?;
                // OpenCL allocates only on first use.
                memory.write(0, &[0]).map(|()| memory)
            };
            let Ok(parts) = (0..parts).map(allocate).collect::<Result<_>>() else {
                *gpu.arena_budget.lock() = Some(count as u64 * slot_bytes / 4 * 3);
                return Err(Error::OutOfMemory);
            };
            *arena = Arena { parts: Arc::new(parts), part_bytes };
        }
        Ok(Slots { arena: arena.clone(), slot_bytes })
    }
}
