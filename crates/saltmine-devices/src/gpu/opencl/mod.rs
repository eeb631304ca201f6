//! OpenCL 1.2, through the system's loader.
#![expect(unsafe_code)]

mod devices;

pub use devices::list;

use super::driver::{Driver, Function, Memory, failed};
use super::{Binary, Source};
use crate::{Error, Result};
use devices::{devices, ptx_capability};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::Device;
use opencl3::error_codes::ClError;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;
use parking_lot::Mutex;
use std::ptr::{null, null_mut};
use std::sync::Arc;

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
    ptx_capability: Option<u32>,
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
                ptx_capability: ptx_capability(device)?,
            })
        };
        open().map_err(failed::<ClError>("opening the device"))
    }

    fn options(&self, register_cap: Option<u32>) -> String {
        let mut options = String::from("-cl-std=CL1.2");
        if let Some(capability) = self.ptx_capability {
            options += &format!(" -cl-nv-verbose -DNVIDIA={capability}");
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

    unsafe fn run(&self, groups: usize, group: usize, arguments: &[&[u8]]) -> Result<()> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_memory_is_counted_as_the_driver_counts_it() {
        let infos = list().expect("OpenCL is needed (tools/test installs PoCL)");
        let info = infos.iter().find(|info| !info.is_card).expect("PoCL is needed");
        let source = Source::default().share(4096).code(
            "KERNEL pass(GLOBAL u32 *words) {
                DECLARE_SHARED(shared);
                DECLARE_EXCHANGE(exchange);
                shared[words[0]].x = words[1];
                words[2] = shuffle(exchange, shared[words[3]].x, words[4]);
            }",
        );
        let driver = OpenCl::open(info.index).unwrap();
        let (context, options) = (&driver.context, driver.options(None));
        let program = Program::create_and_build_from_source(context, source.text(), &options);
        let kernel = Kernel::create(&program.unwrap(), "pass").unwrap();
        let counted = kernel.get_local_mem_size(driver.device.id()).unwrap();
        assert_eq!(source.shared_bytes_on(info), counted as usize);
    }
}
