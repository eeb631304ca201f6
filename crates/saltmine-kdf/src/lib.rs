//! Kernels for the key derivations that are in use, on SIMD lanes and GPUs. Each folder has one kind,
//! and its `fast_path` takes a [family](saltmine_core::Derivation::cheapest) of that kind.

pub mod argon2;
pub mod bcrypt;
pub mod blowfish;
pub mod crypt;
pub mod des;
pub mod pbkdf2;
pub mod smix;
pub mod sunmd5;
pub mod zipcrypto;
