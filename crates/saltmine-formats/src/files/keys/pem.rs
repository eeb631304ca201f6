//! OpenSSL's traditional encryption of a PEM block: one MD5 of the password, and a cipher in CBC.

use super::is_key;
use crate::files::common::data::unpadded;
use crate::files::common::der::{INTEGER, SEQUENCE};
use crate::files::common::encodings::CODE_PAGES;
use crate::files::common::{Fault, Line, content};
use crate::kdf::first_block::{FirstBlock, Start, Writer};
use crate::{Extras, Hash, Kdf, Scheme, Setting, Vector};
use saltmine_core::Lock;
use saltmine_core::cipher::Cipher;
use std::io;

/// Each one's name before `-CBC`, the bytes of its key, and its number in a line.
const CIPHERS: [(&str, Cipher, u8, Option<u8>); 13] = [
    ("AES-128", Cipher::Aes, 16, Some(1)),
    ("AES-192", Cipher::Aes, 24, Some(4)),
    ("AES-256", Cipher::Aes, 32, Some(5)),
    ("DES-EDE3", Cipher::Des, 24, Some(0)),
    ("DES", Cipher::Des, 8, Some(6)),
    ("DES-EDE", Cipher::Des, 16, None),
    ("CAMELLIA-128", Cipher::Camellia, 16, None),
    ("CAMELLIA-192", Cipher::Camellia, 24, None),
    ("CAMELLIA-256", Cipher::Camellia, 32, None),
    ("BF", Cipher::Blowfish, 16, None),
    ("CAST5", Cipher::Cast5, 16, None),
    ("IDEA", Cipher::Idea, 16, None),
    ("RC2", Cipher::Rc2, 16, None),
];

pub static PEM: Scheme = Scheme {
    name: "pem",
    summary: "private keys in traditional PEM",
    prefixes: &["$sshng$0$", "$sshng$1$", "$sshng$3$", "$sshng$4$", "$sshng$5$", "$sshng$6$8$"],
    kdf: Kdf::FirstBlock(FirstBlock { writer: Writer::Pem, cipher: Cipher::Aes, key_bytes: 16 }),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: include_str!("../vectors/pem.txt"),
    },
    extras: Extras {
        aliases: &["22911", "22921", "22931", "22941", "22951"],
        encoder: &CODE_PAGES,
        line_holds: content::HOLDS_KEY,
        ..content::EXTRAS
    },
};

struct Sealed {
    cipher: Cipher,
    number: Option<u8>,
    iv: Vec<u8>,
    data: Vec<u8>,
}

impl Lock for Sealed {
    fn opens(&self, _: &[u8], key: &[u8]) -> io::Result<bool> {
        Ok(unpadded(&self.cipher.keyed(key).cbc(&self.iv, &self.data), self.iv.len())
            .is_some_and(is_key))
    }

    fn identity(&self) -> Vec<u8> {
        Vec::new()
    }

    fn line(&self, _: &Setting) -> Option<String> {
        let [iv, data] = [&self.iv, &self.data].map(hex::encode);
        Some(format!("$sshng${}${}${iv}${}${data}", self.number?, self.iv.len(), self.data.len()))
    }
}

/// How a key of so many `bytes` begins: a sequence, its length, and a version of 0 or 1.
fn start(bytes: usize) -> Start {
    match bytes {
        ..=130 => {
            [[0xff, 0x80, 0xff, 0xff, 0xfe, 0xc9, 0, 0], [SEQUENCE, 0, INTEGER, 1, 0, 0, 0, 0]]
        }
        131..=259 => {
            [[0xff, 0xff, 0, 0xff, 0xff, 0xfe, 0, 0], [SEQUENCE, 0x81, 0, INTEGER, 1, 0, 0, 0]]
        }
        _ => [[0xff, 0xff, 0, 0, 0xff, 0xff, 0xfe, 0], [SEQUENCE, 0x82, 0, 0, INTEGER, 1, 0, 0]],
    }
}

fn of_cipher(place: usize, iv: Vec<u8>, data: Vec<u8>) -> Result<Hash, Fault> {
    let (_, cipher, key_bytes, number) = CIPHERS[place];
    if iv.len() != cipher.block_bytes()
        || data.len() < 2 * iv.len()
        || !data.len().is_multiple_of(iv.len())
    {
        return Err(Fault::Damaged("key"));
    }
    let salt = FirstBlock::salt(
        &iv,
        &data[..iv.len()],
        [iv.len(), 1].map(|padding| start(data.len() - padding)),
    );
    let setting = Setting::new(FirstBlock { writer: Writer::Pem, cipher, key_bytes }, salt);
    content::filtered(&PEM, setting, &[0; 8], Sealed { cipher, number, iv, data })
}

/// That of the `data` under a header `DEK-Info` with this `value`.
pub(super) fn hash(value: &str, data: Vec<u8>) -> Result<Hash, Fault> {
    let (name, iv) = value.split_once(',').ok_or(Fault::Damaged("DEK-Info"))?;
    let place =
        CIPHERS.iter().position(|(own, ..)| format!("{own}-CBC").eq_ignore_ascii_case(name.trim()));
    of_cipher(
        place.ok_or_else(|| Fault::lacking("the cipher", name))?,
        Line::bytes(iv.trim())?,
        data,
    )
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '$');
    let number: u8 = line.number()?;
    // John has a second number for AES-128, where the key is of a curve.
    of_cipher(
        CIPHERS.iter().position(|cipher| cipher.3 == Some(number)).unwrap_or(0),
        line.sized()?,
        line.sized()?,
    )
}
