//! The files in gpg-agent's `private-keys-v1.d` (`keyformat.txt`).

use super::OPENPGP;
use super::algorithms::{FUNCTIONS, S2k, Symmetric, Tagged};
use super::key::{HASHED, SUMMED, Sealed};
use super::sexp::{DAMAGED, Sexp};
use crate::Hash;
use crate::files::common::aead::{Aead, TAG_BYTES};
use crate::files::common::{Fault, File, Reader, Secret, content};
use crate::kdf::digest::Function;
use crate::sources::Field;
use crate::sources::source::Bid;
use saltmine_core::Lock;
use std::io;

const PROTECTED: &str = "protected";
/// GnuPG's names for ciphers, from 1 on.
const CIPHERS: &str =
    "IDEA 3DES CAST5 BLOWFISH - - AES AES192 AES256 TWOFISH CAMELLIA128 CAMELLIA192 CAMELLIA256";

pub static READER: Reader = Reader {
    bid: |input| {
        let (expression, kinds) = (
            expression(&input.head[..input.head.len().min(2048)]),
            ["protected-", "shadowed-", ""],
        );
        let name = expression
            .strip_prefix(b"(")
            .unwrap_or_default()
            .iter()
            .copied()
            .skip_while(|byte| matches!(byte, b'0'..=b':'));
        Bid::Container.given(kinds.iter().any(|kind| {
            name.clone().take(kind.len() + 11).eq(format!("{kind}private-key").bytes())
        }))
    },
    secrets,
};

/// A file is one, or has one under the name `Key`, in lines that go on after a space.
fn expression(file: &[u8]) -> Vec<u8> {
    if file.starts_with(b"(") {
        return file.into();
    }
    let mut lines =
        file.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let first =
        lines.find_map(|line| line.strip_prefix(b"Key:")).unwrap_or_default().trim_ascii_start();
    Vec::from_iter([first].into_iter().chain(lines.map_while(|line| line.strip_prefix(b" "))))
        .concat()
}

/// A key in CBC. Its plain text is a list of its secret numbers and their hash.
struct Chained {
    cipher: Symmetric,
    iv: Vec<u8>,
    data: Vec<u8>,
}

impl Lock for Chained {
    fn opens(&self, _: &[u8], keys: &[u8]) -> io::Result<bool> {
        let cipher = self.cipher.keyed(keys);
        let is_whole = || {
            Sexp::read(&cipher.cbc(&self.iv, &self.data))
                .is_ok_and(|plain| plain.named("hash").is_ok())
        };
        Ok(cipher.cbc(&self.iv, &self.data[..16]).starts_with(b"(((") && is_whole())
    }

    fn identity(&self) -> Vec<u8> {
        self.iv.clone()
    }
}

/// A key that was imported and has not been used since. It is still as its packet had it.
fn imported(key: &Sexp) -> Result<Option<Hash>, Fault> {
    let (protection, numbers) = (key.named("protection")?, key.named("skey")?);
    let usage = match protection.text(1)? {
        "sha1" => HASHED,
        "sum" => SUMMED,
        _ => return Ok(None),
    };
    let (name, function) = (protection.text(2)?, Function::named(protection.text(5)?));
    let cipher = (1..)
        .zip(CIPHERS.split(' '))
        .find(|(_, own)| own.eq_ignore_ascii_case(name))
        .ok_or_else(|| Fault::lacking("the cipher", name))?
        .0;
    let function = FUNCTIONS.iter().find(|(_, own)| Some(*own) == function).ok_or(DAMAGED)?.0;
    let (kind, count) = (protection.text(4)?, protection.text(7)?.parse().map_err(|_| DAMAGED)?);
    let salt = if kind == "0" { Vec::new() } else { protection.bytes(6)?.into() };
    let s2k =
        S2k::Hashed { function, salt, bytes: if kind == "3" { S2k::bytes(count) } else { 0 } };
    let algorithm = if key.named("algo")?.text(1)?.eq_ignore_ascii_case("rsa") { 1 } else { 17 };
    let (iv, data) =
        (protection.bytes(3)?.into(), numbers.bytes(numbers.items().len() - 1)?.into());
    Sealed { algorithm, bits: 0, usage, cipher: Symmetric::of(cipher)?, s2k, iv, data }
        .into_hash()
        .map(Some)
}

fn hash(key: &Sexp) -> Result<Option<Hash>, Fault> {
    let protected = key.named(PROTECTED)?;
    let (cipher, is_tagged) = match protected.text(1)? {
        "openpgp-native" => return imported(protected.at(2)?),
        "openpgp-s2k3-ocb-aes" => (Symmetric::of(7)?, true),
        "openpgp-s2k3-sha1-aes-cbc" => (Symmetric::of(7)?, false),
        "openpgp-s2k3-sha1-aes256-cbc" => (Symmetric::of(9)?, false),
        mode => return Err(Fault::lacking("the protection", mode)),
    };
    let (s2k, iv, data) = (
        protected.at(2)?.at(0)?,
        protected.at(2)?.bytes(1)?.to_vec(),
        protected.bytes(3)?.to_vec(),
    );
    let bytes = s2k.text(2)?.parse().map_err(|_| DAMAGED)?;
    let settings =
        S2k::Hashed { function: 2, salt: s2k.bytes(1)?.into(), bytes }.settings(cipher)?;
    match (is_tagged, iv.len()) {
        _ if data.len() < TAG_BYTES => Err(DAMAGED),
        (true, 12) => {
            let tagged = Tagged {
                aead: Aead::Ocb,
                key_bytes: cipher.key_bytes,
                nonce: iv,
                sealed: data,
                beside: key.canonical(PROTECTED),
                context: None,
            };
            content::keyed(&OPENPGP, settings, tagged).map(Some)
        }
        (false, 16) => content::keyed(&OPENPGP, settings, Chained { cipher, iv, data }).map(Some),
        _ => Err(DAMAGED),
    }
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    let bytes = file.whole()?;
    let whole =
        Sexp::read(&expression(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)))?;
    Ok(match whole.text(0)? {
        "private-key" => Vec::new(),
        "shadowed-private-key" => vec![Field::HasNone("its secret is on a card").into()],
        _ => Vec::from_iter(hash(whole.at(1)?)?.map(|hash| Secret::of(vec![hash]))),
    })
}
