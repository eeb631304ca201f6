//! The machines that saltmine computes on. This crate knows no hash scheme.
//!
//! A [`Choice`] opens as one or more [`Device`]s. A [`Cpu`] picks its SIMD variant by
//! measuring. A [`gpu::Gpu`] compiles kernels written in one C dialect for CUDA or OpenCL,
//! caches them, tunes them, and splits long work into short launches.
//!
//! ```
//! use saltmine_devices::{Choice, Device, Options};
//!
//! let devices = "cpu".parse::<Choice>()?.open(&Options::default())?;
//! assert!(matches!(devices[..], [Device::Cpu(_)]));
//! # Ok::<(), saltmine_devices::Error>(())
//! ```

mod choice;
mod cpu;
mod error;
pub mod gpu;
mod race;
mod scratch;
mod stop;

pub use choice::{Choice, Device, Options, When};
pub use cpu::Cpu;
pub use error::{Error, Result, contain_panic};
pub use race::{Timed, TimedRows};
pub use scratch::Scratch;
pub use stop::Stop;
