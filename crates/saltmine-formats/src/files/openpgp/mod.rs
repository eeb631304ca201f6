//! OpenPGP (RFC 9580, and GnuPG's LibrePGP): secret keys, and messages under a password.

pub mod agent;
mod algorithms;
mod key;
mod message;
mod packets;
mod sexp;

use super::common::encodings::CODE_PAGES;
use super::common::{Fault, File, Line, Medium, Reader, Secret, armor, content};
use crate::kdf::digest::Function;
use crate::kdf::long_hash::LongHash;
use crate::sources::source::Bid;
use crate::{CostScale, Extras, Hash, Kdf, Scheme, Vector};
use packets::{Header, Tag};

const LABELS: [&str; 3] = ["PGP MESSAGE", "PGP PRIVATE KEY BLOCK", "PGP SECRET KEY BLOCK"];

pub static OPENPGP: Scheme = Scheme {
    name: "openpgp",
    summary: "GnuPG's keys and encrypted files",
    prefixes: &["$gpg$"],
    kdf: Kdf::LongHash(LongHash::OpenPgp { function: Function::Sha1, zeros: 0, bytes: 65536 }),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: include_str!("../vectors/openpgp.txt"),
    },
    extras: Extras {
        aliases: &["17010", "17020", "17030", "17040", "gpg"],
        costs: Some(CostScale { range: 1024..=65_011_712, usual: 65536 }),
        encoder: &CODE_PAGES,
        line_holds: "its line holds the encrypted key or message itself",
        ..content::EXTRAS
    },
};

pub static READER: Reader = Reader {
    bid: |input| {
        Bid::Container
            .given(is_binary(&input.head) || LABELS.iter().any(|label| armor::has(input, label)))
    },
    secrets,
};

/// Packets have no signature, so this asks for a first one that makes sense.
fn is_binary(mut head: &[u8]) -> bool {
    let Ok(Some(Header { tag, length, is_partial: false })) = Header::read(&mut head) else {
        return false;
    };
    match (tag, head) {
        (
            Tag::PASSWORD,
            [4, 1..=13, 0 | 1 | 3 | 4, ..] | [5, 7..=13, 1..=3, ..] | [6, _, 7..=13, 1..=3, ..],
        ) => (4..200).contains(&length),
        (
            Tag::RECIPIENT,
            [3, _, _, _, _, _, _, _, _, 1 | 2 | 8 | 16 | 18 | 25 | 26, ..] | [6, 0 | 21 | 33, ..],
        ) => (40..4000).contains(&length),
        (
            Tag::SECRET_KEY,
            [3, _, _, _, _, _, _, 1, ..] | [4..=6, _, _, _, _, 1..=3 | 16..=28, ..],
        ) => (40..20_000).contains(&length),
        (Tag::MARKER, _) => head.starts_with(b"PGP"),
        _ => false,
    }
}

fn of_packets(medium: &Medium) -> Result<Vec<Secret>, Fault> {
    match Header::read(&mut medium.reader())? {
        Some(Header { tag: Tag::SECRET_KEY, .. }) => key::secrets(medium),
        _ => message::secrets(medium),
    }
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    if is_binary(&file.medium.up_to(0, 64)?) {
        return of_packets(&file.medium);
    }
    let text = armor::text(file)?;
    let blocks = armor::blocks(&text).into_iter().filter(|block| LABELS.contains(&block.label));
    let secrets = blocks.map(|block| block.bytes.and_then(|bytes| of_packets(&bytes.into())));
    Ok(secrets.flat_map(|secrets| secrets.unwrap_or_else(|fault| vec![fault.into()])).collect())
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '*');
    match line.number()? {
        0 => message::read(line),
        algorithm => key::read(algorithm, line),
    }
}
