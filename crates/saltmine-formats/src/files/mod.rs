//! Locked files: for each kind its container, and the scheme that stands for its password.

mod locks;
pub mod rar;
pub mod rar5;
pub mod zip;

pub use locks::archive_name;
