//! The CUDA driver. Only calls that CUDA 12.0 has are made, so any later driver serves too.
#![expect(unsafe_code)]

use super::driver::{Driver, Function, Memory, usable_memory};
use super::info::{Api, Info, THREADS_PER_UNIT};
use super::{Binary, Nvrtc, Source, pci};
use crate::{Error, Result};
use cudarc::driver::result::{self as cu, DriverError};
use cudarc::driver::sys::{self, CUdevice_attribute::*, CUfunction_attribute::*};
use std::ffi::{CString, c_void};
use std::sync::Arc;

const OLDEST_MAJOR_VERSION: u32 = 12;

fn failed(call: &'static str) -> impl Fn(DriverError) -> Error {
    move |error| {
        let cause = error.error_string().map(|text| text.to_string_lossy().into_owned());
        Error::Driver { call, cause: cause.unwrap_or_else(|_| format!("{:?}", error.0)) }
    }
}

/// Starts the driver and returns its major version.
fn start() -> Result<u32> {
    // SAFETY: this only tries to load NVIDIA's library. cudarc panics if it is called without.
    if !unsafe { sys::is_culib_present() } {
        return Err(Error::Missing(saltmine_system::names::NO_CUDA.into()));
    }
    let mut version = 0;
    // SAFETY: the pointer is valid for the call.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result().map_err(failed("asking CUDA"))?;
    let major = version as u32 / 1000;
    if major < OLDEST_MAJOR_VERSION {
        let message = format!("NVIDIA's driver is for CUDA {major}; install version 525 or later");
        return Err(Error::Missing(message));
    }
    let explained = |error: DriverError| {
        Error::Missing(format!("{}. {}", failed("starting CUDA")(error), remedy(error.0)))
    };
    cu::init().map(|()| major).map_err(explained)
}

fn remedy(error: sys::CUresult) -> &'static str {
    match error {
        sys::CUresult::CUDA_ERROR_NO_DEVICE => {
            "Check CUDA_VISIBLE_DEVICES, that the job was given a GPU, and that you may read and \
             write /dev/nvidia*"
        }
        sys::CUresult::CUDA_ERROR_SYSTEM_DRIVER_MISMATCH => {
            "The kernel still runs an older driver; restart the machine"
        }
        sys::CUresult::CUDA_ERROR_STUB_LIBRARY => "Take CUDA's `stubs` folder off LD_LIBRARY_PATH",
        _ => "Check that `nvidia-smi` works, and that the module nvidia-uvm is loaded",
    }
}

fn attribute(device: sys::CUdevice, which: sys::CUdevice_attribute) -> Result<usize> {
    // SAFETY: `device` came from the driver.
    let value = unsafe { cu::device::get_attribute(device, which) };
    Ok(value.map_err(failed("asking about the device"))? as usize)
}

pub fn list() -> Result<Vec<Info>> {
    start()?;
    let asking = failed("asking about the device");
    let describe = |index: i32| {
        let device = cu::device::get(index).map_err(&asking)?;
        // SAFETY: `device` came from the driver.
        let total = unsafe { cu::device::total_mem(device) }.map_err(&asking)? as u64;
        let memory = usable_memory(total, attribute(device, CU_DEVICE_ATTRIBUTE_INTEGRATED)? != 0);
        Ok(Info {
            api: Api::Cuda,
            index: index as usize,
            name: cu::device::get_name(device).map_err(&asking)?,
            vendor: pci::NVIDIA,
            uuid: Some(bytemuck::cast(cu::device::get_uuid(device).map_err(&asking)?.bytes)),
            is_card: true,
            units: attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
            threads_per_unit: THREADS_PER_UNIT,
            memory,
            max_allocation: memory,
            shared_per_group: attribute(
                device,
                CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
            )?,
            shared_per_unit: attribute(
                device,
                CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
            )?,
            shared_reserve: attribute(
                device,
                CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK,
            )?,
            is_nvidia: true,
        })
    };
    (0..cu::device::get_count().map_err(&asking)?).map(describe).collect()
}

/// A driver's handle.
#[derive(Clone, Copy)]
struct Handle<T>(*mut T);

// SAFETY: CUDA's handles may be used from any thread on which their context is current, and
// every use goes through `Context::call`.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as above; the driver does its own locking.
unsafe impl<T> Sync for Handle<T> {}

/// `CU_STREAM_PER_THREAD`. So a copy waits neither for the running kernel nor for another thread's.
const TRANSFERS: sys::CUstream = std::ptr::without_provenance_mut(2);

struct Context {
    device: sys::CUdevice,
    context: Handle<sys::CUctx_st>,
    kernels: Handle<sys::CUstream_st>,
}

impl Context {
    fn call<T>(
        &self,
        name: &'static str,
        body: impl FnOnce() -> std::result::Result<T, DriverError>,
    ) -> Result<T> {
        // SAFETY: the context is retained until `self` is dropped.
        unsafe { cu::ctx::set_current(self.context.0) }.and_then(|()| body()).map_err(failed(name))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: everything that uses the stream or the context holds `self`.
        let _ = self.call("closing the device", || unsafe {
            cu::stream::destroy(self.kernels.0)?;
            cu::primary_ctx::release(self.device)
        });
    }
}

pub struct Cuda {
    context: Arc<Context>,
    nvrtc: Nvrtc,
    architecture: String,
}

impl Cuda {
    pub fn open(index: usize) -> Result<Self> {
        let driver = start()?;
        let opening = failed("opening the device");
        let device = cu::device::get(index as i32).map_err(&opening)?;
        let major = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        let (nvrtc, architecture) = Nvrtc::load_for(driver, (10 * major + minor) as i32)?;
        // SAFETY: `device` came from the driver, and the context from it.
        let context = unsafe {
            let context = cu::primary_ctx::retain(device).map_err(&opening)?;
            cu::ctx::set_current(context).map_err(&opening)?;
            Handle(context)
        };
        let kernels = cu::stream::create(cu::stream::StreamKind::NonBlocking).map_err(&opening)?;
        let context = Arc::new(Context { device, context, kernels: Handle(kernels) });
        Ok(Self { context, nvrtc, architecture })
    }
}

/// PTX has its registers allocated only now, so the cap is given again.
fn load_module(
    source: &Source,
    binary: &Binary,
) -> std::result::Result<sys::CUmodule, DriverError> {
    let (mut module, cap) = (std::ptr::null_mut(), source.register_cap());
    let mut option = sys::CUjit_option::CU_JIT_MAX_REGISTERS;
    let mut value = std::ptr::without_provenance_mut(cap.unwrap_or(0) as usize);
    let (image, options) = (binary.code.as_ptr().cast(), cap.is_some().into());
    // SAFETY: the image is NVRTC's output, checksummed if it came from the cache, and as PTX it ends
    // in a NUL. There is at most one option, whose value is a number in place of a pointer.
    unsafe { sys::cuModuleLoadDataEx(&mut module, image, options, &mut option, &mut value) }
        .result()?;
    Ok(module)
}

impl Driver for Cuda {
    fn compiler(&self) -> String {
        format!("NVRTC {} {}", self.nvrtc.version(), self.architecture)
    }

    fn compile(&self, source: &Source) -> Result<Binary> {
        self.nvrtc.compile(source, &self.architecture)
    }

    fn load(
        &self,
        source: &Source,
        binary: &Binary,
        names: &[&str],
    ) -> Result<Vec<Box<dyn Function>>> {
        let context = &self.context;
        let module = Handle(context.call("loading a kernel", || load_module(source, binary))?);
        let module = Arc::new(Module { context: context.clone(), module });
        let shared_bytes = source.shared_bytes() as u32;
        let find = |name: &&str| {
            let name = CString::new(*name).expect("a C identifier");
            // SAFETY: the module is loaded, and the function keeps it so.
            context.call("finding a kernel", || unsafe {
                let function = cu::module::get_function(module.module.0, name)?;
                let shared = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
                cu::function::set_function_attribute(function, shared, shared_bytes as i32)?;
                let max_group = CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
                Ok(Box::new(Entry {
                    module: module.clone(),
                    function: Handle(function),
                    shared_bytes,
                    max_group: cu::function::get_function_attribute(function, max_group)? as usize,
                }) as Box<dyn Function>)
            })
        };
        names.iter().map(find).collect()
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        // SAFETY: the memory is only ever read as plain bytes.
        let allocate = || unsafe { cu::malloc_sync(bytes) };
        let pointer = self.context.call("allocating device memory", allocate)?;
        Ok(Box::new(Allocation { context: self.context.clone(), pointer }))
    }

    fn free_memory(&self) -> Option<u64> {
        self.context.call("asking about memory", cu::mem_get_info).ok().map(|(free, _)| free as u64)
    }
}

struct Module {
    context: Arc<Context>,
    module: Handle<sys::CUmod_st>,
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: its functions hold `self`, and none is running, since launches are waited for.
        let _ = self.context.call("unloading", || unsafe { cu::module::unload(self.module.0) });
    }
}

struct Entry {
    module: Arc<Module>,
    function: Handle<sys::CUfunc_st>,
    shared_bytes: u32,
    max_group: usize,
}

impl Function for Entry {
    fn max_group(&self) -> usize {
        self.max_group
    }

    unsafe fn run(&self, groups: usize, group: usize, arguments: &[&[u8]]) -> Result<()> {
        let context = &self.module.context;
        let (grid, block) = ((groups as u32, 1, 1), (group as u32, 1, 1));
        let mut pointers: Vec<*mut c_void> =
            arguments.iter().map(|bytes| bytes.as_ptr().cast_mut().cast()).collect();
        // SAFETY: the driver only reads the arguments, which match the kernel's as
        // `Turn::launch` requires. Their buffers are borrowed until the kernel has ended.
        context.call("running a kernel", || unsafe {
            cu::launch_kernel(
                self.function.0,
                grid,
                block,
                self.shared_bytes,
                context.kernels.0,
                &mut pointers,
            )?;
            cu::stream::synchronize(context.kernels.0)
        })
    }
}

struct Allocation {
    context: Arc<Context>,
    pointer: sys::CUdeviceptr,
}

impl Memory for Allocation {
    fn handle(&self) -> u64 {
        self.pointer
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) -> Result<()> {
        // SAFETY: `Buffer` checked the size, and the copy is waited for.
        self.context.call("copying to the device", || unsafe {
            cu::memcpy_htod_async(self.pointer + offset as u64, bytes, TRANSFERS)?;
            cu::stream::synchronize(TRANSFERS)
        })
    }

    fn read(&self, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: `Buffer` checked the size, and the copy is waited for.
        self.context.call("copying from the device", || unsafe {
            cu::memcpy_dtoh_async(bytes, self.pointer, TRANSFERS)?;
            cu::stream::synchronize(TRANSFERS)
        })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: it is freed once, and no launch or copy outlives its borrow.
        let _ = self.context.call("freeing", || unsafe { cu::free_sync(self.pointer) });
    }
}
