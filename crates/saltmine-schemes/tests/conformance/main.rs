//! Every scheme on every device, against the system's libxcrypt.
//!
//! The GPU tests use the device that `SALTMINE_TEST_GPU` names, or else the first OpenCL one.

mod devices;
mod kernels;
mod searches;
mod text;
