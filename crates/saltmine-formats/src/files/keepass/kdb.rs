//! The vaults of KeePass 1. The exact test is the SHA-256 of all their content.

use super::{COSTS, DAMAGED, Key, Vault, read_key, write_key};
use crate::files::common::data::{Data, unpadded};
use crate::files::common::encodings::CODE_PAGES;
use crate::files::common::{Fault, Fields, Line, Medium, content};
use crate::kdf::aes_kdf::AesKdf;
use crate::kdf::digest::Function::Sha256;
use crate::{Extras, Hash, Kdf, Scheme, Setting, Vector};
use saltmine_core::Lock;
use saltmine_core::cipher::Cipher;
use std::borrow::Cow;
use std::io;

const HEADER_BYTES: u64 = 124;
const LARGEST_CONTENT: u64 = 32 << 20;

pub static KDB: Scheme = Scheme {
    name: "kdb",
    summary: "vaults of KeePass 1",
    prefixes: &["$keepass$*1*"],
    kdf: Kdf::AesKdf(AesKdf { rounds: COSTS.usual }),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "John the Ripper's tests",
        password: "twofish",
        hash: include_str!("../vectors/kdb.txt"),
    },
    extras: Extras {
        costs: Some(COSTS),
        encoder: &CODE_PAGES,
        line_holds: "its line holds the whole encrypted vault, and the key of any key file",
        ..content::EXTRAS
    },
};

#[derive(Clone)]
pub struct Header {
    cipher: Cipher,
    kdf: AesKdf,
    seed: Vec<u8>,
    salt: Vec<u8>,
    iv: Vec<u8>,
    checksum: Vec<u8>,
    content: Vec<u8>,
}

impl Header {
    pub fn of(medium: &Medium) -> Result<Self, Fault> {
        let bytes = medium.bytes(8, HEADER_BYTES - 8)?;
        let mut fields = Fields::to_end(&bytes);
        let cipher = match fields.little(8)? & 0b1110 {
            2 => Cipher::Aes,
            8 => Cipher::Twofish,
            _ => return Err(Fault::Lacking("another cipher than AES and Twofish".into())),
        };
        let [seed, iv, _counts, checksum, salt] =
            [16, 16, 8, 32, 32].map(|count| fields.bytes(count).unwrap_or_default().to_vec());
        let content = Data::of(&medium.after(HEADER_BYTES)?)?
            .all(LARGEST_CONTENT)
            .ok_or(Fault::Other("it is larger than 32 MiB"))?;
        Ok(Self {
            cipher,
            kdf: AesKdf { rounds: fields.little(4)? as u32 },
            seed,
            salt,
            iv,
            checksum,
            content,
        })
    }

    fn opens(&self, transformed: &[u8]) -> bool {
        let cipher = self.cipher.keyed(&Sha256.digest(&[&self.seed, transformed].concat()));
        let (before, last) = self.content.split_at(self.content.len() - 16);
        let is_padded = unpadded(
            &cipher.cbc(before.last_chunk::<16>().map_or(&self.iv, |block| block), last),
            16,
        )
        .is_some();
        is_padded
            && unpadded(&cipher.cbc(&self.iv, &self.content), 16)
                .is_some_and(|plain| Sha256.digest(plain) == self.checksum)
    }
}

impl Vault for Header {
    fn hash(&self, key: Option<Key>) -> Result<Hash, Fault> {
        if self.content.is_empty() || !self.content.len().is_multiple_of(16) {
            return Err(Fault::CutShort);
        } else if self.iv.len() != 16 || self.checksum.len() != 32 {
            return Err(DAMAGED);
        }
        content::keyed(
            &KDB,
            vec![Setting::new(self.kdf, self.salt.clone())],
            Sealed(self.clone(), key),
        )
    }

    fn opens_by(&self, key: Key) -> bool {
        self.opens(&self.kdf.transform(key.into(), &self.salt))
    }
}

struct Sealed(Header, Option<Key>);

impl Lock for Sealed {
    fn input<'a>(&self, password: &'a [u8], _: &'a [u8]) -> Cow<'a, [u8]> {
        self.1.map_or(password.into(), |key| [&Sha256.digest(password)[..], &key].concat().into())
    }

    fn opens(&self, _: &[u8], transformed: &[u8]) -> io::Result<bool> {
        Ok(self.0.opens(transformed))
    }

    fn identity(&self) -> Vec<u8> {
        self.0.checksum.iter().chain(self.1.iter().flatten()).copied().collect()
    }

    fn line(&self, _: &Setting) -> Option<String> {
        let Header { cipher, kdf, seed, salt, iv, checksum, content } = &self.0;
        let (twofish, values) = (
            u8::from(*cipher == Cipher::Twofish),
            [seed, salt, iv, checksum].map(hex::encode).join("*"),
        );
        Some(format!(
            "$keepass$*1*{}*{twofish}*{values}*1*{}*{}{}",
            kdf.rounds,
            content.len(),
            hex::encode(content),
            write_key(self.1)
        ))
    }
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '*');
    let (_, kdf) = (line.text()?, AesKdf { rounds: line.number()? });
    let cipher = if line.text()? == "1" { Cipher::Twofish } else { Cipher::Aes };
    let (seed, salt, iv, checksum) = (line.hex()?, line.hex()?, line.hex()?, line.hex()?);
    let content =
        if line.text()? == "1" { line.sized()? } else { return Err(Fault::PART_OF_CONTENT) };
    Header { cipher, kdf, seed, salt, iv, checksum, content }.hash(read_key(line)?)
}
