//! The vaults of KeePass 2 and KeePassXC. Version 3 begins its content with known bytes, and version 4
//! has an HMAC of its header.

use super::{COSTS, DAMAGED, Key, Vault, read_key, rounds, write_key};
use crate::files::common::{Fault, Fields, Line, Medium, content};
use crate::kdf::aes_kdf::AesKdf;
use crate::kdf::argon2::{Argon2, Kind};
use crate::kdf::digest::Function::{Sha256, Sha512};
use crate::{Extras, Hash, Kdf, Scheme, Setting, Vector};
use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use foldhash::HashMap;
use saltmine_core::cipher::Cipher;
use saltmine_core::{Lock, key_of};
use std::borrow::Cow;
use std::io;

const LARGEST_HEADER: u64 = 1 << 20;
// The header's fields.
const CIPHER: u8 = 2;
const SEED: u8 = 4;
const SALT: u8 = 5;
const ROUNDS: u8 = 6;
const IV: u8 = 7;
const START: u8 = 9;
const KDF: u8 = 11;
/// How the UUIDs of AES, Twofish and ChaCha20 begin. A line has their places.
const CIPHERS: [(&str, Option<Cipher>); 3] =
    [("31c1f2e6", Some(Cipher::Aes)), ("ad68f29f", Some(Cipher::Twofish)), ("d6038a2b", None)];

pub static KDBX: Scheme = Scheme {
    name: "kdbx",
    summary: "vaults of KeePass 2 and KeePassXC",
    prefixes: &["$keepass$*2*", "$keepass$*4*"],
    kdf: Kdf::AesKdf(AesKdf { rounds: COSTS.usual }),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: include_str!("../vectors/kdbx.txt"),
    },
    extras: Extras {
        aliases: &["13400", "34300", "keepass"],
        costs: Some(COSTS),
        line_holds: "its line holds the vault's header, and the key of any key file",
        ..content::EXTRAS
    },
};

#[derive(Clone)]
enum Check {
    /// A place among the [`CIPHERS`], the IV, and the first bytes plain and sealed.
    Start(usize, [Vec<u8>; 3]),
    /// The header and its HMAC.
    Hmac([Vec<u8>; 2]),
}

#[derive(Clone)]
pub struct Header {
    setting: Setting,
    seed: Vec<u8>,
    check: Check,
}

fn uuid_start(uuid: &[u8]) -> String {
    hex::encode(&uuid[..uuid.len().min(4)])
}

/// The setting that version 4 describes by named values.
fn setting(dictionary: &[u8]) -> Result<Setting, Fault> {
    let (mut fields, mut values) =
        (Fields::of("header", dictionary.get(2..).ok_or(DAMAGED)?), HashMap::default());
    while fields.byte()? != 0 {
        let mut sized = || fields.little(4).and_then(|length| fields.bytes(length));
        values.insert(sized()?, sized()?);
    }
    let bytes = |name: &str| values.get(name.as_bytes()).copied().ok_or(DAMAGED);
    let number =
        |name: &str, unit: u64| u32::try_from(key_of(bytes(name)?) / unit).map_err(|_| DAMAGED);
    let kind = match &*uuid_start(bytes("$UUID")?) {
        "c9d9f39a" | "7c02bb82" => {
            return Ok(Setting::new(AesKdf { rounds: rounds(key_of(bytes("R")?))? }, bytes("S")?));
        }
        _ if ["K", "A"].iter().any(|name| bytes(name).is_ok_and(|value| !value.is_empty())) => {
            return Err(Fault::Lacking("Argon2 with a secret or with associated data".into()));
        }
        "ef636ddf" => Kind::Dependent,
        "9e298b19" => Kind::Hybrid,
        other => return Err(Fault::lacking("the key derivation", other)),
    };
    let (m, t, p, version) =
        (number("M", 1024)?, number("I", 1)?, number("P", 1)?, number("V", 1)?);
    Ok(Setting::new(Argon2 { kind, m, t, p, version, digest_bytes: 32 }, bytes("S")?))
}

impl Header {
    pub fn of(medium: &Medium) -> Result<Self, Fault> {
        let bytes = medium.up_to(0, LARGEST_HEADER)?;
        let (mut fields, mut values) = (Fields::to_end(&bytes), HashMap::default());
        let version = fields.bytes(10).and_then(|_| fields.little(2))?;
        if version > 4 {
            return Err(Fault::lacking("the format of version", version));
        }
        while !values.contains_key(&0) {
            values.insert(
                fields.byte()?,
                fields
                    .little(if version < 4 { 2 } else { 4 })
                    .and_then(|length| fields.bytes(length))?,
            );
        }
        let (value, header) = (
            |id: u8| values.get(&id).copied().ok_or(DAMAGED),
            &bytes[..bytes.len() - fields.rest.len()],
        );
        let (seed, next) = (value(SEED)?.into(), fields.bytes(32)?);
        if version == 4 {
            let check = Check::Hmac([header, fields.bytes(32)?].map(Vec::from));
            return if Sha256.digest(header) == next {
                Ok(Self { setting: setting(value(KDF)?)?, seed, check })
            } else {
                Err(DAMAGED)
            };
        }
        let uuid = uuid_start(value(CIPHER)?);
        let cipher = CIPHERS
            .iter()
            .position(|(own, _)| *own == uuid)
            .ok_or_else(|| Fault::lacking("the cipher", &uuid))?;
        let setting =
            Setting::new(AesKdf { rounds: rounds(key_of(value(ROUNDS)?))? }, value(SALT)?);
        Ok(Self {
            setting,
            seed,
            check: Check::Start(cipher, [value(IV)?, value(START)?, next].map(Vec::from)),
        })
    }

    /// What the derivation takes for these joined `parts` of a key. AES-KDF hashes them itself.
    fn composite(&self, parts: Vec<u8>) -> Vec<u8> {
        if let Kdf::AesKdf(_) = self.setting.kdf { parts } else { Sha256.digest(&parts) }
    }

    fn opens(&self, derived: &[u8]) -> bool {
        match &self.check {
            Check::Start(cipher, [iv, start, sealed]) => {
                let key = Sha256.digest(&[&self.seed, derived].concat());
                let Some(cipher) = CIPHERS[*cipher].1 else {
                    let mut plain = sealed.clone();
                    return ChaCha20::new_from_slices(&key, &iv[..12])
                        .map(|mut stream| stream.apply_keystream(&mut plain))
                        .is_ok()
                        && plain == *start;
                };
                cipher.keyed(&key).cbc(iv, sealed) == *start
            }
            Check::Hmac([header, mac]) => {
                let base = Sha512.digest(&[&self.seed, derived, &[1]].concat());
                Sha256.hmac(&Sha512.digest(&[&[0xff; 8], &base[..]].concat()), header) == *mac
            }
        }
    }
}

impl Vault for Header {
    fn hash(&self, key: Option<Key>) -> Result<Hash, Fault> {
        if let Check::Start(cipher, [iv, start, sealed]) = &self.check
            && (iv.len() < CIPHERS[*cipher].1.map_or(12, Cipher::block_bytes)
                || start.len() != 32
                || sealed.len() != 32)
        {
            return Err(DAMAGED);
        }
        content::keyed(&KDBX, vec![self.setting.clone()], Sealed(self.clone(), key))
    }

    fn opens_by(&self, key: Key) -> bool {
        self.opens(&self.setting.derive(&self.composite(key.into())))
    }
}

struct Sealed(Header, Option<Key>);

impl Lock for Sealed {
    fn input<'a>(&self, password: &'a [u8], _: &'a [u8]) -> Cow<'a, [u8]> {
        self.0
            .composite(
                Sha256.digest(password).into_iter().chain(self.1.into_iter().flatten()).collect(),
            )
            .into()
    }

    fn opens(&self, _: &[u8], derived: &[u8]) -> io::Result<bool> {
        Ok(self.0.opens(derived))
    }

    fn identity(&self) -> Vec<u8> {
        self.0.seed.iter().chain(self.1.iter().flatten()).copied().collect()
    }

    fn line(&self, Setting { kdf, salt, .. }: &Setting) -> Option<String> {
        let (costs, values) = match (&self.0.check, kdf) {
            (Check::Start(cipher, values), _) => {
                (format!("2*{}*{cipher}", AesKdf::of(*kdf).rounds), &values[..])
            }
            (Check::Hmac(values), Kdf::Argon2(Argon2 { kind, m, t, p, version, .. })) => {
                let uuid = if *kind == Kind::Hybrid { "9e298b19" } else { "ef636ddf" };
                (format!("4*{t}*{uuid}*{}*{version}*{p}", u64::from(*m) << 10), &values[..])
            }
            (Check::Hmac(values), _) => {
                (format!("4*{}*c9d9f39a*0*0*0", AesKdf::of(*kdf).rounds), &values[..])
            }
        };
        let values =
            Vec::from_iter([&self.0.seed, salt].into_iter().chain(values).map(hex::encode));
        Some(format!("$keepass$*{costs}*{}{}", values.join("*"), write_key(self.1)))
    }
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '*');
    let header = if line.text()? == "4" {
        // All but the HMAC is in the header again.
        (0..7).try_for_each(|_| line.text().map(drop))?;
        let (header, mac) = (line.hex()?, line.hex()?);
        Header::of(&[&header[..], &Sha256.digest(&header), &mac].concat().into())?
    } else {
        // Older lines have an offset in place of the cipher, which is then AES.
        let (rounds, cipher): (_, usize) = (line.number()?, line.number()?);
        let (seed, setting) = (line.hex()?, Setting::new(AesKdf { rounds }, line.hex()?));
        let check = Check::Start(
            if cipher < CIPHERS.len() { cipher } else { 0 },
            [line.hex()?, line.hex()?, line.hex()?],
        );
        Header { setting, seed, check }
    };
    header.hash(read_key(line)?)
}
