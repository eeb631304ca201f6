//! ZIP archives, with either cipher.

pub mod aes;
mod archive;
pub(super) mod directory;
mod unpack;
mod witnesses;
pub mod zipcrypto;

pub use archive::READER;

use super::common::Fault;
use crate::{Hash, Malformed};

fn no_whole_file() -> Malformed {
    Fault::PART_OF_CONTENT.into()
}

fn write(Hash { setting, digest, verifier, .. }: &Hash) -> String {
    verifier.as_ref().map(|verifier| verifier.text(setting, digest)).unwrap_or_default()
}

/// A `field` of the peers' lines, which is in hex.
fn number<N: TryFrom<u64>>(field: &'static str, text: &str) -> Result<N, Malformed> {
    let number = u64::from_str_radix(text, 16).ok().and_then(|number| number.try_into().ok());
    number.ok_or(Malformed::Spelling { field, expected: "a number in hex" })
}
