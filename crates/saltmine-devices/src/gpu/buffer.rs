//! Device memory.

use super::Gpu;
use super::driver::Memory;
use crate::Result;
use bytemuck::Pod;
use std::sync::Arc;

/// Enough for a transfer at full speed, and little enough to stay in the host's cache.
const GATHERED_BYTES: usize = 2 << 20;

/// Device memory on loan. It is kept for reuse when dropped, since allocating and freeing both
/// wait for the running kernel.
pub struct Buffer {
    gpu: Arc<Gpu>,
    bytes: usize,
    memory: Option<Box<dyn Memory>>,
}

impl Gpu {
    /// A buffer of at least `bytes` bytes, holding anything.
    pub fn buffer(self: &Arc<Self>, bytes: usize) -> Result<Buffer> {
        let bytes = bytes.next_power_of_two().max(1 << 16);
        let spare = {
            let mut spares = self.spare_buffers.lock();
            let place = spares.iter().position(|(size, _)| *size == bytes);
            place.map(|place| spares.swap_remove(place).1)
        };
        let memory = match spare {
            Some(memory) => memory,
            None => self.allocate(bytes)?,
        };
        Ok(Buffer { gpu: self.clone(), bytes, memory: Some(memory) })
    }

    /// A buffer that holds `values`.
    pub fn buffer_of<T: Pod>(self: &Arc<Self>, values: &[T]) -> Result<Buffer> {
        let mut buffer = self.buffer(size_of_val(values))?;
        buffer.write(values)?;
        Ok(buffer)
    }

    /// A buffer that holds `pieces` end to end. The host never has a copy of the whole.
    pub fn buffer_of_pieces(self: &Arc<Self>, pieces: &[impl AsRef<[u8]>]) -> Result<Buffer> {
        let total = pieces.iter().map(|piece| piece.as_ref().len()).sum();
        let mut buffer = self.buffer(total)?;
        let (mut gathered, mut sent) = (Vec::with_capacity(total.min(2 * GATHERED_BYTES)), 0);
        for bytes in pieces.iter().flat_map(|piece| piece.as_ref().chunks(GATHERED_BYTES)) {
            gathered.extend_from_slice(bytes);
            if gathered.len() >= GATHERED_BYTES || sent + gathered.len() == total {
                buffer.write_at(sent, &gathered)?;
                sent += gathered.len();
                gathered.clear();
            }
        }
        Ok(buffer)
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        self.driver.allocate(bytes).or_else(|_| {
            self.spare_buffers.lock().clear();
            self.driver.allocate(bytes)
        })
    }
}

impl Buffer {
    fn memory(&self) -> &dyn Memory {
        self.memory.as_deref().expect("present until dropped")
    }

    pub(super) fn handle(&self) -> u64 {
        self.memory().handle()
    }

    /// Copies `values` to the start of the buffer.
    pub fn write<T: Pod>(&mut self, values: &[T]) -> Result<()> {
        self.write_at(0, bytemuck::cast_slice(values))
    }

    fn write_at(&mut self, offset: usize, bytes: &[u8]) -> Result<()> {
        assert!(!bytes.is_empty() && offset + bytes.len() <= self.bytes);
        self.memory.as_mut().expect("present until dropped").write(offset, bytes)
    }

    /// The first `count` values in the buffer.
    pub fn read<T: Pod>(&self, count: usize) -> Result<Vec<T>> {
        assert!((1..=self.bytes).contains(&(count * size_of::<T>())));
        let mut values = vec![T::zeroed(); count];
        self.memory().read(bytemuck::cast_slice_mut(&mut values))?;
        Ok(values)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.gpu.spare_buffers.lock().extend(self.memory.take().map(|memory| (self.bytes, memory)));
    }
}
