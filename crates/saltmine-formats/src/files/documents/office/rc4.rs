//! Office's RC4, from 97 to 2003.

use super::DAMAGED;
use crate::files::common::encodings::CHARACTERS;
use crate::files::common::{Fault, Line, content};
use crate::kdf::rc4_check::{BYTES, Document, Rc4Check};
use crate::{Advice, Extras, Hash, Kdf, Scheme, Setting, Vector};

const ADVICE: fn(Kdf) -> Option<Advice> = |_| {
    Some(Advice::Imposed(
        "a GPU makes billions of guesses a second",
        "Save it with a password as .docx, .xlsx or .pptx.",
    ))
};

pub static OFFICE97: Scheme = Scheme {
    name: "office97",
    summary: "Word and Excel 97 to 2003, with RC4",
    prefixes: &["$oldoffice$0", "$oldoffice$1"],
    kdf: Kdf::Rc4Check(Rc4Check { document: Document::OfficeMd5, key_bytes: 16 }),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: ADVICE,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$oldoffice$0*55045061647456688860411218030058*e7e24d163fbd743992d4b8892bf3f2f7*493410dbc832557d3fe1870ace8397e2",
    },
    extras: Extras { aliases: &["9700"], encoder: &CHARACTERS, ..content::EXTRAS },
};

pub static OFFICE2003: Scheme = Scheme {
    name: "office2003",
    summary: "Word, Excel and PowerPoint up to 2003, with CryptoAPI's RC4",
    prefixes: &["$oldoffice$3", "$oldoffice$4", "$oldoffice$5"],
    kdf: Kdf::Rc4Check(Rc4Check { document: Document::OfficeSha1, key_bytes: 5 }),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: ADVICE,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$oldoffice$3*83328705222323020515404251156288*2855956a165ff6511bc7f4cd77b9e101*941861655e73a09c40f7b1e9dfd0c256ed285acd",
    },
    extras: Extras { aliases: &["9800"], encoder: &CHARACTERS, ..content::EXTRAS },
};

/// The number in a line for each length of CryptoAPI's key, and for the older encryption.
const KINDS: [(&str, Option<u64>); 5] =
    [("0", None), ("1", None), ("3", Some(40)), ("4", Some(128)), ("5", Some(56))];

/// That of a salt, an encrypted verifier and its encrypted digest. CryptoAPI has a key of so many `bits`.
pub fn hash(
    bits: Option<u64>,
    values @ [salt, verifier, digest]: [&[u8]; 3],
) -> Result<Hash, Fault> {
    let (scheme, document) = if bits.is_some() {
        (&OFFICE2003, Document::OfficeSha1)
    } else {
        (&OFFICE97, Document::OfficeMd5)
    };
    let key_bytes = u8::try_from(bits.unwrap_or(128) / 8)
        .ok()
        .filter(|_| salt.len() == BYTES)
        .ok_or(DAMAGED)?;
    let kind = KINDS.iter().find(|(_, own)| *own == bits);
    let line =
        kind.map(|(kind, _)| format!("$oldoffice${kind}*{}", values.map(hex::encode).join("*")));
    let setting = Setting::new(Rc4Check { document, key_bytes }, [salt, verifier].concat());
    content::check_value(scheme, setting, digest.get(..BYTES).ok_or(DAMAGED)?, line)
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '*');
    let kind = line.text()?;
    hash(
        KINDS.iter().find(|(own, _)| *own == kind).ok_or(DAMAGED)?.1,
        [&line.hex()?, &line.hex()?, &line.hex()?],
    )
}
