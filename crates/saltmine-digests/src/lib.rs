//! The hash functions, each written once over [`Word`](saltmine_lanes::Word) for SIMD lanes and GPUs,
//! and the searches for hashes that are one pass of them or an expression over them.

mod functions;
mod many;
mod search;

pub use functions::{
    BlockHash, Md4, Md5, Ripemd160, SHORTER_IV, Sha1, Sha256, Sha512, TEXT_SOURCE, Text,
};
pub use functions::{compress_blocks, hash, is_worth_unrolling, place, plain, traced_compression};
pub use many::Many;
pub use search::expression::fast_path as expression_fast_path;
pub use search::fast_path;
