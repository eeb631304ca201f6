//! gzip, xz and zstd, told by their content.

use std::io::{self, BufReader, Cursor, Read};

/// A file's bytes, out of any such compression.
pub struct Unpacked {
    /// It reads joined streams, and fails on a cut one.
    pub reader: Box<dyn Read + Send>,
    /// Whether the file was compressed.
    pub was_packed: bool,
    /// The file's own first six bytes.
    pub start: Vec<u8>,
}

impl Unpacked {
    /// Reads the start of `file`.
    pub fn new(mut file: impl Read + Send + 'static) -> io::Result<Self> {
        let mut start = Vec::new();
        (&mut file).take(6).read_to_end(&mut start)?;
        let whole = BufReader::new(Cursor::new(start.clone()).chain(file));
        let reader: Box<dyn Read + Send> = match start[..] {
            [0x1f, 0x8b, 8, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(whole)),
            [0xfd, b'7', b'z', b'X', b'Z', 0] => {
                Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(whole))
            }
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Box::new(zstd::Decoder::with_buffer(whole)?)
            }
            _ => return Ok(Self { reader: Box::new(whole), was_packed: false, start }),
        };
        Ok(Self { reader, was_packed: true, start })
    }
}
