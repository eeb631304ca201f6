//! Lists the encrypted files of a ZIP archive, by its central directory.

use super::aes::STRENGTHS;
use super::unpack::{self, Packing};
use super::witnesses::{self, Cipher, Encrypted, Fault};
use crate::files::locks::{Locks, untestable};
use crate::sources::Sink;
use crate::sources::source::{Bid, Input, Source};
use rawzip::{FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipFileHeaderRecord};
use std::collections::BTreeMap;
use std::fs::File;
use std::io;

const AES: u16 = 99;
const AES_FIELD: u16 = 0x9901;
/// Those of a file, of an empty archive, and of the first part of a split one.
const SIGNATURES: [&[u8]; 4] = [b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00"];

pub static SOURCE: Source = Source { name: "a ZIP archive", bid, read };

/// The files that are encrypted, by their cipher or by what keeps them from being tested.
type Listing = BTreeMap<Result<Cipher, Fault>, Vec<(String, Encrypted)>>;

fn bid(input: &Input<'_>) -> io::Result<Bid> {
    let Some(path) = input.path else { return Ok(Bid::Nothing) };
    let is_at_start = SIGNATURES.iter().any(|signature| input.head.starts_with(signature));
    let is_document = || infer::get(&input.head).is_some_and(|kind| kind.extension() != "zip");
    let is_encrypted = || {
        Ok::<_, io::Error>(list(File::open(path)?).is_ok_and(|(_, listing)| !listing.is_empty()))
    };
    match is_at_start {
        // Many kinds of document are ZIP archives, and lock their content in their own way.
        true => Bid::Container.only_if(!is_document() || is_encrypted()?),
        false => Bid::Embedded
            .only_if(input.is_named("zip") || infer::is_app(&input.head) && is_encrypted()?),
    }
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let (path, mut locks) = (input.path.expect("it was bid for"), Locks::new());
    match list(File::open(path)?) {
        Ok((archive, listing)) => {
            for (cipher, files) in listing {
                let (names, files): (Vec<String>, Vec<Encrypted>) = files.into_iter().unzip();
                let field = cipher
                    .and_then(|cipher| witnesses::field(&archive, &path.into(), cipher, &files));
                let _ = locks.add(Some(cipher), || field.unwrap_or_else(untestable), names);
            }
        }
        Err(_) if !input.head.starts_with(b"PK") => {
            return Err(io::Error::other("it is not a ZIP archive"));
        }
        Err(_) => _ = locks.add(None, || untestable(Fault::NoDirectory), []),
    }
    locks.give(path, sink);
    Ok(())
}

fn list(file: File) -> Result<(ZipArchive<FileReader>, Listing), rawzip::Error> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let (archive, mut listing) = (ZipArchive::from_file(file, &mut buffer)?, Listing::new());
    let mut records = archive.entries(&mut buffer);
    while let Some(record) = records.next_entry()? {
        if record.flags().is_encrypted() {
            let (method, size) =
                (record.compression_method().as_u16(), record.uncompressed_size_hint());
            let file = Encrypted {
                place: record.wayfinder(),
                packing: Packing { method, size, crc: record.crc32() },
                strength: strength(&record).unwrap_or(0),
            };
            listing.entry(cipher(&record)).or_default().push((name(&record), file));
        }
    }
    Ok((archive, listing))
}

fn cipher(record: &ZipFileHeaderRecord<'_>) -> Result<Cipher, Fault> {
    match record.compression_method().as_u16() {
        _ if record.flags().has_strong_encryption() => Err(Fault::StrongEncryption),
        AES => strength(record).map(|_| Cipher::Aes).ok_or(Fault::Damaged),
        method if unpack::is_supported(method) => Ok(Cipher::Traditional),
        method => Err(Fault::Method(method)),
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
