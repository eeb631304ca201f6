//! Microsoft Office's documents (MS-OFFCRYPTO). A locked one is a compound file, whatever its ending.

pub mod aes;
pub mod rc4;

use crate::files::common::{Fault, Fields, File, Medium, Reader, Secret, is_quick};
use crate::sources::Field;
use crate::sources::source::Bid;
use crate::{Hash, Kdf};
use std::io::{BufReader, Read, Seek, SeekFrom};

const SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const DAMAGED: Fault = Fault::Damaged("encryption header");
/// More than any such header takes.
const MOST_READ: u64 = 1 << 20;
/// What Office tries before it asks.
const DEFAULTS: [(&str, &str); 2] = [
    (
        "VelvetSweatshop",
        "it opens without a password, since it has Excel's default, VelvetSweatshop",
    ),
    ("/01Hannes Ruescher/01", "it opens without a password, since it has PowerPoint's default"),
];

pub static READER: Reader =
    Reader { bid: |input| Bid::Container.given(input.head.starts_with(SIGNATURE)), secrets };

struct Compound<R> {
    file: cfb::CompoundFile<R>,
    /// What it means if a stream cannot be read.
    fault: Fault,
}

fn obfuscation() -> Fault {
    Fault::Lacking("the XOR obfuscation of Office 95".into())
}

impl<R: Read + Seek> Compound<R> {
    /// Some of a stream, from `offset` on.
    fn read(&mut self, name: &str, offset: u64) -> Result<Vec<u8>, Fault> {
        let (mut bytes, fault) = (Vec::new(), |_| self.fault.clone());
        let mut stream = self.file.open_stream(name).map_err(fault)?;
        stream
            .seek(SeekFrom::Start(offset))
            .and_then(|_| stream.take(MOST_READ).read_to_end(&mut bytes))
            .map_err(fault)?;
        Ok(bytes)
    }

    fn word(&mut self) -> Result<Option<Hash>, Fault> {
        let start = self.read("WordDocument", 2)?;
        let mut fields = Fields::of("first record", &start);
        let (version, _, flags) = (fields.little(2)?, fields.bytes(6)?, fields.little(2)?);
        match (flags & 0x100 != 0, flags & 0x8000 != 0 || version < 0xc0) {
            (false, _) => Ok(None),
            (true, true) => Err(obfuscation()),
            (true, false) => {
                of_header(&self.read(if flags & 0x200 == 0 { "0Table" } else { "1Table" }, 0)?)
                    .map(Some)
            }
        }
    }

    fn excel(&mut self, name: &str) -> Result<Option<Hash>, Fault> {
        const FILE_PASS: u64 = 0x2f;
        let start = self.read(name, 0)?;
        let mut records = Fields::of("first record", &start);
        // It follows the first record, and at most a few others.
        for _ in 0..16 {
            let Ok(kind) = records.little(2) else { break };
            match (kind, records.little(2).and_then(|length| records.bytes(length))?) {
                (FILE_PASS, [1, 0, header @ ..]) if header.len() > 4 => {
                    return of_header(header).map(Some);
                }
                (FILE_PASS, _) => return Err(obfuscation()),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The current user's record leads to the last edit, that to a directory, and that to the header.
    fn powerpoint(&mut self) -> Result<Option<Hash>, Fault> {
        const DOCUMENT: &str = "PowerPoint Document";
        let number = |bytes: &[u8], at: usize| {
            Fields::of("first record", bytes.get(at..).unwrap_or_default()).little(4)
        };
        let user = self.read("Current User", 0)?;
        let edit = self.read(DOCUMENT, number(&user, 16)?)?;
        if number(&edit, 4)? < 32 {
            return Ok(None);
        }
        let (wanted, directory) = (number(&edit, 36)?, self.read(DOCUMENT, number(&edit, 20)?)?);
        let mut at = 8;
        loop {
            let entry = number(&directory, at)?;
            let (first, count) = (entry & 0xf_ffff, entry >> 20);
            if (first..first + count).contains(&wanted) {
                let offset = number(&directory, at + 4 + 4 * (wanted - first) as usize)?;
                return of_header(&self.read(DOCUMENT, offset + 8)?).map(Some);
            }
            at += 4 + 4 * count as usize;
        }
    }

    fn hash(&mut self) -> Result<Option<Hash>, Fault> {
        let streams = [
            "EncryptionInfo",
            "EncryptedPackage",
            "WordDocument",
            "Workbook",
            "Book",
            "PowerPoint Document",
        ];
        match streams.into_iter().find(|name| self.file.is_stream(name)) {
            Some(name @ "EncryptionInfo") => of_header(&self.read(name, 0)?).map(Some),
            _ if self.file.exists("\u{6}DataSpaces") => {
                Err(Fault::Lacking("rights management in place of a password".into()))
            }
            Some("WordDocument") => self.word(),
            Some(name @ ("Workbook" | "Book")) => self.excel(name),
            Some("PowerPoint Document") => self.powerpoint(),
            Some(_) => Err(DAMAGED),
            None => Err(Fault::Other(
                "it is a compound file, but none of Word's, Excel's or PowerPoint's",
            )),
        }
    }
}

/// The hash that an encryption header of any version gives.
fn of_header(header: &[u8]) -> Result<Hash, Fault> {
    let mut fields = Fields::of("encryption header", header);
    match (fields.little(2)?, fields.little(2)?) {
        (1, 1) => rc4::hash(None, [fields.bytes(16)?, fields.bytes(16)?, fields.bytes(16)?]),
        (4, 4) => aes::agile(header.get(8..).ok_or(DAMAGED)?),
        (2..=4, 2) => {
            let (_flags, length) = (fields.bytes(4)?, fields.little(4)?);
            let mut own = Fields::of("encryption header", fields.bytes(length)?);
            let (flags, _, cipher, _function, bits) =
                (own.little(4)?, own.bytes(4)?, own.little(4)?, own.bytes(4)?, own.little(4)?);
            let (salt, verifier, _) = (
                fields.little(4).and_then(|length| fields.bytes(length))?,
                fields.bytes(16)?,
                fields.bytes(4)?,
            );
            let values = [salt, verifier, fields.bytes(20)?];
            match (cipher, flags & 0x20) {
                (0x660e..=0x6610, _) | (0, 1..) => aes::standard(bits, values),
                (0 | 0x6801, _) => rc4::hash(Some(bits.max(40)), values),
                _ => Err(Fault::lacking("the cipher", format!("{cipher:#x}"))),
            }
        }
        (major, minor) => Err(Fault::lacking("encryption of version", format!("{major}.{minor}"))),
    }
}

/// Whether the first table of sectors names one past the file's end.
fn is_cut_short(medium: &Medium) -> Result<bool, Fault> {
    let header = medium.bytes(0, 512)?;
    let (shift, first_table) = (header[30].min(12), Fields::to_end(&header[76..]).little(4)?);
    let table = medium.bytes((first_table + 1) << shift, 1 << shift)?;
    let used =
        table.as_chunks().0.iter().rposition(|entry| *entry != [0xff; 4]).unwrap_or(0) as u64;
    Ok((used + 2) << shift > medium.len() || !medium.len().is_multiple_of(512))
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    let fault = if is_cut_short(&file.medium)? {
        Fault::CutShort
    } else {
        Fault::Damaged("list of streams")
    };
    let compound =
        cfb::CompoundFile::open(BufReader::new(file.medium.reader())).map_err(|_| fault.clone())?;
    let Some(hash) = (Compound { file: compound, fault }).hash()? else { return Ok(Vec::new()) };
    let has_short_key = matches!(hash.setting.kdf, Kdf::Rc4Check(check) if check.key_bytes == 5 || hash.scheme == &rc4::OFFICE97);
    Ok(vec![match DEFAULTS
        .iter()
        .find(|(password, _)| is_quick(&hash) && hash.matches(password.as_bytes()))
    {
        Some((_, how)) => Field::NeedsNone(how).into(),
        None => Secret::of(vec![hash]).warning(has_short_key.then_some(super::SHORT_KEY)),
    }])
}
