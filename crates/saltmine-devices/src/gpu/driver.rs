//! What CUDA and OpenCL each have to provide.

use super::{Binary, Buffer, Slots, Source, cuda, opencl, pci};
use crate::{Cpu, Error, Result};
use std::fmt;

/// Two warps for each of a multiprocessor's four schedulers.
pub const THREADS_PER_UNIT: usize = 256;

/// A programming interface for GPUs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// NVIDIA's driver, with NVRTC as the compiler.
    Cuda,
    /// Any OpenCL 1.2 platform.
    OpenCl,
}

impl Api {
    /// Both, the preferred one first.
    pub const ALL: [Self; 2] = [Self::Cuda, Self::OpenCl];

    /// The devices that it offers. Having none is an error, which says why.
    pub fn list(self) -> Result<Vec<Info>> {
        let devices = match self {
            Self::Cuda => cuda::list(),
            Self::OpenCl => opencl::list(),
        }?;
        if devices.is_empty() {
            let mesa = match self {
                Self::Cuda => "",
                Self::OpenCl => ". Mesa's driver also needs RUSTICL_ENABLE=radeonsi or iris",
            };
            return Err(Error::Missing(format!(
                "the {self} driver offers no device. Check that you may read and write \
                 /dev/nvidia*, /dev/kfd or /dev/dri, as members of the group `render` can{mesa}"
            )));
        }
        Ok(devices)
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cuda => "cuda",
            Self::OpenCl => "opencl",
        })
    }
}

/// A device, as its driver describes it.
#[derive(Clone, Debug)]
pub struct Info {
    /// The interface that it is seen through.
    pub api: Api,
    /// Its place in [`Api::list`].
    pub index: usize,
    /// Its model.
    pub name: String,
    /// Its maker's number on the PCI bus.
    pub vendor: u32,
    /// What both interfaces call it, if its driver tells.
    pub uuid: Option<[u8; 16]>,
    /// False for a CPU or an emulator behind an OpenCL driver.
    pub is_card: bool,
    /// Its multiprocessors: the parts that each have shared memory of their own.
    pub units: usize,
    /// The fewest threads that keep one of a card's multiprocessors busy.
    pub threads_per_unit: usize,
    /// The memory that it may use, in bytes.
    pub memory: u64,
    /// The largest single allocation, in bytes.
    pub max_allocation: u64,
    /// The shared memory that one group may have, in bytes.
    pub shared_per_group: usize,
    /// The shared memory of one multiprocessor, in bytes.
    pub shared_per_unit: usize,
    /// The bytes of that which the driver keeps for each group.
    pub shared_reserve: usize,
    /// Whether its kernels have warps of 32 threads, with shuffles.
    pub is_nvidia: bool,
}

impl Info {
    /// How many groups with `shared_bytes` each run on a multiprocessor at once.
    pub fn groups_per_unit(&self, shared_bytes: usize) -> usize {
        (self.shared_per_unit / (shared_bytes + self.shared_reserve)).max(1)
    }

    /// The shared memory of `DECLARE_EXCHANGE`, which stands in for shuffles.
    pub fn exchange_bytes(&self) -> usize {
        if self.is_nvidia { 0 } else { size_of::<[u32; 64]>() }
    }

    /// A data-centre card, to compile for where there is none.
    pub fn example() -> Self {
        Self {
            api: Api::Cuda,
            index: 0,
            name: "H100".into(),
            vendor: pci::NVIDIA,
            uuid: None,
            is_card: true,
            units: 132,
            threads_per_unit: THREADS_PER_UNIT,
            memory: 80 << 30,
            max_allocation: 80 << 30,
            shared_per_group: 227 << 10,
            shared_per_unit: 228 << 10,
            shared_reserve: 1024,
            is_nvidia: true,
        }
    }
}

/// A kernel's argument.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// A pointer to the start of a buffer.
    Buffer(&'a Buffer),
    /// The kernel's `ARENA_PARAMETERS`.
    Slots(&'a Slots),
    /// A number or structure, passed by value.
    Value(&'a [u8]),
}

impl<'a> Argument<'a> {
    /// Passes `value`, which must be laid out as the kernel declares it.
    pub fn value<T: bytemuck::NoUninit>(value: &'a T) -> Self {
        Self::Value(bytemuck::bytes_of(value))
    }
}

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
    fn run(&self, groups: usize, group: usize, arguments: &[&[u8]]) -> Result<()>;
}

/// An integrated GPU's memory is the host's, of which the CPU's hashes may take the other half.
pub fn usable_memory(total: u64, is_integrated: bool) -> u64 {
    if is_integrated { total.min(Cpu::available_memory() / 2) } else { total }
}

/// Wraps a driver's error with what was being done.
pub fn failed<E: fmt::Display>(call: &'static str) -> impl Fn(E) -> Error {
    move |cause| Error::Driver { call, cause: cause.to_string() }
}
