//! MD4, MD5, SHA-1 and SHA-2, each written once over [`Word`](saltmine_lanes::Word) for SIMD lanes
//! and GPUs, and the search for the hashes that are one pass of them.

mod functions;
mod search;

pub use functions::{BlockHash, Md4, Md5, Sha1, Sha256, Sha512, TEXT_SOURCE, Text};
pub use functions::{compress_blocks, hash, is_worth_unrolling, place, plain};
pub use search::fast_path;
