//! What is known of a device before it is opened.

use super::pci;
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
