//! What things are called, and how to come by them.

use std::path::PathBuf;

/// SQLite's ways to its files: with the system's locks, which every file system has, and with none.
pub const SQLITE_SYSTEMS: [&str; 3] = ["win32", "win32", "win32-none"];

/// What to say where NVIDIA's driver is missing.
pub const NO_CUDA: &str = "NVIDIA's driver (nvcuda.dll) is not installed";

/// The same for OpenCL's loader.
pub const NO_OPENCL: &str =
    "OpenCL.dll is not installed; it comes with the driver from your card's maker";

/// The same for a driver behind that.
pub const NO_OPENCL_DRIVER: &str =
    "no OpenCL driver is registered; install the driver from your card's maker";

/// What to do when a driver offers no device.
pub const NO_DEVICE: &str = "Check the card in the Device Manager";

/// The library of NVRTC.
pub fn nvrtc(major: u32) -> String {
    format!("nvrtc64_{major}0_0.dll")
}

/// That of its companion.
pub fn nvrtc_builtins(major: i32, minor: i32) -> String {
    format!("nvrtc-builtins64_{major}{minor}.dll")
}

/// Where the CUDA toolkit keeps those.
pub fn toolkit_folders() -> Vec<PathBuf> {
    let toolkit = std::env::var_os("CUDA_PATH").map(PathBuf::from);
    toolkit.iter().flat_map(|toolkit| [toolkit.join(r"bin\x64"), toolkit.join("bin")]).collect()
}
