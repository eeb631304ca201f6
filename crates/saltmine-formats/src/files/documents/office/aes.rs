//! Office's encryption since 2007: the standard one, and the agile one that came with 2010.

use super::DAMAGED;
use crate::files::common::encodings::{CHARACTERS, wide};
use crate::files::common::{Fault, Line, armor, content};
use crate::kdf::digest::Function;
use crate::kdf::rehash::Rehash;
use crate::{CostScale, Extras, Hash, Kdf, Scheme, Setting, Vector};
use saltmine_core::Lock;
use saltmine_core::cipher::Cipher;
use std::borrow::Cow;
use std::io;

const STANDARD_ROUNDS: u32 = 50_000;
const COSTS: CostScale = CostScale { range: 1..=10_000_000, usual: 100_000 };
/// What is hashed into the key of the agile verifier, and into that of its digest.
const PURPOSES: [u64; 2] = [0xfea7_d276_3b4b_9e79, 0xd7aa_0f6d_3061_344e];
/// So much of a verifier's digest is in every line.
const CHECKED_BYTES: usize = 16;

const fn kdf(function: Function, rounds: u32) -> Kdf {
    Kdf::Rehash(Rehash { function, rounds, is_counted: true })
}

pub static OFFICE2007: Scheme = Scheme {
    name: "office2007",
    summary: "Office 2007, and LibreOffice's .docx and .xlsx",
    prefixes: &["$office$*2007*"],
    kdf: kdf(Function::Sha1, STANDARD_ROUNDS),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$office$*2007*20*128*16*18410007331073848057180885845227*944c70a5ee6e5ab2a6a86ff54b5f621a*e6650f1f2630c27fd8fc0f5e56e2e01f99784b9f",
    },
    extras: Extras {
        aliases: &["9400"],
        costs: Some(CostScale { usual: STANDARD_ROUNDS, ..COSTS }),
        encoder: &CHARACTERS,
        ..content::EXTRAS
    },
};

pub static OFFICE2010: Scheme = Scheme {
    name: "office2010",
    summary: "Office 2010: agile encryption with SHA-1",
    prefixes: &["$office$*2010*"],
    kdf: kdf(Function::Sha1, COSTS.usual),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$office$*2010*100000*128*16*34170046140146368675746031258762*de5bc114991bb3a5679a6e24320bdb09*1b72a4ddffba3dcd5395f6a5ff75b126cb832b733c298e86162028ca47a235a9",
    },
    extras: Extras {
        aliases: &["9500"],
        costs: Some(COSTS),
        encoder: &CHARACTERS,
        ..content::EXTRAS
    },
};

pub static OFFICE2013: Scheme = Scheme {
    name: "office2013",
    summary: "Office 2013 and later: agile encryption with SHA-2",
    prefixes: &["$office$*2013*"],
    kdf: kdf(Function::Sha512, COSTS.usual),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$office$*2013*100000*256*16*67805436882475302087847656644837*0c392d3b9ca889656d1e615c54f9f3c9*612b79e33b96322c3253fc8a0f314463cd76bc4efe1352f7efffca0f374f7e4b",
    },
    extras: Extras {
        aliases: &["9600"],
        costs: Some(COSTS),
        encoder: &CHARACTERS,
        ..content::EXTRAS
    },
};

/// Some random bytes and their digest, each encrypted.
struct Verifier {
    is_agile: bool,
    function: Function,
    cipher: Cipher,
    key_bytes: usize,
    salt: Vec<u8>,
    bytes: Vec<u8>,
    digest: Vec<u8>,
}

impl Verifier {
    fn into_hash(self, rounds: u32) -> Result<Hash, Fault> {
        let scheme = match (self.is_agile, self.function) {
            (false, _) => &OFFICE2007,
            (true, Function::Sha1) => &OFFICE2010,
            (true, _) => &OFFICE2013,
        };
        let is_whole =
            self.bytes.len() >= self.salt.len().max(16) && self.digest.len() >= CHECKED_BYTES;
        if !is_whole
            || !self.cipher.takes(self.key_bytes)
            || !self.bytes.len().is_multiple_of(self.cipher.block_bytes())
        {
            return Err(DAMAGED);
        }
        content::keyed(
            scheme,
            vec![Setting::new(kdf(self.function, rounds), self.salt.clone())],
            self,
        )
    }

    /// The plain text of `sealed`, under the key that follows from the `last` digest for a `purpose`.
    fn decrypted(&self, last: &[u8], purpose: u64, sealed: &[u8]) -> Vec<u8> {
        let filled = |mut bytes: Vec<u8>, length: usize| {
            bytes.resize(length, 0x36);
            bytes
        };
        if self.is_agile {
            let key = filled(
                self.function.digest(&[last, &purpose.to_be_bytes()].concat()),
                self.key_bytes,
            );
            return self
                .cipher
                .keyed(&key)
                .cbc(&filled(self.salt.clone(), self.cipher.block_bytes()), sealed);
        }
        let (digest, mut plain) =
            (self.function.digest(&[last, &[0; 4]].concat()), sealed.to_vec());
        let half = |pad: u8| {
            self.function
                .digest(&std::array::from_fn::<u8, 64, _>(|i| digest.get(i).unwrap_or(&0) ^ pad))
        };
        self.cipher.keyed(&[half(0x36), half(0x5c)].concat()[..self.key_bytes]).decrypt(&mut plain);
        plain
    }
}

impl Lock for Verifier {
    fn input<'a>(&self, password: &'a [u8], _: &'a [u8]) -> Cow<'a, [u8]> {
        wide(password).into()
    }

    fn opens(&self, _: &[u8], last: &[u8]) -> io::Result<bool> {
        let bytes = self.decrypted(last, PURPOSES[0], &self.bytes);
        let digest =
            self.function.digest(&bytes[..if self.is_agile { self.salt.len() } else { 16 }]);
        Ok(digest.starts_with(&self.decrypted(last, PURPOSES[1], &self.digest[..CHECKED_BYTES])))
    }

    fn identity(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    fn line(&self, setting: &Setting) -> Option<String> {
        let (year, number, kept) = match (self.is_agile, self.function, self.cipher) {
            (false, ..) => (2007, 20, 20),
            (true, Function::Sha1, Cipher::Aes) => (2010, Rehash::of(setting.kdf).rounds, 32),
            (true, Function::Sha512, Cipher::Aes) => (2013, Rehash::of(setting.kdf).rounds, 32),
            _ => return None,
        };
        let values = [&self.salt, &self.bytes, &self.digest[..kept.min(self.digest.len())]]
            .map(hex::encode)
            .join("*");
        Some(format!(
            "$office$*{year}*{number}*{}*{}*{values}",
            8 * self.key_bytes,
            self.salt.len()
        ))
    }
}

/// The hash of a salt, an encrypted verifier and its encrypted digest, with a key of so many `bits`.
pub fn standard(bits: u64, values: [&[u8]; 3]) -> Result<Hash, Fault> {
    let ([salt, bytes, digest], key_bytes) = (values.map(Vec::from), bits as usize / 8);
    Verifier {
        is_agile: false,
        function: Function::Sha1,
        cipher: Cipher::Aes,
        key_bytes,
        salt,
        bytes,
        digest,
    }
    .into_hash(STANDARD_ROUNDS)
}

/// The hash that an agile header's `xml` describes.
pub fn agile(xml: &[u8]) -> Result<Hash, Fault> {
    let text = String::from_utf8_lossy(xml);
    let document = roxmltree::Document::parse(text.trim_end_matches('\0')).map_err(|_| DAMAGED)?;
    let key = document
        .descendants()
        .find(|node| node.tag_name().name() == "encryptedKey" && node.has_attribute("spinCount"));
    let key = key.ok_or(Fault::Lacking("a certificate in place of a password".into()))?;
    let text = |name: &str| key.attribute(name).ok_or(DAMAGED);
    let number = |name: &str| text(name)?.trim().parse::<u32>().map_err(|_| DAMAGED);
    let function = text("hashAlgorithm")?;
    let cipher = match (text("cipherAlgorithm")?, text("cipherChaining")?) {
        ("AES", "ChainingModeCBC") => Cipher::Aes,
        ("DES" | "3DES" | "3DES_112", "ChainingModeCBC") => Cipher::Des,
        (cipher, mode) => {
            return Err(Fault::lacking("the cipher", format!("{cipher} with {mode}")));
        }
    };
    let is_known = |function: &Function| kdf(*function, 1).check().is_ok();
    Verifier {
        is_agile: true,
        function: Function::named(function)
            .filter(is_known)
            .ok_or_else(|| Fault::lacking("the hash function", function))?,
        cipher,
        key_bytes: number("keyBits")? as usize / 8,
        salt: armor::decode(text("saltValue")?)?,
        bytes: armor::decode(text("encryptedVerifierHashInput")?)?,
        digest: armor::decode(text("encryptedVerifierHashValue")?)?,
    }
    .into_hash(number("spinCount")?)
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '*');
    let (year, rounds, bits): (u32, u32, u64) = (line.number()?, line.number()?, line.number()?);
    let (salt, bytes, digest) = (line.sized()?, line.hex()?, line.hex()?);
    if year == 2007 {
        return standard(bits, [&salt, &bytes, &digest]);
    }
    let function = if year == 2010 { Function::Sha1 } else { Function::Sha512 };
    Verifier {
        is_agile: true,
        function,
        cipher: Cipher::Aes,
        key_bytes: bits as usize / 8,
        salt,
        bytes,
        digest,
    }
    .into_hash(rounds)
}
