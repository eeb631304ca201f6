//! Locked files: for each kind its container, and the schemes that stand for its password.
//!
//! A kind is a [`Reader`](common::Reader): it knows its files by their first bytes, and lists their
//! secrets. Where hashcat or John the Ripper has a line for a secret, its scheme reads and writes that.

mod common;
pub mod documents;
pub mod keepass;
pub mod keys;
pub mod lines;
pub mod luks;
pub mod openpgp;
pub mod rar;
pub mod sevenzip;
pub mod source;
pub mod zip;

pub use common::locks::archive_name;
