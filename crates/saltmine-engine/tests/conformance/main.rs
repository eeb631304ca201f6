//! Every scheme on every device, against libxcrypt, `argon2`, RustCrypto and `vectors.tsv`.
//!
//! The GPU tests use the device that `SALTMINE_TEST_GPU` names, or else the first OpenCL one.

mod cards;
mod compilers;
mod des;
mod devices;
mod expressions;
mod fast;
mod finalists;
mod formulas;
mod kernels;
mod memory_hard;
mod planted;
mod searches;
mod simulated;
mod unicode;
mod vectors;
