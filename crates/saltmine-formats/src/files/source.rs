//! Turns a locked file of any kind into accounts, one for each secret.

use super::common::content::NO_LINE;
use super::common::{File, Medium, Reader, Secret};
use super::{archive_name, documents, keepass, keys, luks, openpgp, rar, sevenzip, zip};
use crate::sources::source::{Bid, Input, Source};
use crate::sources::{Details, Entry, Field, Kind, Sink};
use std::io::{self, Read};

/// What is kept of a pipe, a device or a compressed file. LUKS's headers take up to 16 MiB.
const MOST_STREAMED: u64 = 48 << 20;

/// The archives come first. Of those that bid alike, the first reads.
static READERS: [&Reader; 13] = [
    &rar::READER,
    &sevenzip::READER,
    &zip::READER,
    &documents::pdf::READER,
    &documents::office::READER,
    &documents::odf::READER,
    &keepass::READER,
    &luks::READER,
    &openpgp::READER,
    &openpgp::agent::READER,
    &keys::putty::READER,
    &keys::ARMORED,
    &keys::BINARY,
];
const ARCHIVES: usize = 3;

pub static SOURCE: Source =
    Source { name: "a locked file", bid: |input| Ok(surest(input).0), read };

fn surest(input: &Input<'_>) -> (Bid, usize) {
    let bids = READERS.iter().enumerate().rev().map(|(place, reader)| ((reader.bid)(input), place));
    bids.max_by_key(|(bid, _)| *bid).expect("there are readers")
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let ((_, place), name, path, options) =
        (surest(&input), input.shown, input.path, input.options);
    let medium = match path {
        Some(path) => Medium::of_file(path)?,
        None => {
            let mut bytes = Vec::new();
            let count = input.stream().take(MOST_STREAMED).read_to_end(&mut bytes)?;
            if count as u64 == MOST_STREAMED && !std::ptr::eq(READERS[place], &luks::READER) {
                return Err(io::Error::other(
                    "it is too large to be read without seeking; give the file itself, unpacked",
                ));
            }
            bytes.into()
        }
    };
    let mut secrets = (READERS[place].secrets)(&File { medium, path, options })
        .unwrap_or_else(|fault| vec![fault.into()]);
    if secrets.is_empty() {
        let why = if place < ARCHIVES {
            "the archive is not encrypted"
        } else {
            "the file is not encrypted"
        };
        secrets.push(Field::HasNone(why).into());
    }
    let _ = (1..).zip(secrets).try_for_each(|(number, Secret { opens, mut field })| {
        if let Field::Hashes { hashes, text, .. } = &mut field
            && options.keeps_text
            && hashes[0].scheme.extras.is_of_files
        {
            *text = Some(hashes[0].to_string())
                .filter(|line| !line.starts_with(NO_LINE))
                .unwrap_or_default()
                .into();
        }
        let name = archive_name(name, &opens);
        let details = Some(Details {
            opens: opens.into(),
            may_be_volume: place < ARCHIVES,
            ..Details::default()
        });
        sink(number, Entry { kind: Kind::Archive, details, ..Entry::new(Some(&name), field) })
    });
    Ok(())
}
