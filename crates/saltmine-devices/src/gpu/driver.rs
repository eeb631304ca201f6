//! What CUDA and OpenCL each have to provide.

use super::{Binary, Source};

use crate::{Cpu, Error, Result};
use std::fmt;

pub trait Driver: Send + Sync {
    /// Names everything besides the source that decides what `compile` returns.
    fn compiler(&self) -> String;
    fn compile(&self, source: &Source) -> Result<Binary>;
    fn load(
        &self,
        source: &Source,
        binary: &Binary,
        names: &[&str],
    ) -> Result<Vec<Box<dyn Function>>>;
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>>;
    /// In bytes, if the driver tells.
    fn free_memory(&self) -> Option<u64>;
}

/// Device memory. Transfers start at its first byte, stay within it, and are complete on return.
pub trait Memory: Send + Sync {
    /// What a kernel receives for it.
    fn handle(&self) -> u64;
    fn write(&mut self, offset: usize, bytes: &[u8]) -> Result<()>;
    fn read(&self, bytes: &mut [u8]) -> Result<()>;
}

pub trait Function: Send + Sync {
    /// The most threads that one group may have.
    fn max_group(&self) -> usize;
    /// Runs to the end. Each argument is given as its bytes.
    ///
    /// # Safety
    ///
    /// They must be the kernel's own, and it must stay within the memory that they name.
    #[expect(unsafe_code)]
    unsafe fn run(&self, groups: usize, group: usize, arguments: &[&[u8]]) -> Result<()>;
}

/// An integrated GPU's memory is the host's, of which the CPU's hashes may take the other half.
pub fn usable_memory(total: u64, is_integrated: bool) -> u64 {
    if is_integrated { total.min(Cpu::available_memory() / 2) } else { total }
}

/// Wraps a driver's error with what was being done.
pub fn failed<E: fmt::Display>(call: &'static str) -> impl Fn(E) -> Error {
    move |cause| Error::Driver { call, cause: cause.to_string() }
}
