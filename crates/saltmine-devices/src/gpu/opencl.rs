//! OpenCL 1.2, through the system's loader.
#![expect(unsafe_code)]

use super::driver::{Driver, Function, Memory, failed, usable_memory};
use super::{Api, Binary, Info, Source};
use crate::{Error, Result};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, Device};
use opencl3::error_codes::{ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::platform::get_platforms;
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;
use parking_lot::Mutex;
use std::ptr::{null, null_mut};
use std::sync::Arc;

fn devices() -> Result<Vec<Device>> {
    // Some drivers set themselves up in the first call, and break if two threads make it.
    static LISTING: Mutex<()> = Mutex::new(());
    let _alone = LISTING.lock();
    let platforms = get_platforms().map_err(|error| {
        Error::Missing(
            match error.0 {
                DLOPEN_RUNTIME_LOAD_FAILED => "the OpenCL loader (libOpenCL.so.1) is not installed; install `ocl-icd-libopencl1`",
                _ => "no OpenCL driver is registered in /etc/OpenCL/vendors; install your card's, \
                     such as `rocm-opencl-icd`, `intel-opencl-icd` or `nvidia-opencl-icd`",
            }
            .into(),
        )
    })?;
    // A platform without devices answers with an error.
    let ids = platforms.iter().flat_map(|p| p.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default());
    let is_usable = |device: &Device| {
        device.available().is_ok_and(|is| is) && device.compiler_available().is_ok_and(|has| has)
    };
    Ok(ids.map(Device::new).filter(is_usable).collect())
}

fn is_nvidia(device: Device) -> opencl3::Result<bool> {
    Ok(device.extensions()?.contains("cl_nv_compiler_options"))
}

/// OpenCL tells only a group's share, and NVIDIA's multiprocessors hold several of those.
fn shared_per_unit(device: Device) -> opencl3::Result<usize> {
    if !is_nvidia(device)? {
        return Ok(device.local_mem_size()? as usize);
    }
    Ok(match (device.compute_capability_major_nv()?, device.compute_capability_minor_nv()?) {
        (9..=11, _) => 228 << 10,
        (8, 0 | 7) => 164 << 10,
        (8.., _) => 100 << 10,
        (6, 1) | (7, 0) => 96 << 10,
        _ => 64 << 10,
    })
}

pub fn list() -> Result<Vec<Info>> {
    let describe = |(index, device): (usize, Device)| {
        let is_card = device.dev_type()? & CL_DEVICE_TYPE_GPU != 0;
        let is_integrated = is_card && device.host_unified_memory().unwrap_or(false);
        Ok(Info {
            api: Api::OpenCl,
            index,
            name: device.name()?,
            vendor: device.vendor_id()?,
            uuid: device.uuid_khr().ok().filter(|uuid| *uuid != [0; 16]),
            is_card,
            units: device.max_compute_units()? as usize,
            memory: usable_memory(device.global_mem_size()?, is_integrated),
            max_allocation: device.max_mem_alloc_size()?,
            // NVIDIA's compiler takes a few bytes for itself.
            shared_per_group: device.local_mem_size()? as usize
                - if is_nvidia(device)? { 16 } else { 0 },
            shared_per_unit: shared_per_unit(device)?,
            is_nvidia: is_nvidia(device)?,
        })
    };
    let infos: opencl3::Result<Vec<Info>> =
        devices()?.into_iter().enumerate().map(describe).collect();
    infos.map_err(failed("asking about the device"))
}

struct Queues {
    kernels: CommandQueue,
    /// A queue of their own lets transfers overlap the running kernel.
    transfers: CommandQueue,
}

pub struct OpenCl {
    queues: Arc<Queues>,
    context: Context,
    device: Device,
    version: String,
    is_nvidia: bool,
}

impl OpenCl {
    pub fn open(index: usize) -> Result<Self> {
        let device = devices()?[index];
        let open = || {
            let context = Context::from_device(&device)?;
            let kernels = CommandQueue::create_default(&context, 0)?;
            let transfers = CommandQueue::create_default(&context, 0)?;
            Ok(Self {
                queues: Arc::new(Queues { kernels, transfers }),
                context,
                device,
                version: format!("{} {}", device.version()?, device.driver_version()?),
                is_nvidia: is_nvidia(device)?,
            })
        };
        open().map_err(failed::<ClError>("opening the device"))
    }

    fn options(&self, register_cap: Option<u32>) -> String {
        let mut options = String::from("-cl-std=CL1.2");
        if self.is_nvidia {
            options += " -cl-nv-verbose -DNVIDIA";
            options.extend(register_cap.map(|cap| format!(" -cl-nv-maxrregcount={cap}")));
        }
        options
    }
}

impl Driver for OpenCl {
    fn compiler(&self) -> String {
        self.version.clone()
    }

    fn compile(&self, source: &Source) -> Result<Binary> {
        let options = self.options(source.register_cap());
        let program = Program::create_and_build_from_source(&self.context, source.text(), &options)
            .map_err(Error::Compile)?;
        let reading = failed("reading a compiled kernel");
        Ok(Binary {
            code: program.get_binaries().map_err(&reading)?.concat(),
            log: program.get_build_log(self.device.id()).map_err(&reading)?,
        })
    }

    fn load(
        &self,
        source: &Source,
        binary: &Binary,
        names: &[&str],
    ) -> Result<Vec<Box<dyn Function>>> {
        let loading = failed("loading a kernel");
        // NVIDIA's "binary" is PTX, whose registers are only allocated now.
        let options = self.options(source.register_cap());
        let program =
            Program::create_and_build_from_binary(&self.context, &[&binary.code], &options)
                .map_err(&loading)?;
        let find = |name: &&str| {
            let kernel = Kernel::create(&program, name).map_err(&loading)?;
            Ok(Box::new(Entry {
                queues: self.queues.clone(),
                max_group: kernel.get_work_group_size(self.device.id()).map_err(&loading)?,
                kernel: kernel.into(),
            }) as Box<dyn Function>)
        };
        names.iter().map(find).collect()
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        // SAFETY: no host pointer is given.
        let buffer = unsafe { Buffer::create(&self.context, CL_MEM_READ_WRITE, bytes, null_mut()) };
        let buffer = buffer.map_err(failed("allocating device memory"))?;
        Ok(Box::new(Allocation { queues: self.queues.clone(), buffer }))
    }

    fn free_memory(&self) -> Option<u64> {
        None
    }
}

struct Entry {
    queues: Arc<Queues>,
    /// Arguments are state of the kernel object.
    kernel: Mutex<Kernel>,
    max_group: usize,
}

impl Function for Entry {
    fn max_group(&self) -> usize {
        self.max_group
    }

    fn run(&self, groups: usize, group: usize, arguments: &[&[u8]]) -> Result<()> {
        let (kernel, queue) = (self.kernel.lock(), &self.queues.kernels);
        let threads = groups * group;
        // SAFETY: each argument is passed with its size, and matches the kernel's as
        // `Turn::launch` requires. Their buffers are borrowed until the kernel has ended.
        let run = || unsafe {
            for (index, bytes) in (0..).zip(arguments) {
                set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast())?;
            }
            queue.enqueue_nd_range_kernel(kernel.get(), 1, null(), &threads, &group, &[])?.wait()
        };
        run().map_err(failed::<ClError>("running a kernel"))
    }
}

struct Allocation {
    queues: Arc<Queues>,
    buffer: Buffer<u8>,
}

impl Memory for Allocation {
    fn handle(&self) -> u64 {
        self.buffer.get() as u64
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) -> Result<()> {
        let (queue, buffer) = (&self.queues.transfers, &mut self.buffer);
        // SAFETY: the call blocks until `bytes` has been read.
        let write = unsafe { queue.enqueue_write_buffer(buffer, CL_BLOCKING, offset, bytes, &[]) };
        // A blocking write may return before the other queue can see the data.
        write.and_then(|event| event.wait()).map_err(failed("copying to the device"))
    }

    fn read(&self, bytes: &mut [u8]) -> Result<()> {
        let queue = &self.queues.transfers;
        // SAFETY: the call blocks until `bytes` has been written.
        let read = unsafe { queue.enqueue_read_buffer(&self.buffer, CL_BLOCKING, 0, bytes, &[]) };
        read.map(drop).map_err(failed("copying from the device"))
    }
}
