//! Every scheme on every device, against the system's libxcrypt and `argon2`.
//!
//! The GPU tests use the device that `SALTMINE_TEST_GPU` names, or else the first OpenCL one.

mod devices;
mod kernels;
mod memory_hard;
mod planted;
mod searches;
mod text;
