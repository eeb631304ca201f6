//! CUDA and OpenCL devices behind one interface.
//!
//! Any thread may compile, and may fill [`Buffer`]s, at any time. Kernels run one at a time,
//! under a [`Turn`]; so one thread's preparation overlaps another's launches.

mod arena;
mod buffer;
mod cache;
mod cuda;
mod deferred;
mod driver;
mod info;
mod launch;
mod nvrtc;
mod opencl;
mod pci;
mod source;
mod tuning;

pub use arena::Slots;
pub use buffer::Buffer;
pub use deferred::Deferred;
pub use info::{Api, Info};
pub use launch::{Argument, Kernel, Pace, Turn};
pub use nvrtc::Nvrtc;
pub use pci::{DriverlessCard, driverless_cards};
pub use source::{Binary, Source, Usage};
pub use tuning::{Knob, Launches, Trial, Tuner, Tuning};

use crate::{Error, Options, Result};
use cache::Cache;
use driver::{Driver, Memory};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;

impl Api {
    /// The devices that it offers. Having none is an error, which says why.
    pub fn list(self) -> Result<Vec<Info>> {
        let devices = match self {
            Self::Cuda => cuda::list(),
            Self::OpenCl => opencl::list(),
        }?;
        if devices.is_empty() {
            let remedy = match self {
                Self::Cuda => "Check CUDA_VISIBLE_DEVICES, and that nvidia-smi shows the card",
                Self::OpenCl => saltmine_system::names::NO_DEVICE,
            };
            return Err(Error::Missing(format!("the {self} driver offers no device. {remedy}")));
        }
        Ok(devices)
    }
}

/// An open CUDA or OpenCL device.
pub struct Gpu {
    /// What the driver says of it.
    pub info: Info,
    /// The settings that it was opened with.
    pub options: Options,
    spare_buffers: Mutex<Vec<(usize, Box<dyn Memory>)>>,
    driver: Box<dyn Driver>,
    cache: Cache,
    /// Holding the lock is having the turn.
    held: Mutex<launch::Held>,
    /// The bytes that the arena may take, once asked.
    arena_budget: Mutex<Option<u64>>,
    background: rayon::ThreadPool,
}

impl Gpu {
    /// Opens device `index` of `api`.
    pub fn open(api: Api, index: usize, options: &Options) -> Result<Arc<Self>> {
        let missing = || Error::Missing(format!("there is no {api}:{index}"));
        let info = api.list()?.into_iter().nth(index).ok_or_else(missing)?;
        let driver: Box<dyn Driver> = match api {
            Api::Cuda => Box::new(cuda::Cuda::open(index)?),
            Api::OpenCl => Box::new(opencl::OpenCl::open(index)?),
        };
        let identity = format!("{api} {} {} {}", info.name, info.units, driver.compiler());
        let compilers = std::thread::available_parallelism().map_or(1, |n| n.get().div_ceil(2));
        let background = rayon::ThreadPoolBuilder::new().num_threads(compilers.min(4)).build();
        Ok(Arc::new(Self {
            info,
            options: options.clone(),
            spare_buffers: Mutex::default(),
            driver,
            cache: Cache::new(options.cache.clone(), identity),
            held: Mutex::default(),
            arena_budget: Mutex::default(),
            background: background.map_err(driver::failed("starting the compiler's threads"))?,
        }))
    }

    /// Whether `source` can be had without compiling.
    pub fn is_cached(&self, source: &Source) -> bool {
        self.cache.contains(&source.cache_key())
    }

    /// Compiles `source`, or takes it from the cache.
    pub fn compile(&self, source: &Source) -> Result<Binary> {
        // Some drivers would only fail at the launch, and without saying why.
        let (wanted, most) = (source.shared_bytes_on(&self.info), self.info.shared_per_group);
        if wanted > most {
            let cause = format!("it needs {wanted} bytes of shared memory, and there are {most}");
            return Err(Error::Compile(cause));
        }
        let key = source.cache_key();
        if let Some(binary) = self.cache.read(&key).and_then(Binary::from_bytes) {
            return Ok(binary);
        }
        let binary = self.driver.compile(source)?;
        self.cache.write(&key, &binary.to_bytes());
        Ok(binary)
    }

    /// The kernels of `source` that have these names.
    pub fn kernels<const N: usize>(
        &self,
        source: &Source,
        names: [&str; N],
    ) -> Result<[Kernel; N]> {
        let binary = self.compile(source)?;
        let mut functions = self.driver.load(source, &binary, &names)?.into_iter();
        Ok(names.map(|name| Kernel {
            function: functions.next().expect("a function for each name"),
            usage: binary.usage().into_iter().find(|usage| usage.kernel == name),
        }))
    }

    /// Compiles and runs a small kernel, to show that driver, compiler and device go together.
    pub fn check(self: &Arc<Self>) -> Result<()> {
        let source = Source::default().code("KERNEL mark(GLOBAL u32 *word) { *word = 7; }");
        let ([kernel], word) = (self.kernels(&source, ["mark"])?, self.buffer_of(&[0u32])?);
        #[expect(unsafe_code)]
        // SAFETY: the kernel takes one buffer, and writes its first word.
        unsafe { self.turn().launch_groups(&kernel, 1, 1, &[Argument::Buffer(&word)]) }?;
        let is_right = word.read::<u32>(1)? == [7];
        is_right.then_some(()).ok_or_else(|| Error::WrongResult("a kernel did not run".into()))
    }

    /// The fewest threads that keep every unit busy.
    pub fn fill(&self) -> usize {
        self.info.units * if self.info.is_card { self.info.threads_per_unit } else { 16 }
    }

    /// The longest that one launch has taken.
    pub fn longest_launch(&self) -> Duration {
        self.held.lock().longest_launch
    }
}
