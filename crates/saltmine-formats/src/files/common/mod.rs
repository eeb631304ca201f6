//! What the kinds of locked file share.

pub mod aead;
pub mod armor;
pub mod content;
pub mod data;
pub mod der;
pub mod encodings;
mod fault;
mod fields;
mod line;
pub mod locks;
mod medium;
mod secret;
pub mod witnesses;

pub use fault::Fault;
pub use fields::Fields;
pub use line::Line;
pub use medium::Medium;
pub use secret::{Secret, little_to_check};

use crate::Hash;
use crate::sources::ReadOptions;
use crate::sources::source::{Bid, Input};
use std::path::Path;

/// The limit on a file that is read whole, such as a key.
const MOST_WHOLE_BYTES: u64 = 32 << 20;
/// How far a self-extractor's program may reach.
pub const LONGEST_STUB: u64 = 4 << 20;

/// One kind of locked file.
pub struct Reader {
    pub bid: fn(&Input<'_>) -> Bid,
    /// Without any secret, the file is not encrypted.
    pub secrets: fn(&File<'_>) -> Result<Vec<Secret>, Fault>,
}

/// A file that is being read.
pub struct File<'a> {
    pub medium: Medium,
    /// Where its other volumes would lie beside it.
    pub path: Option<&'a Path>,
    pub options: &'a ReadOptions,
}

impl<'a> File<'a> {
    /// That of `input`, if it can be read by seeking.
    pub fn of(input: &Input<'a>) -> Option<Self> {
        Some(Self {
            medium: Medium::of_file(input.path?).ok()?,
            path: input.path,
            options: input.options,
        })
    }

    /// All of a small file.
    pub fn whole(&self) -> Result<Vec<u8>, Fault> {
        match self.medium.len() {
            ..=MOST_WHOLE_BYTES => self.medium.bytes(0, self.medium.len()),
            _ => Err(Fault::Other(
                "it is larger than 32 MiB, the most for a key or an armoured message",
            )),
        }
    }

    /// Its bytes, or those of `name.001`, `name.002` and so on if it is one of those.
    pub fn with_numbered_parts(&self) -> Medium {
        let joined = |path: &Path| {
            let digits =
                path.extension()?.to_str().filter(|ending| ending.parse::<u32>().is_ok())?.len();
            let part = |number: u32| {
                Medium::of_file(&path.with_extension(format!("{number:0digits$}"))).ok()
            };
            Some(Medium::from_iter((1..).map_while(part)))
                .filter(|all| all.len() >= self.medium.len())
        };
        self.path.and_then(joined).unwrap_or_else(|| self.medium.clone())
    }
}

/// Whether `hash` is cheap enough to try a password on while its file is read.
pub fn is_quick(hash: &Hash) -> bool {
    hash.cost().seconds <= 20.0 && hash.cost().memory <= 2 << 30
}
