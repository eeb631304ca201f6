//! Write a primitive once, over [`Word`], and run it three ways: on plain integers
//! ([`Wrapping`](std::num::Wrapping)), on SIMD lanes ([`Simd::run`]), or as a [`Trace`] that
//! prints it as C for a GPU.
//!
//! ```
//! use saltmine_lanes::{Tracer, Word};
//! use std::num::Wrapping;
//!
//! fn mix<W: Word>(a: W, b: W) -> W {
//!     (a + b).rotate_left(8)
//! }
//!
//! assert_eq!(mix(Wrapping(1u32), Wrapping(2)), Wrapping(0x300));
//!
//! let tracer = Tracer::begin();
//! let [a, b] = tracer.load::<u32, 2>("x");
//! tracer.store("x", &[mix(a, b)]);
//! assert!(tracer.function("mix", "u32 *x").contains("rotl_u32(t2, 8)"));
//! ```

mod interleaved;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "aarch64")]
mod neon_sha;
mod quad;
#[cfg(any(target_arch = "aarch64", target_arch = "x86_64"))]
mod register;
mod row;
mod scalar;
mod simd;
mod trace;
mod word;
#[cfg(target_arch = "x86_64")]
mod x86;
#[cfg(target_arch = "x86_64")]
mod x86_sha;

pub use quad::Quad;
pub use row::{Cell, PlainRow, Row, RowJob, in_order, prefetch};
pub use scalar::Scalar;
pub use simd::{InstructionSet, Interleave, Job, Simd};
pub use trace::{Style, Trace, Tracer};
pub use word::{Step, Vector, Word};
