//! Host memory for memory-hard hashes. Mapping it anew for each hash would take a third of the time.

use crate::{Cpu, Error, Result};
use memmap2::MmapMut;
use parking_lot::Mutex;
use std::sync::LazyLock;

const HUGE_PAGE: usize = 2 << 20;
/// How much larger than asked for a reused mapping may be.
const SLACK: usize = 64 << 20;

static SPARES: Mutex<Vec<MmapMut>> = Mutex::new(Vec::new());
/// The most that lies unused while more is mapped.
static SPARE_BYTES: LazyLock<usize> = LazyLock::new(|| Cpu::available_memory() as usize / 8);

/// Memory on loan, in huge pages where the system offers them. It holds anything.
pub struct Scratch {
    map: Option<MmapMut>,
    bytes: usize,
}

impl Scratch {
    /// Borrows `bytes` bytes.
    pub fn new(bytes: usize) -> Result<Self> {
        // One page more, so that it can begin on a page's boundary.
        let needed = bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE;
        let mut spares = SPARES.lock();
        if let Some(place) =
            spares.iter().rposition(|map| (needed..=needed + SLACK).contains(&map.len()))
        {
            return Ok(Self { map: Some(spares.remove(place)), bytes });
        }
        while spares.iter().map(|map| map.len()).sum::<usize>() > *SPARE_BYTES {
            spares.remove(0);
        }
        let map = MmapMut::map_anon(needed).map_err(|_| Error::OutOfMemory)?;
        saltmine_system::process::prefer_huge_pages(&map);
        Ok(Self { map: Some(map), bytes })
    }

    /// The memory, as values whose size divides its own.
    pub fn values<T: bytemuck::Pod>(&mut self) -> &mut [T] {
        let map = self.map.as_mut().expect("present until dropped");
        let start = map.as_ptr().align_offset(HUGE_PAGE);
        bytemuck::cast_slice_mut(&mut map[start..start + self.bytes])
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        SPARES.lock().extend(self.map.take());
    }
}
