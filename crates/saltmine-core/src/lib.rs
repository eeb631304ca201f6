//! saltmine's vocabulary. It has no kernel, and knows no device and no format.
//!
//! | step of a guess | is described by |
//! |---|---|
//! | it is made | [`Guesses`], which meet some [`Salt`]s in a [`Batch`] |
//! | a digest is derived from it | a [`Setting`]: a [`Kdf`] and a salt |
//! | a locked file tries that as its key | the setting's [`Lock`], on the host |
//! | the device makes a cheap test | a [`Filter`], which gives a [`Hit`] |
//! | the host makes the exact one | the whole digest, and a locked file's [`Verifier`] |
//!
//! ```
//! use saltmine_core::kdf::des::Des;
//! use saltmine_core::{Salt, Setting, key_of};
//!
//! let setting = Setting::new(Des::LmHalf, b"");
//! let salt = Salt::new(setting, &[0xaad3b435b51404ee_u64.to_be_bytes()]);
//! assert!(salt.filter.passes(key_of(&salt.setting.derive(b""))));
//! ```

mod batch;
pub mod cipher;
mod cost;
pub mod crypt64;
pub mod deflate;
mod filter;
mod fingerprint;
mod guesses;
pub mod input;
pub mod kdf;
mod lock;
mod malformed;
mod verifier;

pub use batch::{Batch, Hit, Pair, Salt, Span};
pub use cost::{Cost, CostScale};
pub use filter::{BadPattern, Bitmap, Cube, Filter, Pattern, key_of};
pub use fingerprint::Fingerprint;
pub use guesses::{Block, Column, Formula, Guesses, Letters, Masked, Rulebook, Ruled, Run};
pub use guesses::{Sorter, WordGroup, Words, as_unicode, characters};
pub use kdf::{Derivation, Kdf, Setting};
pub use lock::{Lock, Locked};
pub use malformed::Malformed;
pub use verifier::Verifier;

/// The longest password that is tried, in bytes. libxcrypt accepts 511.
pub const MAX_PASSWORD: usize = 512;
