//! What things are called, and how to come by them.

use std::path::PathBuf;

const IS_APPLE: bool = cfg!(target_vendor = "apple");

/// SQLite's ways to its files: with the system's locks, with a folder as the lock, and with none.
pub const SQLITE_SYSTEMS: [&str; 3] = ["unix", "unix-dotfile", "unix-none"];

/// What to say where NVIDIA's driver is missing.
pub const NO_CUDA: &str = match IS_APPLE {
    true => "macOS has no CUDA",
    false => {
        "NVIDIA's driver (libcuda.so.1) is not installed. For an NVIDIA card, install \
         `nvidia-driver` and `libcuda1`, or start the container with `--gpus all`"
    }
};

/// The same for OpenCL's loader.
pub const NO_OPENCL: &str = match IS_APPLE {
    true => "Apple's OpenCL framework could not be loaded",
    false => "the OpenCL loader (libOpenCL.so.1) is not installed; install `ocl-icd-libopencl1`",
};

/// The same for a driver behind that.
pub const NO_OPENCL_DRIVER: &str = match IS_APPLE {
    true => "Apple's OpenCL framework offers no platform",
    false => {
        "no OpenCL driver is registered in /etc/OpenCL/vendors; install your card's, \
         such as `nvidia-opencl-icd`, `rocm-opencl-icd`, `intel-opencl-icd`, or \
         `mesa-opencl-icd` with RUSTICL_ENABLE=radeonsi or iris"
    }
};

/// What to do when a driver offers no device.
pub const NO_DEVICE: &str = match IS_APPLE {
    true => "A virtual machine usually has none",
    false => {
        "Check that you may read and write /dev/nvidia*, /dev/kfd or /dev/dri, as members of the \
         group `render` can. Mesa's driver also needs RUSTICL_ENABLE=radeonsi or iris"
    }
};

/// The library of NVRTC.
pub fn nvrtc(major: u32) -> String {
    format!("libnvrtc.so.{major}")
}

/// That of its companion.
pub fn nvrtc_builtins(major: i32, minor: i32) -> String {
    format!("libnvrtc-builtins.so.{major}.{minor}")
}

/// Where the CUDA toolkit keeps those.
pub fn toolkit_folders() -> Vec<PathBuf> {
    vec!["/usr/local/cuda/lib64".into()]
}
