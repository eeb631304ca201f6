//! OpenSSH's own format of keys (`PROTOCOL.key`).

use crate::files::common::encodings::CODE_PAGES;
use crate::files::common::{Fault, Fields, Line, aead, content};
use crate::kdf::bcrypt_pbkdf::BcryptPbkdf;
use crate::{CostScale, Extras, Hash, Kdf, Scheme, Setting, Vector};
use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use saltmine_core::Lock;
use saltmine_core::cipher::Cipher;
use std::io;

const SIGNATURE: &[u8] = b"openssh-key-v1\0";
/// Two equal words, and the start of the key's type behind its length.
const CHECKED_BYTES: usize = 32;

pub static OPENSSH: Scheme = Scheme {
    name: "openssh",
    summary: "private keys of OpenSSH",
    prefixes: &["$sshng$2$", "$sshng$6$16$"],
    kdf: Kdf::BcryptPbkdf(BcryptPbkdf { rounds: 16, bytes: 48 }),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "John the Ripper's test suite",
        password: "test12345",
        hash: include_str!("../vectors/openssh.txt"),
    },
    extras: Extras {
        costs: Some(CostScale { range: 1..=u32::MAX, usual: 16 }),
        encoder: &CODE_PAGES,
        line_holds: content::HOLDS_KEY,
        ..content::EXTRAS
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Cbc(Cipher),
    Ctr,
    Gcm,
    ChaCha,
}

/// The mode of the cipher of this `name`, and the bytes of its key and its IV.
fn cipher(name: &str) -> Option<(Mode, usize, usize)> {
    let aes = || {
        let (bits, mode) = name.strip_prefix("aes")?.split_once('-')?;
        let key_bytes =
            [("128", 16), ("192", 24), ("256", 32)].iter().find(|(own, _)| *own == bits)?.1;
        match mode {
            "cbc" => Some((Mode::Cbc(Cipher::Aes), key_bytes, 16)),
            "ctr" => Some((Mode::Ctr, key_bytes, 16)),
            "gcm@openssh.com" => Some((Mode::Gcm, key_bytes, aead::GCM_NONCE_BYTES)),
            _ => None,
        }
    };
    match name {
        "3des-cbc" => Some((Mode::Cbc(Cipher::Des), 24, 8)),
        "blowfish-cbc" => Some((Mode::Cbc(Cipher::Blowfish), 16, 8)),
        "cast128-cbc" => Some((Mode::Cbc(Cipher::Cast5), 16, 8)),
        "chacha20-poly1305@openssh.com" => Some((Mode::ChaCha, 64, 0)),
        _ => aes(),
    }
}

struct Sealed {
    mode: Mode,
    key_bytes: usize,
    file: Vec<u8>,
    /// Where its encrypted part begins.
    offset: usize,
}

impl Lock for Sealed {
    fn opens(&self, _: &[u8], keys: &[u8]) -> io::Result<bool> {
        let ((key, iv), sealed) = (keys.split_at(self.key_bytes), self.identity());
        let plain = match self.mode {
            Mode::Cbc(cipher) => cipher.keyed(key).cbc(iv, &sealed),
            Mode::Ctr => Cipher::Aes
                .keyed(key)
                .ctr(u128::from_be_bytes(iv.try_into().expect("a whole block")), &sealed),
            Mode::Gcm => Cipher::Aes.keyed(key).ctr(aead::gcm_counter(iv, 2), &sealed),
            Mode::ChaCha => {
                let (mut stream, mut plain) =
                    (ChaCha20::new_from_slices(&key[..32], &[0; 12]).expect("a whole key"), sealed);
                // The first block is Poly1305's key.
                stream.seek(64u32);
                stream.apply_keystream(&mut plain);
                plain
            }
        };
        let is_type = matches!(plain[8..12], [0, 0, 0, 7..128])
            && plain[12..19].iter().all(u8::is_ascii_graphic);
        Ok(plain[..4] == plain[4..8] && is_type)
    }

    fn identity(&self) -> Vec<u8> {
        self.file[self.offset..][..CHECKED_BYTES].into()
    }

    fn line(&self, Setting { kdf, salt, .. }: &Setting) -> Option<String> {
        let kind = match (self.mode, self.key_bytes, salt.len()) {
            (Mode::Cbc(_), 32, 16) => 2,
            (Mode::Ctr, 32, 16) => 6,
            _ => return None,
        };
        let (rounds, [salt, file]) =
            (BcryptPbkdf::of(*kdf).rounds, [salt, &self.file].map(hex::encode));
        Some(format!("$sshng${kind}$16${salt}${}${file}${rounds}${}", self.file.len(), self.offset))
    }
}

/// There is none for a key that is not encrypted.
pub(super) fn hash(file: Vec<u8>) -> Result<Option<Hash>, Fault> {
    let mut fields = Fields::of("key", file.strip_prefix(SIGNATURE).ok_or(Fault::Damaged("key"))?);
    let [name, kdf] = [fields.sized(4)?, fields.sized(4)?].map(String::from_utf8_lossy);
    let mut options = Fields::of("key", fields.sized(4)?);
    (0..fields.big(4)?).try_for_each(|_| fields.sized(4).map(drop))?;
    let sealed = fields.sized(4)?;
    if name == "none" {
        return Ok(None);
    }
    let (mode, key_bytes, iv_bytes) =
        cipher(&name).ok_or_else(|| Fault::lacking("the cipher", &name))?;
    if kdf != "bcrypt" {
        return Err(Fault::lacking("the key derivation", kdf));
    }
    Fields::of("key", sealed).bytes(CHECKED_BYTES)?;
    let (salt, rounds) = (options.sized(4)?, options.big(4)? as u32);
    let setting = Setting::new(BcryptPbkdf { rounds, bytes: (key_bytes + iv_bytes) as u32 }, salt);
    let offset = file.len() - fields.rest.len() - sealed.len();
    content::keyed(&OPENSSH, vec![setting], Sealed { mode, key_bytes, file, offset }).map(Some)
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '$');
    let (_, _, file) = (line.text()?, line.sized()?, line.sized()?);
    hash(file)?.ok_or(Fault::Other("the key is not encrypted"))
}
