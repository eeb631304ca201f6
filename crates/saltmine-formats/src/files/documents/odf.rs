//! OpenDocument. Its manifest says how each file of the package is encrypted, all under one password.

use crate::files::common::aead::{self, GCM_NONCE_BYTES, TAG_BYTES};
use crate::files::common::data::Data;
use crate::files::common::encodings::CODE_PAGES;
use crate::files::common::{Fault, File, Line, Reader, Secret, armor, content};
use crate::files::zip::{
    self,
    directory::{Parts, Place},
};
use crate::kdf::argon2::{Argon2, Kind};
use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::Pbkdf2;
use crate::sources::source::Bid;
use crate::{CostScale, Extras, Hash, Kdf, Scheme, Setting, Vector};
use foldhash::HashMap;
use roxmltree::Node;
use saltmine_core::cipher::Cipher;
use saltmine_core::{Lock, deflate};
use std::borrow::Cow;
use std::io::{self, Read};

const DAMAGED: Fault = Fault::Damaged("manifest");
const LARGEST_MANIFEST: u64 = 4 << 20;
/// A checksum covers so much of a packed file.
const SUMMED_BYTES: usize = 1024;

pub static ODF: Scheme = Scheme {
    name: "odf",
    summary: "OpenDocument, as LibreOffice writes it",
    prefixes: &["$odf$"],
    kdf: Kdf::Pbkdf2(Pbkdf2::new(Function::Sha1, 100_000, 32)),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: include_str!("../vectors/odf.txt"),
    },
    extras: Extras {
        aliases: &["18400", "18600"],
        costs: Some(CostScale { range: 1..=u32::MAX, usual: 100_000 }),
        encoder: &CODE_PAGES,
        line_holds: content::HOLDS_CONTENT,
        ..content::EXTRAS
    },
};

pub static READER: Reader = Reader {
    bid: |input| {
        let kinds = ["application/vnd.oasis.opendocument", "application/vnd.sun.xml"];
        let is_marked = input.head.get(30..38) == Some(b"mimetype")
            && kinds.iter().any(|kind| input.mentions(kind));
        let is_named = ["odt", "ods", "odp", "odg", "odf", "odb", "ott", "ots", "otp"]
            .iter()
            .any(|ending| input.is_named(ending));
        Bid::Document.given(input.head.starts_with(b"PK\x03\x04") && (is_named || is_marked))
    },
    secrets,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    BlowfishCfb,
    AesCbc,
    AesGcm,
}

/// One encrypted file.
struct Sealed {
    /// What hashes the password first.
    start: Function,
    mode: Mode,
    key_bytes: u16,
    iv: Vec<u8>,
    /// A SHA-1 or a SHA-256. GCM has its tag instead.
    checksum: Vec<u8>,
    data: Data,
}

/// StarOffice's SHA-1, which pads a message with one more block where 52 to 55 bytes are left over.
fn faulty_sha1(message: &[u8]) -> Vec<u8> {
    let mut padded = [message, &[0x80]].concat();
    padded.resize((padded.len() + 12).next_multiple_of(64) - 8, 0);
    padded.extend((8 * message.len() as u64).to_be_bytes());
    let mut state = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];
    sha1::block_api::compress(&mut state, padded.as_chunks().0);
    state.iter().flat_map(|word| word.to_be_bytes()).collect()
}

impl Sealed {
    fn into_hash(self, kdf: Kdf, salt: Vec<u8>) -> Result<Hash, Fault> {
        let (cipher, iv_bytes, least) = match self.mode {
            Mode::BlowfishCfb => (Cipher::Blowfish, 8, 1),
            Mode::AesCbc => (Cipher::Aes, 16, 16),
            Mode::AesGcm => (Cipher::Aes, GCM_NONCE_BYTES, GCM_NONCE_BYTES + TAG_BYTES),
        };
        let is_summed = self.mode == Mode::AesGcm || [20, 32].contains(&self.checksum.len());
        let is_sound = is_summed
            && cipher.takes(self.key_bytes.into())
            && self.iv.len() == iv_bytes
            && self.data.start.len() >= least;
        if is_sound {
            content::keyed(&ODF, vec![Setting::new(kdf, salt)], self)
        } else {
            Err(DAMAGED)
        }
    }

    fn is_summed(&self, plain: &[u8]) -> bool {
        match self.checksum.len() {
            20 => {
                Function::Sha1.digest(plain) == self.checksum
                    || plain.len() % 64 / 4 == 13 && faulty_sha1(plain) == self.checksum
            }
            _ => Function::Sha256.digest(plain) == self.checksum,
        }
    }
}

impl Lock for Sealed {
    fn input<'a>(&self, password: &'a [u8], _: &'a [u8]) -> Cow<'a, [u8]> {
        self.start.digest(password).into()
    }

    fn opens(&self, _: &[u8], key: &[u8]) -> io::Result<bool> {
        Ok(match self.mode {
            Mode::BlowfishCfb => self.is_summed(
                &Cipher::Blowfish.keyed(key).cfb(&self.iv, self.data.first(SUMMED_BYTES)),
            ),
            Mode::AesCbc => {
                // The last byte counts the padding, which is part of what is read only in a short file.
                let plain = Cipher::Aes.keyed(key).cbc(&self.iv, self.data.first(SUMMED_BYTES));
                let padding = usize::from(plain[plain.len() - 1]);
                let is_short =
                    self.data.length() <= SUMMED_BYTES as u64 && (1..=16).contains(&padding);
                self.is_summed(&plain)
                    || is_short && self.is_summed(&plain[..plain.len() - padding])
            }
            Mode::AesGcm => {
                let plain = Cipher::Aes
                    .keyed(key)
                    .ctr(aead::gcm_counter(&self.iv, 2), &self.data.first(80)[GCM_NONCE_BYTES..]);
                let opens = |all: &mut dyn Read| {
                    let length = self.data.length() - GCM_NONCE_BYTES as u64;
                    all.read_exact(&mut [0; GCM_NONCE_BYTES]).is_ok()
                        && aead::gcm_opens(key, &self.iv, &[], all, length)
                };
                (self.data.whole().is_some()
                    || plain.starts_with(b"PK")
                    || deflate::may_begin(&plain))
                    && self.data.judge(opens)?
            }
        })
    }

    fn identity(&self) -> Vec<u8> {
        self.data.identity()
    }

    fn line(&self, Setting { kdf, salt, .. }: &Setting) -> Option<String> {
        let (kind, rounds) = match (self.mode, self.start, self.checksum.len(), kdf) {
            (Mode::BlowfishCfb, Function::Sha1, 20, Kdf::Pbkdf2(pbkdf2)) => ("0*0", pbkdf2.rounds),
            (Mode::AesCbc, Function::Sha256, 32, Kdf::Pbkdf2(pbkdf2)) => ("1*1", pbkdf2.rounds),
            _ => return None,
        };
        let [checksum, iv, digits, data] =
            [&self.checksum, &self.iv, salt, self.data.first(SUMMED_BYTES)].map(hex::encode);
        Some(format!(
            "$odf$*{kind}*{rounds}*{}*{checksum}*{}*{iv}*{}*{digits}*0*{data}",
            self.key_bytes,
            self.iv.len(),
            salt.len()
        ))
    }
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '*');
    let (kind, rounds, key_bytes) = ([line.text()?, line.text()?], line.number()?, line.number()?);
    let (checksum, iv, salt, _, data) =
        (line.hex()?, line.sized()?, line.sized()?, line.text()?, line.hex()?.into());
    let (mode, start) = match (kind, checksum.len()) {
        (["0", "0"], 20) => (Mode::BlowfishCfb, Function::Sha1),
        (["1", "1"], 32) => (Mode::AesCbc, Function::Sha256),
        _ => return Err(Fault::Damaged("cipher or checksum")),
    };
    Sealed { start, mode, key_bytes, iv, checksum, data }
        .into_hash(Pbkdf2::new(Function::Sha1, rounds, key_bytes).into(), salt)
}

/// An attribute of `entry` or of an `element` within it, in whichever namespace.
fn attribute<'a>(entry: Node<'a, '_>, element: &str, name: &str) -> Option<&'a str> {
    let element = entry.descendants().find(|node| node.tag_name().name() == element)?;
    element
        .attributes()
        .find(|attribute| attribute.name() == name)
        .map(|attribute| attribute.value().trim())
}

fn hash(entry: Node<'_, '_>, data: Data) -> Result<Hash, Fault> {
    let text = |element: &str, name: &str| attribute(entry, element, name).ok_or(DAMAGED);
    let number = |name: &str| text("key-derivation", name)?.parse::<u32>().map_err(|_| DAMAGED);
    let mode = match text("algorithm", "algorithm-name")? {
        name if name == "Blowfish CFB" || name.ends_with("#blowfish") => Mode::BlowfishCfb,
        name if name.contains("#aes") && name.ends_with("-cbc") => Mode::AesCbc,
        name if name.contains("#aes") && name.ends_with("-gcm") => Mode::AesGcm,
        name => return Err(Fault::lacking("the cipher", name)),
    };
    let key_bytes = number("key-size").unwrap_or(16).min(64) as u16;
    let kdf: Kdf = match text("key-derivation", "key-derivation-name")? {
        name if name.to_lowercase().ends_with("pbkdf2") => {
            Pbkdf2::new(Function::Sha1, number("iteration-count")?, key_bytes).into()
        }
        name if name.ends_with("argon2id") => {
            let (m, t, p) =
                (number("argon2-memory")?, number("argon2-iterations")?, number("argon2-lanes")?);
            Argon2 { kind: Kind::Hybrid, m, t, p, version: 19, digest_bytes: key_bytes.into() }
                .into()
        }
        "PGP" => return Err(Fault::Lacking("an OpenPGP key in place of a password".into())),
        name => return Err(Fault::lacking("the key derivation", name)),
    };
    let start = text("start-key-generation", "start-key-generation-name").unwrap_or("SHA1");
    let sealed = Sealed {
        start: start
            .rsplit('#')
            .next()
            .and_then(Function::named)
            .ok_or_else(|| Fault::lacking("the hash function", start))?,
        mode,
        key_bytes,
        iv: armor::decode(text("algorithm", "initialisation-vector")?)?,
        checksum: armor::decode(text("encryption-data", "checksum").unwrap_or_default())?,
        data,
    };
    sealed.into_hash(kdf, armor::decode(text("key-derivation", "salt")?)?)
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    let (mut parts, mut places) = (Parts::of(file), HashMap::<Vec<u8>, (Place, u16)>::default());
    let listed = parts.list(|record, place| {
        let place = place.ok().filter(|_| !record.flags().is_encrypted());
        places.extend(place.map(|place| {
            (record.file_path().as_bytes().into(), (place, record.compression_method().as_u16()))
        }));
    });
    listed.map_err(|fault| if let Fault::Other(_) = fault { Fault::CutShort } else { fault })?;
    let Some(&(place, method)) = places.get(&b"META-INF/manifest.xml"[..]) else {
        return (zip::READER.secrets)(file);
    };
    let (packed, mut manifest) = (parts.local(place)?.packed.reader(), String::new());
    let unpacked: Box<dyn Read> = if method == 0 {
        Box::new(packed)
    } else {
        Box::new(flate2::read::DeflateDecoder::new(packed))
    };
    unpacked.take(LARGEST_MANIFEST).read_to_string(&mut manifest).map_err(|_| DAMAGED)?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document =
        roxmltree::Document::parse_with_options(&manifest, options).map_err(|_| DAMAGED)?;
    let sealed = document
        .descendants()
        .filter(|node| node.tag_name().name() == "encryption-data")
        .filter_map(|node| node.parent());
    let place = |entry: Node<'_, '_>| {
        Some(places.get(attribute(entry, "file-entry", "full-path")?.as_bytes())?.0)
    };
    // The peers take only a file that fills its checksum.
    let Some(entry) = sealed.max_by_key(|&entry| place(entry).map(|place| place.packed_bytes))
    else {
        return Ok(Vec::new());
    };
    Ok(vec![hash(entry, Data::of(&parts.local(place(entry).ok_or(DAMAGED)?)?.packed)?).into()])
}
