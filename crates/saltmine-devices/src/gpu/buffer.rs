//! Device memory.

use super::Gpu;
use super::driver::Memory;
use crate::Result;
use bytemuck::Pod;
use std::sync::Arc;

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
        assert!((1..=self.bytes).contains(&size_of_val(values)));
        self.memory.as_mut().expect("present until dropped").write(bytemuck::cast_slice(values))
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
