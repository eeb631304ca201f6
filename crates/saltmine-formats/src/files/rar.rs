//! The passwords of a RAR5 archive. Only its headers are read.

use super::locks::{Locks, untestable};
use super::rar5::RAR5;
use crate::Hash;
use crate::sources::Sink;
use crate::sources::field::Field;
use crate::sources::source::{Bid, Input, Source};
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::ControlFlow;

const SIGNATURE: &[u8] = b"Rar!\x1a\x07";
/// How far a self-extractor's program may reach.
const LONGEST_STUB: u64 = 4 << 20;
/// The format's own limit: a header's size takes at most three bytes.
const LARGEST_HEADER: u64 = 2 << 20;
/// A checksum and those three bytes.
const HEADER_START: usize = 7;

// The types of header, their flags, and the type of a file's extra record.
const FILE: u64 = 2;
const ENCRYPTED_HEADERS: u64 = 4;
const END: u64 = 5;
const HAS_EXTRA: u64 = 1;
const HAS_DATA: u64 = 2;
const HAS_TIME: u64 = 2;
const HAS_CRC: u64 = 4;
const ENCRYPTION: u64 = 1;
const HAS_CHECK: u64 = 1;

pub static SOURCE: Source = Source {
    name: "a RAR archive",
    bid: |input| {
        let is_first = input.head.starts_with(SIGNATURE);
        if is_first { Bid::Container } else { Bid::Embedded }.only_if(find(input)?.is_some())
    },
    read,
};

/// Why no password can be tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
enum Fault {
    #[error("the archive is cut short")]
    CutShort,
    #[error("it is a RAR 3 or 4 archive (or older), and only RAR5 is supported")]
    OldFormat,
    #[error("the archive's header at byte {0} is damaged")]
    DamagedHeader(u64),
    #[error("its encryption is of version {0}, which is unknown")]
    UnknownVersion(u64),
    #[error("it is encrypted without a check value, so no guess can be tested")]
    NoCheck,
    #[error("its check value is damaged, so no guess can be tested")]
    DamagedCheck,
}

/// Something in an archive that takes a password.
struct Lock {
    /// Its `$rar5$` line.
    hash: Result<String, Fault>,
    /// The file, or none for the headers and all behind them.
    file: Option<String>,
}

fn find(input: &Input<'_>) -> io::Result<Option<Archive<File>>> {
    input.path.map_or(Ok(None), |path| Archive::find(File::open(path)?))
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let (archive, path) =
        find(&input)?.zip(input.path).ok_or_else(|| io::Error::other("it has changed"))?;
    let mut locks = Locks::new();
    archive.walk(|Lock { hash: line, file }| {
        let parsed = line.map(|line| (Hash::parse_as(&RAR5, &line), line));
        // Files of one password differ in their IV, which a hash's usual spelling leaves out.
        let key = parsed
            .as_ref()
            .map(|(hash, line)| {
                hash.as_ref().map_or_else(|_| line.clone(), |(hash, _)| hash.to_string())
            })
            .map_err(|fault| *fault);
        let field = || match parsed {
            Ok((Ok((hash, _)), line)) => Field::certain(hash, line),
            Ok((Err(cause), _)) => untestable(cause),
            Err(fault) => untestable(fault),
        };
        locks.add(key, field, file)
    })?;
    locks.give(path, sink);
    Ok(())
}

/// The rest of a header.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    /// Seven bits to a byte, the lowest first.
    fn number(&mut self) -> Option<u64> {
        let length = 1 + self.0.iter().take(10).position(|byte| byte & 0x80 == 0)?;
        Some(
            self.bytes(length as u64)?
                .iter()
                .rfold(0, |high, byte| high << 7 | u64::from(byte & 0x7f)),
        )
    }

    fn number_if(&mut self, is_present: bool) -> Option<u64> {
        if is_present { self.number() } else { Some(0) }
    }

    fn bytes(&mut self, count: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(count).ok()?)
    }

    /// A length, and then so many bytes.
    fn sized(&mut self) -> Option<&'a [u8]> {
        self.number().and_then(|count| self.bytes(count))
    }

    /// The settings of some encryption. A file has its own `iv`.
    fn hash(&mut self, iv: Option<&[u8]>) -> Option<Result<String, Fault>> {
        let (version, flags) = (self.number()?, self.number()?);
        if version != 0 {
            return Some(Err(Fault::UnknownVersion(version)));
        }
        let (cost, salt, iv) = (self.bytes(1)?[0], self.bytes(16)?, iv.or_else(|| self.bytes(16))?);
        let (check, sum) =
            if flags & HAS_CHECK == 0 { &[0; 12] } else { self.bytes(12)? }.split_at(8);
        Some(if check == [0; 8] {
            Err(Fault::NoCheck)
        } else if Sha256::digest(check)[..4] != *sum {
            Err(Fault::DamagedCheck)
        } else {
            let [salt, iv, check] = [salt, iv, check].map(hex::encode);
            Ok(format!("$rar5$16${salt}${cost}${iv}$8${check}"))
        })
    }

    /// A file's lock, if it has one. `extra` is the size of the records at the header's end.
    fn file(&mut self, extra: u64) -> Option<Option<Lock>> {
        let mut records =
            Fields(self.0.split_off(self.0.len().checked_sub(extra.try_into().ok()?)?..)?);
        let (flags, _size, _attributes) = (self.number()?, self.number()?, self.number()?);
        self.bytes(4 * u64::from((flags & (HAS_TIME | HAS_CRC)).count_ones()))?;
        let (_compression, _system, name) = (self.number()?, self.number()?, self.sized()?);
        while !records.0.is_empty() {
            let mut record = Fields(records.sized()?);
            if record.number()? == ENCRYPTION {
                let file = Some(String::from_utf8_lossy(name).into());
                return Some(Some(Lock { hash: record.hash(None)?, file }));
            }
        }
        Some(None)
    }
}

/// The length of the header that begins with `start`, and where its fields begin.
fn measure(start: &[u8]) -> Option<(usize, usize)> {
    let mut rest = Fields(start.get(4..HEADER_START)?);
    let size = rest.number().filter(|size| (2..=LARGEST_HEADER).contains(size))? as usize;
    let fields_at = HEADER_START - rest.0.len();
    Some((fields_at + size, fields_at))
}

fn is_sound(header: &[u8]) -> bool {
    header[..4] == crc32fast::hash(&header[4..]).to_le_bytes()
}

/// An archive, at its first header.
struct Archive<R> {
    reader: BufReader<R>,
    is_rar5: bool,
    position: u64,
    size: u64,
}

impl<R: Read + Seek> Archive<R> {
    /// The archive in `file`, if there is one.
    fn find(mut file: R) -> io::Result<Option<Self>> {
        let mut head = Vec::new();
        (&mut file).take(LONGEST_STUB).read_to_end(&mut head)?;
        // A self-extractor's program holds the signature too, with no header after it. A main
        // header is short, which bounds the work on a file that is full of signatures.
        let format = |at: usize| match &head[at + SIGNATURE.len()..] {
            [1, 0, rest @ ..] => {
                let first = measure(rest).and_then(|(length, _)| rest.get(..length.min(4096)));
                (at == 0 || first.is_some_and(is_sound)).then_some((at, true))
            }
            [0, rest @ ..] if at == 0 || rest.get(2) == Some(&0x73) => Some((at, false)),
            [] | [1] if at == 0 => Some((at, true)),
            _ => None,
        };
        let oldest = head.starts_with(b"RE~^").then_some((0, false));
        let Some((at, is_rar5)) =
            oldest.or_else(|| memchr::memmem::find_iter(&head, SIGNATURE).find_map(format))
        else {
            return Ok(None);
        };
        let size = file.seek(SeekFrom::End(0))?;
        let position = file.seek(SeekFrom::Start((at + SIGNATURE.len() + 2) as u64))?;
        Ok(Some(Self { reader: BufReader::new(file), is_rar5, position, size }))
    }

    /// Passes each lock to `visit`. Where the archive cannot be read on, the last one says why.
    fn walk(mut self, mut visit: impl FnMut(Lock) -> ControlFlow<()>) -> io::Result<()> {
        let mut header = Vec::new();
        let cause = loop {
            if !self.is_rar5 {
                break Fault::OldFormat;
            }
            let at = self.position;
            match self.step(&mut header) {
                Ok(Some((lock, is_last))) => {
                    if lock.is_some_and(|lock| visit(lock).is_break()) || is_last {
                        return Ok(());
                    }
                }
                Ok(None) => break Fault::DamagedHeader(at),
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    break Fault::CutShort;
                }
                Err(error) => return Err(error),
            }
        };
        let _ = visit(Lock { hash: Err(cause), file: None });
        Ok(())
    }

    /// Reads one header and passes its data. Gives its lock and whether it is the last that can be
    /// read, or nothing if it is damaged.
    fn step(&mut self, header: &mut Vec<u8>) -> io::Result<Option<(Option<Lock>, bool)>> {
        header.resize(HEADER_START, 0);
        self.reader.read_exact(header)?;
        let Some((length, fields_at)) = measure(header) else { return Ok(None) };
        header.resize(length, 0);
        self.reader.read_exact(&mut header[HEADER_START..])?;
        self.position += length as u64;
        let mut fields = Fields(&header[fields_at..]);
        let mut common = || {
            let (kind, flags) = (fields.number()?, fields.number()?);
            Some((
                kind,
                fields.number_if(flags & HAS_EXTRA != 0)?,
                fields.number_if(flags & HAS_DATA != 0)?,
            ))
        };
        let Some((kind, extra, data)) = common().filter(|_| is_sound(header)) else {
            return Ok(None);
        };
        let lock = match kind {
            FILE => fields.file(extra),
            ENCRYPTED_HEADERS => {
                // No guess needs the IV, so an archive that ends here can still be opened.
                let mut iv = Vec::new();
                (&mut self.reader).take(16).read_to_end(&mut iv)?;
                iv.resize(16, 0);
                return Ok(fields
                    .hash(Some(&iv))
                    .map(|hash| (Some(Lock { hash, file: None }), true)));
            }
            _ => Some(None),
        };
        let data = data.min(self.size.saturating_sub(self.position));
        self.reader.seek_relative(data as i64)?;
        self.position += data;
        Ok(lock.map(|lock| (lock, kind == END)))
    }
}
