//! ZIP archives, with either cipher.

pub mod aes;
mod archive;
mod data;
mod encodings;
mod unpack;
mod witnesses;
pub mod zipcrypto;

pub use archive::SOURCE;

use crate::{Hash, Malformed};

const NO_WHOLE_FILE: Malformed = Malformed::Rule(
    "it holds no whole file, so no guess can be confirmed; give the archive itself",
);

fn write(Hash { setting, digest, verifier, .. }: &Hash) -> String {
    verifier.as_ref().map(|verifier| verifier.text(setting, digest)).unwrap_or_default()
}

/// A `field` of the peers' lines, which is in hex.
fn number<N: TryFrom<u64>>(field: &'static str, text: &str) -> Result<N, Malformed> {
    let number = u64::from_str_radix(text, 16).ok().and_then(|number| number.try_into().ok());
    number.ok_or(Malformed::Spelling { field, expected: "a number in hex" })
}
