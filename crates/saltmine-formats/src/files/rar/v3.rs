//! The headers of an archive of RAR 3 or 4.

use super::rar3::{self, Packed};
use super::{Archive, find};
use crate::files::common::data::Data;
use crate::files::common::witnesses::{self, Rank};
use crate::files::common::{Fault, Fields, Medium, Secret};
use crate::sources::MOST_ACCOUNTS;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

// The types of header, and their flags.
pub const MAIN: u8 = 0x73;
const FILE: u8 = 0x74;
const SERVICE: u8 = 0x7a;
const END: u8 = 0x7b;
const HAS_DATA: u16 = 0x8000;
const IS_VOLUME: u16 = 1;
const HIDES_HEADERS: u16 = 0x80;
const CONTINUES: u16 = 1;
const IS_CONTINUED: u16 = 2;
const IS_ENCRYPTED: u16 = 4;
const HAS_COMMENT: u16 = 8;
const IS_SOLID: u16 = 0x10;
const IS_FOLDER: u16 = 0xe0;
const IS_LARGE: u16 = 0x100;
const HAS_SALT: u16 = 0x400;
/// A checksum, a type, flags and a size.
const START_BYTES: usize = 7;
/// Old names run from `.r00` to `.z99`.
const MOST_VOLUMES: usize = 900;
const DAMAGED: Fault = Fault::Damaged("list of files");

/// The type, the flags and the size of the header that begins with `start`.
pub fn measure(start: &[u8]) -> (u8, u16, usize) {
    (
        start[2],
        u16::from_le_bytes([start[3], start[4]]),
        u16::from_le_bytes([start[5], start[6]]).into(),
    )
}

/// What a file's header says.
struct Entry {
    flags: u16,
    packed_bytes: u64,
    size: u64,
    crc: u32,
    version: u8,
    method: u8,
    name: String,
    salt: Vec<u8>,
}

fn entry(header: &[u8]) -> Result<Entry, Fault> {
    let ((_, flags, _), mut fields) =
        (measure(header), Fields::of("list of files", &header[START_BYTES..]));
    let (packed, size, system, crc, _time) = (
        fields.little(4)?,
        fields.little(4)?,
        fields.byte()?,
        fields.little(4)? as u32,
        fields.bytes(4)?,
    );
    let (version, method, name_bytes, _attributes) =
        (fields.byte()?, fields.byte()?, fields.little(2)?, fields.bytes(4)?);
    let high = if flags & IS_LARGE == 0 { 0 } else { fields.little(8)? };
    // Its letters outside ASCII follow a zero, in a packed form.
    let name = fields.bytes(name_bytes)?.split(|&byte| byte == 0).next().unwrap_or_default();
    let salt = fields.bytes(if flags & HAS_SALT == 0 { 0 } else { 8 })?.into();
    let is_summed =
        flags & HAS_COMMENT != 0 || header[..2] == crc32fast::hash(&header[2..]).to_le_bytes()[..2];
    if !is_summed || system > 5 || !(0x30..=0x35).contains(&method) || !(10..=36).contains(&version)
    {
        return Err(DAMAGED);
    }
    let name = String::from_utf8_lossy(name).replace('\\', "/");
    Ok(Entry {
        flags,
        packed_bytes: high << 32 | packed,
        size: high >> 32 << 32 | size,
        crc,
        version,
        method,
        name,
        salt,
    })
}

/// Whether a header that begins with `start` may be a file's.
pub fn may_be_entry(start: &[u8]) -> bool {
    let (kind, flags, size) = measure(start);
    [FILE, SERVICE].contains(&kind)
        && flags & (HAS_DATA | HAS_COMMENT) == HAS_DATA
        && size >= START_BYTES
}

/// Whether `plain`, which may be a file's header, is a sound one. Noise is both once in 2^45.
pub fn is_entry(plain: &[u8]) -> bool {
    plain.get(..measure(plain).2).is_some_and(|header| entry(header).is_ok())
}

/// Volume `number` of the set that has `path`, counted from 0: `name.part01.rar`, or `name.rar` and then `name.r00`.
fn volume(path: &Path, number: usize) -> Option<Medium> {
    let stem = path.file_stem()?.to_str()?;
    let digits = stem.bytes().rev().take_while(u8::is_ascii_digit).count();
    let (start, _) = stem.split_at(stem.len() - digits);
    let name = PathBuf::from(match number {
        _ if digits > 0 && start.to_lowercase().ends_with(".part") => {
            format!("{start}{:0digits$}.rar", number + 1)
        }
        0 => format!("{stem}.rar"),
        MOST_VOLUMES.. => return None,
        _ => format!(
            "{stem}.{}{:02}",
            char::from(b'r' + ((number - 1) / 100) as u8),
            (number - 1) % 100
        ),
    });
    let extractor = (number == 0).then(|| name.with_extension("exe"));
    let path = [name]
        .into_iter()
        .chain(extractor)
        .map(|name| path.with_file_name(name))
        .find(|path| path.is_file())?;
    match find(&Medium::of_file(&path).ok()?) {
        Ok(Some(Archive::V3(medium))) => Some(medium),
        _ => None,
    }
}

/// Adds the encrypted files of one volume, each with its packed bytes.
fn walk(medium: &Medium, files: &mut Vec<(Entry, Vec<Medium>)>) -> Result<(), Fault> {
    let (mut reader, mut position) = (BufReader::new(medium.reader()), 0);
    // Older archives have no header for their end.
    while position < medium.len() && files.len() < MOST_ACCOUNTS {
        let mut header = vec![0; START_BYTES];
        reader.read_exact(&mut header)?;
        let (kind, flags, size) = measure(&header);
        if size < START_BYTES || !(MAIN..=END).contains(&kind) {
            return Err(DAMAGED);
        } else if kind == END {
            break;
        }
        header.resize(size, 0);
        reader.read_exact(&mut header[START_BYTES..])?;
        let entry = [FILE, SERVICE].contains(&kind).then(|| entry(&header)).transpose()?;
        let stated =
            || {
                Fields::of("list of files", &header[START_BYTES..])
                    .little(if flags & HAS_DATA == 0 { 0 } else { 4 })
            };
        let packed = medium.part(
            position + size as u64,
            entry.as_ref().map_or_else(stated, |entry| Ok(entry.packed_bytes))?,
        )?;
        reader.seek_relative(packed.len() as i64)?;
        position += size as u64 + packed.len();
        let is_wanted = kind == FILE && flags & IS_ENCRYPTED != 0 && flags & IS_FOLDER != IS_FOLDER;
        match (entry.filter(|_| is_wanted), files.last_mut()) {
            (Some(entry), Some((first, parts)))
                if flags & CONTINUES != 0
                    && first.flags & IS_CONTINUED != 0
                    && first.name == entry.name =>
            {
                // The last part has the CRC of the whole.
                (first.crc, first.flags) =
                    (entry.crc, first.flags & !IS_CONTINUED | flags & IS_CONTINUED);
                parts.push(packed);
            }
            (entry, _) => files.extend(entry.map(|entry| (entry, vec![packed]))),
        }
    }
    Ok(())
}

pub fn secrets(medium: Medium, path: Option<&Path>) -> Result<Vec<Secret>, Fault> {
    let (kind, flags, size) = measure(&medium.bytes(0, START_BYTES as u64)?);
    if kind != MAIN {
        return Err(Fault::Damaged("first header"));
    }
    let set = path.filter(|_| flags & IS_VOLUME != 0);
    if flags & HIDES_HEADERS != 0 {
        let first = set.and_then(|path| volume(path, 0)).unwrap_or(medium);
        return Ok(vec![
            rar3::of_headers(&first.after(size as u64)?, flags & IS_VOLUME == 0).into(),
        ]);
    }
    let (mut volumes, mut files) =
        (Vec::from_iter((0..).map_while(|number| volume(set?, number))), Vec::new());
    volumes.extend(volumes.is_empty().then_some(medium));
    let broken =
        volumes.iter().try_for_each(|volume| walk(volume, &mut files)).err().map(Secret::from);
    let names = Vec::from_iter(files.iter().map(|(entry, _)| entry.name.clone()));
    let are_empty = files.iter().all(|(entry, _)| entry.size == 0);
    let fault = |entry: &Entry| match entry.flags {
        _ if entry.version < 29 => Some(Fault::Lacking("the cipher of RAR 2".into())),
        flags if flags & (CONTINUES | IS_CONTINUED) != 0 => Some(Fault::MISSING_VOLUME),
        flags if flags & IS_SOLID != 0 => {
            Some(Fault::Other("its solid files build on one that cannot be read"))
        }
        _ if entry.size == 0 && (!are_empty || entry.packed_bytes != 16) => {
            Some(Fault::Other("its encrypted files are empty, so no guess can be confirmed"))
        }
        _ => None,
    };
    let first_fault = files.iter().find_map(|(entry, _)| fault(entry));
    files.retain(|(entry, _)| fault(entry).is_none());
    let hash = |(entry, parts): &(Entry, Vec<Medium>)| {
        let data = Data::of(&Medium::from_iter(parts.clone()))?;
        Packed { data, size: entry.size, crc: entry.crc, method: entry.method }
            .into_hash(&entry.salt)
    };
    let rank =
        |(entry, _): &(Entry, Vec<Medium>)| Rank::new(entry.method == rar3::STORED, entry.size);
    let secret = if files.is_empty() {
        first_fault.map(Err)
    } else {
        Some(witnesses::secret(&files, rank, hash))
    };
    Ok(secret
        .map(|secret| secret.unwrap_or_else(Secret::from).named(names))
        .map(
            |secret| {
                if are_empty { secret.in_doubt(crate::sources::Doubt::EmptyFiles) } else { secret }
            },
        )
        .into_iter()
        .chain(broken)
        .collect())
}
