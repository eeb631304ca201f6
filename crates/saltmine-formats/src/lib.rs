//! What saltmine reads: password hashes, exports of accounts, and locked files. It has no kernel.
//!
//! A [`Scheme`] is plain data: its names, a reader and a writer for its text, its advice and a test
//! vector. [`Hash::parse`] finds the scheme that a stored hash belongs to, and [`sources::read`]
//! turns a whole file into accounts.
//!
//! ```
//! use saltmine_formats::Hash;
//!
//! let (hash, _warning) = Hash::parse("$1$$I2o9Z7NcvQAKp7wyCTlia0")?;
//! assert_eq!(hash.scheme.name, "md5crypt");
//! assert!(hash.matches(b"password"));
//! # Ok::<(), saltmine_formats::Unreadable>(())
//! ```

pub mod construction;
mod encoder;
mod files;
mod hash;
mod hashes;
mod registry;
mod scheme;
pub mod sources;
pub mod text;
mod unsupported;

pub use encoder::Encoder;
pub use files::archive_name;
pub use hash::{Hash, Parts, Unreadable};
pub use hashes::tripcode::TRIPCODE;
pub use registry::{SCHEMES, named};
pub use saltmine_core::{
    Cost, CostScale, Kdf, MAX_PASSWORD, Malformed, Pattern, Setting, Verifier, kdf,
};
pub use scheme::{Advice, Extras, Reading, Salting, Scheme, Vector};
pub use unsupported::out_of_scope;
