//! Kernels for the key derivations that are in use, on SIMD lanes and GPUs. Each folder has one kind,
//! and its `fast_path` takes a [family](saltmine_core::Derivation::cheapest) of that kind.

mod aes;
pub mod aes_kdf;
pub mod argon2;
pub mod bcrypt;
pub mod bcrypt_pbkdf;
pub mod blowfish;
pub mod crypt;
pub mod des;
pub mod first_block;
pub mod long_hash;
mod message;
pub mod pbkdf2;
pub mod pdf6;
pub mod rc4_check;
pub mod rehash;
pub mod smix;
pub mod stripes;
pub mod sunmd5;
pub mod zipcrypto;
