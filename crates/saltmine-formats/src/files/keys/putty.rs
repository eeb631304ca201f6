//! PuTTY's keys, of versions 2 and 3. An HMAC covers the decrypted key and all that describes it.

use crate::files::common::encodings::CODE_PAGES;
use crate::files::common::{Fault, File, Line, Reader, Secret, armor, content};
use crate::kdf::argon2::{Argon2, Kind};
use crate::kdf::digest::Function::{Sha1, Sha256};
use crate::kdf::first_block::{FirstBlock, Start, Writer};
use crate::sources::source::Bid;
use crate::{Extras, Hash, Kdf, Scheme, Setting, Vector};
use foldhash::HashMap;
use saltmine_core::Lock;
use saltmine_core::cipher::Cipher;
use std::io;

const SIGNATURE: &str = "PuTTY-User-Key-File-";
const CIPHER: &str = "aes256-cbc";
const MAC_KEY_START: &[u8] = b"putty-private-key-file-mac-key";
const KINDS: [(&str, Kind); 3] =
    [("Argon2d", Kind::Dependent), ("Argon2i", Kind::Independent), ("Argon2id", Kind::Hybrid)];
const SECOND_VERSION: FirstBlock =
    FirstBlock { writer: Writer::Putty, cipher: Cipher::Aes, key_bytes: 32 };

pub static PUTTY: Scheme = Scheme {
    name: "putty",
    summary: "private keys of PuTTY (.ppk)",
    prefixes: &["$putty$"],
    kdf: Kdf::FirstBlock(SECOND_VERSION),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "John the Ripper's test suite",
        password: "openwall",
        hash: include_str!("../vectors/putty.txt"),
    },
    extras: Extras {
        aliases: &["ppk"],
        encoder: &CODE_PAGES,
        line_holds: content::HOLDS_KEY,
        ..content::EXTRAS
    },
};

pub static READER: Reader = Reader {
    bid: |input| {
        Bid::Container.given(input.head.trim_ascii_start().starts_with(SIGNATURE.as_bytes()))
    },
    secrets,
};

struct Sealed {
    algorithm: String,
    comment: Vec<u8>,
    public: Vec<u8>,
    private: Vec<u8>,
    mac: Vec<u8>,
}

/// Version 3's derivation, from its name and its memory, passes and lanes.
fn argon2(name: &str, [m, t, p]: [u32; 3], salt: Vec<u8>) -> Result<Setting, Fault> {
    let (_, kind) = KINDS
        .iter()
        .find(|(own, _)| own.eq_ignore_ascii_case(name))
        .ok_or_else(|| Fault::lacking("the key derivation", name))?;
    Ok(Setting::new(Argon2 { kind: *kind, m, t, p, version: 19, digest_bytes: 80 }, salt))
}

impl Sealed {
    /// The key begins with the length of a number. That is all of it, or for RSA two fifths.
    fn starts(&self) -> [Start; 2] {
        let about = if self.algorithm.starts_with("ssh-rsa") {
            self.private.len() * 2 / 5
        } else {
            self.private.len()
        } as u64;
        let mask = 0xffff_ff80 << 32;
        [about.saturating_sub(80), about + 48]
            .map(|length| [mask, length << 32 & mask].map(u64::to_be_bytes))
    }

    fn into_hash(self, argon2: Option<Setting>) -> Result<Hash, Fault> {
        let mac_bytes = if argon2.is_some() { Sha256 } else { Sha1 }.bytes();
        if self.private.is_empty()
            || !self.private.len().is_multiple_of(16)
            || self.mac.len() != mac_bytes
        {
            return Err(Fault::Damaged("key"));
        }
        match argon2 {
            Some(setting) => content::keyed(&PUTTY, vec![setting], self),
            None => content::filtered(
                &PUTTY,
                Setting::new(SECOND_VERSION, FirstBlock::salt(&[], &self.private, self.starts())),
                &[0; 8],
                self,
            ),
        }
    }
}

impl Lock for Sealed {
    fn opens(&self, password: &[u8], keys: &[u8]) -> io::Result<bool> {
        let (function, iv, mac_key) = match keys[32..].split_at_checked(16) {
            Some((iv, mac_key)) => (Sha256, iv, mac_key.into()),
            None => (Sha1, &[0; 16][..], Sha1.digest(&[MAC_KEY_START, password].concat())),
        };
        let plain = Cipher::Aes.keyed(&keys[..32]).cbc(iv, &self.private);
        let parts =
            [self.algorithm.as_bytes(), CIPHER.as_bytes(), &self.comment, &self.public, &plain];
        let message =
            parts.map(|part| [&(part.len() as u32).to_be_bytes(), part].concat()).concat();
        Ok(function.hmac(&mac_key, &message) == self.mac)
    }

    fn identity(&self) -> Vec<u8> {
        self.mac.clone()
    }

    fn line(&self, Setting { kdf, salt, .. }: &Setting) -> Option<String> {
        let start = match kdf {
            Kdf::Argon2(Argon2 { kind, m, t, p, .. }) => {
                format!(
                    "3*1*16*1*0*{}*{m}*{t}*{p}*{}",
                    KINDS.iter().find(|(_, own)| own == kind)?.0,
                    hex::encode(salt)
                )
            }
            _ => "1*16*1*0".into(),
        };
        let [public, private] = [&self.public, &self.private]
            .map(|blob| format!("{}*{}", blob.len(), hex::encode(blob)));
        let comment = str::from_utf8(&self.comment)
            .ok()
            .filter(|text| !text.contains(char::is_control) && text.trim_end() == *text)?;
        Some(format!(
            "$putty${start}*{}*{public}*{private}*{}*{CIPHER}*{comment}",
            hex::encode(&self.mac),
            self.algorithm
        ))
    }
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '*');
    let is_third = line.text()? == "3";
    if is_third {
        line.text()?;
    }
    if [line.text()?, line.text()?, line.text()?] != ["16", "1", "0"] {
        return Err(Fault::Lacking("the format of version 1".into()));
    }
    let setting = is_third
        .then(|| {
            argon2(line.text()?, [line.number()?, line.number()?, line.number()?], line.hex()?)
        })
        .transpose()?;
    let (mac, public, private, algorithm, _) =
        (line.hex()?, line.sized()?, line.sized()?, line.text()?.into(), line.text()?);
    Sealed { algorithm, comment: line.rest().join("*").into(), public, private, mac }
        .into_hash(setting)
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    // The MAC covers the comment's bytes, which may be in any code page.
    let bytes = armor::bytes(file)?;
    let (mut lines, mut values) = (
        bytes.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty()),
        HashMap::default(),
    );
    while let Some(line) = lines.next() {
        let (name, value) = line.split_at(memchr::memchr(b':', line).unwrap_or(line.len()));
        let value = value.strip_prefix(b": ").unwrap_or_default();
        let count = String::from_utf8_lossy(value)
            .trim()
            .parse()
            .ok()
            .filter(|_| name.ends_with(b"-Lines"));
        let value = count.map_or(value.into(), |count| {
            Vec::from_iter(lines.by_ref().take(count).map(<[u8]>::trim_ascii)).concat()
        });
        values.insert(String::from_utf8_lossy(name.trim_ascii()), value);
    }
    let missing =
        if values.contains_key("Private-MAC") { Fault::Damaged("key") } else { Fault::CutShort };
    let text = |name: &str| {
        values
            .get(name)
            .map(|value| String::from_utf8_lossy(value.trim_ascii()).into_owned())
            .ok_or(missing.clone())
    };
    let number = |name: &str| {
        text(&format!("Argon2-{name}"))?.parse::<u32>().map_err(|_| Fault::Damaged("key"))
    };
    let version =
        values.keys().find_map(|name| name.strip_prefix(SIGNATURE)).ok_or(Fault::CutShort)?;
    let setting = match (text("Encryption")?.as_str(), version) {
        ("none", _) => return Ok(Vec::new()),
        (CIPHER, "2") => None,
        (CIPHER, "3") => {
            let costs = [number("Memory")?, number("Passes")?, number("Parallelism")?];
            Some(argon2(&text("Key-Derivation")?, costs, Line::bytes(&text("Argon2-Salt")?)?)?)
        }
        (CIPHER, _) => return Err(Fault::lacking("the format of version", version)),
        (cipher, _) => {
            return Err(text("Private-MAC")
                .map_or_else(|fault| fault, |_| Fault::lacking("the cipher", cipher)));
        }
    };
    // Spaces that end a comment count, unless they were added to other lines too.
    let (comment, is_padded) =
        (values.get("Comment").ok_or(missing.clone())?, values["Encryption"].ends_with(b" "));
    let sealed = Sealed {
        mac: Line::bytes(&text("Private-MAC")?).map_err(|_| Fault::Damaged("key"))?,
        algorithm: text(&format!("{SIGNATURE}{version}"))?,
        comment: if is_padded { comment.trim_ascii_end() } else { comment }.into(),
        public: armor::decode(&text("Public-Lines")?)?,
        private: armor::decode(&text("Private-Lines")?)?,
    };
    Ok(vec![sealed.into_hash(setting).into()])
}
