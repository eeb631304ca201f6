//! WinZip's AES. PBKDF2 gives a key, a key for the HMAC of the encrypted file, and two bytes that
//! the archive stores. Those are the filter, and the HMAC is the exact test.

use crate::files::common::data::Data;
use crate::files::common::encodings::CODE_PAGES;
use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::{Output, Pbkdf2};
use crate::{
    Advice, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, Verifier, text,
};
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Those of AES-128, AES-192 and AES-256.
pub const STRENGTHS: RangeInclusive<u8> = 1..=3;
pub const CHECK_BYTES: usize = 2;
pub const MAC_BYTES: usize = 10;

pub static WINZIP_AES: Scheme = Scheme {
    name: "winzip-aes",
    summary: "ZIP archives with AES",
    prefixes: &["$zip2$"],
    kdf: kdf(salt_bytes(3)),
    read,
    write: super::write,
    advice: |_| {
        Some(Advice::Imposed(
            "its cost is fixed, and a GPU makes millions of guesses a second",
            "Use a long password, or pack the files again as 7z.",
        ))
    },
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$zip2$*0*1*0*0675369741458183*5dc5*0**36b85538918416712640*$/zip2$",
    },
    extras: Extras {
        aliases: &["13600", "zip"],
        encoder: &CODE_PAGES,
        lock: Some(lock),
        line_holds: crate::files::common::content::HOLDS_CONTENT,
        ..Extras::NONE
    },
};

pub const fn salt_bytes(strength: u8) -> usize {
    4 + 4 * strength as usize
}

/// Each of the two keys is twice as long as the salt.
const fn kdf(salt_bytes: usize) -> Kdf {
    let output = Output::Bytes { start: 4 * salt_bytes as u16, length: CHECK_BYTES as u16 };
    Kdf::Pbkdf2(Pbkdf2 { function: Function::Sha1, rounds: 1000, output })
}

/// An encrypted file, and its HMAC.
#[derive(Debug)]
pub struct Sealed {
    pub data: Data,
    pub mac: Vec<u8>,
}

impl Sealed {
    pub fn into_hash(self, salt: &[u8], check: &[u8]) -> Hash {
        let setting = Setting::new(kdf(salt.len()), salt);
        Hash { verifier: Some(Arc::new(self)), ..Hash::of(&WINZIP_AES, setting, check.into()) }
    }
}

fn hmac(password: &[u8], Setting { kdf, salt, .. }: &Setting) -> Hmac<Sha1> {
    let keys = Pbkdf2::of(*kdf).key(password, salt, 4 * salt.len());
    Hmac::new_from_slice(&keys[2 * salt.len()..]).expect("HMAC takes any key")
}

impl Verifier for Sealed {
    fn opens(&self, password: &[u8], setting: &Setting) -> io::Result<bool> {
        self.data.judge(|data: &mut dyn Read| {
            let (mut hmac, mut buffer) = (hmac(password, setting), [0; 1 << 14]);
            while let Ok(count @ 1..) = data.read(&mut buffer) {
                hmac.update(&buffer[..count]);
            }
            hmac.verify_truncated_left(&self.mac).is_ok()
        })
    }

    fn text(&self, Setting { salt, .. }: &Setting, digest: &[u8]) -> String {
        let (strength, length) = (salt.len() / 4 - 1, self.data.length());
        let [salt, check, data, mac] =
            [salt, digest, self.data.whole().unwrap_or_default(), &self.mac].map(hex::encode);
        format!("$zip2$*0*{strength}*0*{salt}*{check}*{length:x}*{data}*{mac}*$/zip2$")
    }
}

fn lock(password: &[u8], setting: &Setting) -> Arc<dyn Verifier> {
    let mac = hmac(password, setting).finalize().into_bytes()[..MAC_BYTES].into();
    Arc::new(Sealed { data: Vec::new().into(), mac })
}

/// The line of John the Ripper and hashcat.
fn read(scheme: &Scheme, line: &str) -> Result<Reading, Malformed> {
    let fields = Vec::from_iter(scheme.after_prefix(line)?.split('*'));
    let ["", _, strength, _, salt, check, length, ref data @ .., mac, "$/zip2$"] = fields[..]
    else {
        return Err(Malformed::Rule("it lacks some of its fields"));
    };
    let strength = strength.parse().ok().filter(|strength| STRENGTHS.contains(strength));
    let salt = text::exact_hex(
        "salt",
        salt,
        salt_bytes(
            strength.ok_or(Malformed::Spelling { field: "strength", expected: "1, 2 or 3" })?,
        ),
    )?;
    let length: usize = super::number("length", length)?;
    let data = match data {
        [data] if data.len() / 2 == length => text::decode_hex("data", data)?.into(),
        _ => return Err(super::no_whole_file()),
    };
    let verifier = Arc::new(Sealed { data, mac: text::exact_hex("HMAC", mac, MAC_BYTES)? });
    Ok(Reading {
        verifier: Some(verifier),
        ..Reading::new(kdf(salt.len()), salt, text::exact_hex("check value", check, CHECK_BYTES))
    })
}
