//! Lists the encrypted files of a ZIP archive, by its central directory.

use super::aes::STRENGTHS;
use super::directory::Parts;
use super::unpack::{self, Packing};
use super::witnesses::{self, Cipher, Encrypted};
use crate::files::common::{Fault, File, Reader, Secret};
use crate::sources::source::{Bid, Input};
use rawzip::ZipFileHeaderRecord;
use std::collections::BTreeMap;

const AES: u16 = 99;
const AES_FIELD: u16 = 0x9901;
/// Those of a file, of an empty archive, and of the first part of a split one.
const SIGNATURES: [&[u8]; 4] = [b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00"];

pub static READER: Reader = Reader { bid, secrets };

/// Some encrypted files, and their names.
type Listed = (Vec<String>, Vec<Encrypted>);

fn bid(input: &Input<'_>) -> Bid {
    if SIGNATURES.iter().any(|signature| input.head.starts_with(signature)) {
        return Bid::Container;
    }
    // A later part of a split archive begins with anything, and so does a self-extractor.
    let ending = input.shown.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let is_part = ending == "zip"
        || ending.strip_prefix('z').is_some_and(is_number)
        || is_number(&ending) && input.is_called(".zip.");
    let Some(file) = File::of(input).filter(|_| is_part || infer::is_app(&input.head)) else {
        return Bid::Nothing;
    };
    let mut is_encrypted = false;
    let listed = Parts::of(&file).list(|record, _| is_encrypted |= record.flags().is_encrypted());
    Bid::Embedded
        .given(is_encrypted || is_part && (listed.is_ok() || listed == Err(Fault::MISSING_VOLUME)))
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    // By their cipher, or by what keeps them from being tested.
    let (mut parts, mut listing) =
        (Parts::of(file), BTreeMap::<Result<Cipher, Fault>, Listed>::new());
    parts.list(|record, place| {
        if record.flags().is_encrypted() {
            let (method, size) =
                (record.compression_method().as_u16(), record.uncompressed_size_hint());
            let (packing, strength) =
                (Packing { method, size, crc: record.crc32() }, strength(record).unwrap_or(0));
            let (names, files) =
                listing.entry(place.clone().and_then(|_| cipher(record))).or_default();
            names.push(name(record));
            files.extend(place.map(|place| Encrypted { place, packing, strength }));
        }
    })?;
    let secret = |(cipher, (names, files)): (Result<Cipher, Fault>, Listed)| {
        cipher
            .and_then(|cipher| witnesses::secret(&parts, cipher, &files))
            .unwrap_or_else(Secret::from)
            .named(names)
    };
    Ok(listing.into_iter().map(secret).collect())
}

fn cipher(record: &ZipFileHeaderRecord<'_>) -> Result<Cipher, Fault> {
    match record.compression_method().as_u16() {
        _ if record.flags().has_strong_encryption() => {
            Err(Fault::Lacking("PKWARE's strong encryption".into()))
        }
        AES => strength(record).map(|_| Cipher::Aes).ok_or(Fault::Damaged("directory")),
        method if unpack::is_supported(method) => Ok(Cipher::Traditional),
        method => Err(Fault::lacking("compression by ZIP's method", method)),
    }
}

fn strength(record: &ZipFileHeaderRecord<'_>) -> Option<u8> {
    let (_, field) = record.extra_fields().find(|(id, _)| id.as_u16() == AES_FIELD)?;
    field.get(4).copied().filter(|strength| STRENGTHS.contains(strength))
}

/// Names are in UTF-8, or else in the code page of the first PCs.
fn name(record: &ZipFileHeaderRecord<'_>) -> String {
    let path = record.file_path();
    let in_cp437 = |_| {
        oem_cp::decode_string_complete_table(
            path.as_bytes(),
            &oem_cp::code_table::DECODING_TABLE_CP437,
        )
    };
    str::from_utf8(path.as_bytes()).map_or_else(in_cp437, Into::into)
}
