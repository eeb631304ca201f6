//! The built-in list. Its data has a licence of its own: see `data/common-passwords`.

use crate::{Candidates, Cursor, Error, Size, wordlist};
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

const COMPRESSED: &[u8] = include_bytes!("../data/common-passwords/ranked.txt.zst");

static TEXT: LazyLock<Vec<u8>> =
    LazyLock::new(|| zstd::decode_all(COMPRESSED).expect("the built-in list is sound"));

/// The empty password, then about a million common ones, the most common first.
#[derive(Clone, Copy, Debug)]
pub struct CommonPasswords;

impl Candidates for CommonPasswords {
    fn size(&self) -> Size {
        Size::Exact(1.0 + memchr::memchr_iter(b'\n', &TEXT).count() as f64)
    }

    fn cursor(&self) -> Result<Box<dyn Cursor>, Error> {
        Ok(wordlist::cursor(b"\n".chain(&TEXT[..]), Path::new("the built-in list")))
    }
}
