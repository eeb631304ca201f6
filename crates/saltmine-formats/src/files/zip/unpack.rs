//! Unpacks a file of a ZIP archive, only to see whether it comes out whole.

use crate::files::common::data::{CONVINCING_BYTES, crc_of_next};
use std::io::{self, BufRead, Read};

pub const STORED: u16 = 0;
pub const DEFLATE: u16 = 8;
const DEFLATE64: u16 = 9;
const BZIP2: u16 = 12;
const LZMA: u16 = 14;
const ZSTD: u16 = 93;
const XZ: u16 = 95;

/// The limit on a dictionary, whose size a wrong password makes up.
const MOST_MEMORY: u64 = 1 << 30;

pub fn is_supported(method: u16) -> bool {
    [STORED, DEFLATE, DEFLATE64, BZIP2, LZMA, ZSTD, XZ].contains(&method)
}

/// What the archive says of a file.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    pub method: u16,
    pub size: u64,
    pub crc: u32,
}

/// ZIP's LZMA has a version and the size of its properties, and then those as the `.lzma` format does.
fn lzma<'a>(mut packed: impl BufRead + 'a) -> io::Result<impl Read + 'a> {
    let mut header = [0; 9];
    packed.read_exact(&mut header)?;
    let [_, _, 5, 0, properties @ ..] = header else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let stream = liblzma::stream::Stream::new_lzma_decoder(MOST_MEMORY)?;
    let of_unknown_size = io::Cursor::new([&properties[..], &[0xff; 8]].concat());
    Ok(liblzma::bufread::XzDecoder::new_stream(of_unknown_size.chain(packed), stream))
}

impl Packing {
    /// Whether `packed` unpacks to the file.
    pub fn is_met_by(self, packed: impl BufRead) -> bool {
        self.check(packed).unwrap_or(false)
    }

    fn check(self, packed: impl BufRead) -> io::Result<bool> {
        let unpacked: Box<dyn Read> = match self.method {
            STORED => Box::new(packed),
            DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(packed)),
            DEFLATE64 => Box::new(deflate64::Deflate64Decoder::with_buffer(packed)),
            BZIP2 => Box::new(bzip2::bufread::BzDecoder::new(packed)),
            LZMA => Box::new(lzma(packed)?),
            ZSTD => Box::new(zstd::stream::read::Decoder::with_buffer(packed)?),
            XZ => {
                let stream = liblzma::stream::Stream::new_stream_decoder(MOST_MEMORY, 0)?;
                Box::new(liblzma::bufread::XzDecoder::new_stream(packed, stream))
            }
            _ => return Ok(false),
        };
        let wanted =
            if self.method == STORED { self.size } else { self.size.min(CONVINCING_BYTES) };
        Ok(crc_of_next(unpacked, wanted).is_some_and(|crc| wanted < self.size || crc == self.crc))
    }
}
