//! Text from files as users save them.

mod allowance;
mod encoding;
mod lines;
mod unpacked;

pub use allowance::{Allowance, Limited};
pub use encoding::{Encoding, UnknownEncoding};
pub use lines::{Lines, Passage, decoded};
pub use unpacked::Unpacked;
