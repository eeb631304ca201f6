//! 7z archives. Either the header is encrypted, or some of the *folders* that hold the files.

mod header;
mod line;
mod lock;
mod unpack;

use super::common::data::judged;
use super::common::encodings::CHARACTERS;
use super::common::witnesses::{self, Rank};
use super::common::{Fault, Fields, File, LONGEST_STUB, Medium, Reader, Secret, content};
use crate::kdf::long_hash::LongHash;
use crate::sources::source::{Bid, Input};
use crate::{CostScale, Extras, Kdf, Scheme, Vector};
use header::Folder;
use std::io::Read;

const SIGNATURE: &[u8] = b"7z\xbc\xaf\x27\x1c";
const START_BYTES: usize = 32;
const LARGEST_HEADER: u64 = 32 << 20;
const TOO_LARGE: Fault = Fault::Other("its header is larger than 32 MiB");

pub static SEVENZIP: Scheme = Scheme {
    name: "7z",
    summary: "7z archives",
    prefixes: &["$7z$"],
    kdf: Kdf::LongHash(LongHash::SevenZip(19)),
    read: |scheme, text| content::read(scheme, text, line::read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$7z$0$14$0$$11$33363437353138333138300000000000$2365089182$16$12$d00321533b483f54a523f624a5f63269",
    },
    extras: Extras {
        aliases: &["11600"],
        costs: Some(CostScale { range: 7..=24, usual: 19 }),
        encoder: &CHARACTERS,
        line_holds: content::HOLDS_CONTENT,
        ..content::EXTRAS
    },
};

pub static READER: Reader = Reader { bid, secrets };

/// The archive in a `file`. A program holds the signature too, with no sound header after it.
fn find(file: &File<'_>) -> Option<Medium> {
    let whole = file.with_numbered_parts();
    let head = whole.up_to(0, LONGEST_STUB).ok()?;
    let is_sound = |start: &[u8]| start[8..12] == crc32fast::hash(&start[12..]).to_le_bytes();
    let is_start = |&at: &usize| at == 0 || head.get(at..at + START_BYTES).is_some_and(is_sound);
    whole.after(memchr::memmem::find_iter(&head, SIGNATURE).find(is_start)? as u64).ok()
}

fn bid(input: &Input<'_>) -> Bid {
    if input.head.starts_with(SIGNATURE) {
        return Bid::Container;
    }
    let ending = input.path.and_then(|path| path.extension()?.to_str()?.parse::<u32>().ok());
    if ending.is_some() && input.is_called(".7z.") {
        return Bid::Embedded;
    }
    let may_be_within = infer::is_app(&input.head);
    Bid::Embedded.given(may_be_within && File::of(input).and_then(|file| find(&file)).is_some())
}

/// The header that a `folder` holds, which is not encrypted.
fn unpacked_header(folder: &Folder, packed: &Medium) -> Result<Vec<u8>, Fault> {
    if folder.size() > LARGEST_HEADER {
        return Err(TOO_LARGE);
    }
    let (streams, mut bytes) = (folder.streams(packed)?, Vec::new());
    let is_read = judged(|failure| {
        let unpacked = unpack::folder(folder, &streams, None, folder.size(), failure);
        unpacked.and_then(|reader| reader.take(folder.size()).read_to_end(&mut bytes)).is_ok()
    })?;
    let is_sound = is_read && folder.checks[0].crc.is_none_or(|crc| crc == crc32fast::hash(&bytes));
    is_sound.then_some(bytes).ok_or(header::DAMAGED)
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    let archive = find(file).ok_or(Fault::MISSING_VOLUME)?;
    let start = archive.bytes(0, START_BYTES as u64)?;
    let (mut fields, packed) = (Fields::to_end(&start[8..]), archive.after(START_BYTES as u64)?);
    let (own_crc, offset, size, crc) =
        (fields.little(4)?, fields.little(8)?, fields.little(8)?, fields.little(4)?);
    if own_crc != u64::from(crc32fast::hash(&start[12..])) {
        // The writer fills it in last.
        return Err(if start[8..] == [0; 24] {
            Fault::CutShort
        } else {
            Fault::Damaged("first header")
        });
    }
    let mut bytes = packed.part(offset, size)?.up_to(0, LARGEST_HEADER)?;
    if crc != u64::from(crc32fast::hash(&bytes)) {
        return Err(if size > LARGEST_HEADER { TOO_LARGE } else { header::DAMAGED });
    }
    match header::encoded(&bytes)? {
        Some(folder) if folder.is_encrypted() => {
            return Ok(vec![lock::hash(&folder, &packed, true).into()]);
        }
        Some(folder) => bytes = unpacked_header(&folder, &packed)?,
        None => {}
    }
    let (mut folders, names) = header::plain(&bytes)?;
    folders.retain(|folder| folder.is_encrypted() && folder.size() > 0);
    let Some(fault) = folders.first().map(Folder::fault) else { return Ok(Vec::new()) };
    let names = Vec::from_iter(
        folders
            .iter()
            .flat_map(|folder| names.get(folder.files.clone()).unwrap_or_default())
            .cloned(),
    );
    folders.retain(|folder| folder.fault().is_none());
    let rank = |folder: &Folder| Rank::new(folder.is_stored(), folder.checked_bytes());
    let secret = match fault {
        Some(fault) if folders.is_empty() => Err(fault),
        _ => witnesses::secret(&folders, rank, |folder| lock::hash(folder, &packed, false)),
    };
    Ok(vec![secret.unwrap_or_else(Secret::from).named(names)])
}
