//! Readers that fail at a limit, where `take` would end as if the file had.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The bytes that some readers may give between them.
#[derive(Clone)]
pub struct Allowance {
    used: Arc<AtomicU64>,
    most: u64,
    refusal: fn() -> io::Error,
}

impl Allowance {
    /// One of `most` bytes, past which readers fail with the `refusal`.
    pub fn new(most: u64, refusal: fn() -> io::Error) -> Self {
        Self { used: Arc::default(), most, refusal }
    }

    /// `reader`, drawing on it.
    pub fn limit<R: Read>(&self, reader: R) -> Limited<R> {
        Limited { reader, allowance: self.clone() }
    }
}

/// A reader that draws on an [`Allowance`].
pub struct Limited<R> {
    reader: R,
    allowance: Allowance,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, Allowance { used, most, refusal }) =
            (self.reader.read(buffer)?, &self.allowance);
        let total = used.fetch_add(count as u64, Ordering::Relaxed) + count as u64;
        if total > *most { Err(refusal()) } else { Ok(count) }
    }
}
