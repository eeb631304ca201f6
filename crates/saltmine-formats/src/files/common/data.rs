//! Encrypted bytes, which stay in their file if they are many.

use super::{Fault, Medium};
use saltmine_core::cipher::Keyed;
use std::cell::Cell;
use std::io::{self, Cursor, Read};

/// So many are kept in memory. In hex they still fit on a line of a file of accounts.
const KEPT_BYTES: u64 = 7000;
/// The most that a line is written for.
const MOST_IN_A_LINE: u64 = 8 << 20;
/// No wrong password unpacks to so much without a fault, so a larger file is not read to its end.
pub const CONVINCING_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub struct Data {
    /// The first, which are all that a wrong password usually gets to see.
    pub start: Vec<u8>,
    rest: Medium,
}

impl From<Vec<u8>> for Data {
    fn from(start: Vec<u8>) -> Self {
        Self { start, rest: Medium::default() }
    }
}

/// What went wrong in reading some data. To a decoder that looks like a wrong password.
#[derive(Default)]
pub struct Failure(Cell<Option<io::Error>>);

/// What `judge` says, unless a file that it read has gone.
pub fn judged(judge: impl FnOnce(&Failure) -> bool) -> io::Result<bool> {
    let failure = Failure::default();
    let verdict = judge(&failure);
    failure.0.take().map_or(Ok(verdict), Err)
}

struct Watched<'a, R>(R, &'a Failure);

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            self.1.0.set(Some(error));
            io::ErrorKind::Other.into()
        })
    }
}

impl Data {
    pub fn of(medium: &Medium) -> Result<Self, Fault> {
        let start = medium.up_to(0, KEPT_BYTES)?;
        Ok(Self { rest: medium.after(start.len() as u64)?, start })
    }

    pub fn length(&self) -> u64 {
        self.start.len() as u64 + self.rest.len()
    }

    /// Up to so many of the first `bytes`.
    pub fn first(&self, bytes: usize) -> &[u8] {
        &self.start[..self.start.len().min(bytes)]
    }

    /// All of them, if they are in memory.
    pub fn whole(&self) -> Option<&[u8]> {
        (self.rest.len() == 0).then_some(&self.start)
    }

    /// All of them, if there are no more than `most` and they can be read.
    pub fn all(&self, most: u64) -> Option<Vec<u8>> {
        let rest = (self.length() <= most).then(|| self.rest.up_to(0, most).ok())??;
        Some([&self.start[..], &rest].concat())
    }

    /// All of them, if they suit a line.
    pub fn for_line(&self) -> Option<Vec<u8>> {
        self.all(MOST_IN_A_LINE)
    }

    /// The first few, which tell them from others.
    pub fn identity(&self) -> Vec<u8> {
        self.first(16).into()
    }

    pub fn reader<'a>(&'a self, failure: &'a Failure) -> impl Read + 'a {
        self.start.as_slice().chain(Watched(self.rest.reader(), failure))
    }

    /// What `judge` makes of all of them.
    pub fn judge(&self, judge: impl FnOnce(&mut dyn Read) -> bool) -> io::Result<bool> {
        judged(|failure| judge(&mut self.reader(failure)))
    }
}

/// [`Keyed::cbc`] or [`Keyed::cfb`].
type Mode = fn(&Keyed, &[u8], &[u8]) -> Vec<u8>;

/// The plain text of a stream in a mode that takes each block as the next one's IV.
pub struct Decrypting<'a, R> {
    cipher: &'a Keyed,
    mode: Mode,
    iv: Vec<u8>,
    sealed: R,
    plain: Cursor<Vec<u8>>,
}

impl<'a, R: Read> Decrypting<'a, R> {
    pub fn new(cipher: &'a Keyed, mode: Mode, iv: &[u8], sealed: R) -> Self {
        Self { cipher, mode, iv: iv.into(), sealed, plain: Cursor::default() }
    }
}

impl<R: Read> Read for Decrypting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let last = self.plain.get_ref().len();
        if self.plain.position() == last as u64 {
            // A wrong password is given up early, so the pieces begin small.
            let (mut sealed, count) = (Vec::new(), (4 * last).clamp(256, 1 << 16));
            (&mut self.sealed).take(count as u64).read_to_end(&mut sealed)?;
            self.plain = Cursor::new((self.mode)(self.cipher, &self.iv, &sealed));
            self.iv = sealed.split_off(sealed.len().saturating_sub(self.cipher.block_bytes));
        }
        self.plain.read(buffer)
    }
}

/// The CRC-32 of the next so many bytes, if there are as many.
pub fn crc_of_next(reader: impl Read, count: u64) -> Option<u32> {
    let mut sum = flate2::CrcWriter::new(io::sink());
    (io::copy(&mut reader.take(count), &mut sum).ok()? == count).then(|| sum.crc().sum())
}

/// Passes all that `reader` gives to `take`, in pieces.
pub fn for_each_piece(mut reader: impl Read, take: &mut dyn FnMut(&[u8])) -> io::Result<()> {
    let mut piece = [0; 4096];
    while let count @ 1.. = reader.read(&mut piece)? {
        take(&piece[..count]);
    }
    Ok(())
}

/// `plain` without the padding of PKCS#7, if it has that.
pub fn unpadded(plain: &[u8], block_bytes: usize) -> Option<&[u8]> {
    let count = usize::from(*plain.last()?);
    let (text, padding) = plain.split_at_checked(plain.len().checked_sub(count)?)?;
    ((1..=block_bytes).contains(&count) && padding.iter().all(|&byte| usize::from(byte) == count))
        .then_some(text)
}
