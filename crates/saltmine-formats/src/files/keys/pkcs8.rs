//! PKCS#8, in which OpenSSL writes a key unless told otherwise.

use super::pbe::{Derivation, ENCODER, Mode, NUMBERED, Sealed};
use crate::files::common::der::Element;
use crate::files::common::{Fault, Line, Secret, content};
use crate::kdf::digest::Function::{Sha1, Sha256};
use crate::kdf::pbkdf2::Pbkdf2;
use crate::{CostScale, Extras, Hash, Kdf, Scheme, Setting, Vector};

pub static PKCS8: Scheme = Scheme {
    name: "pkcs8",
    summary: "private keys in PKCS#8",
    prefixes: &["$PEM$"],
    kdf: Kdf::Pbkdf2(Pbkdf2::new(Sha256, 2048, 32)),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: include_str!("../vectors/pkcs8.txt"),
    },
    extras: Extras {
        aliases: &["24410", "24420"],
        costs: Some(CostScale { range: 1..=u32::MAX, usual: 2048 }),
        encoder: &ENCODER,
        line_holds: content::HOLDS_KEY,
        ..content::EXTRAS
    },
};

/// The lock of an `EncryptedPrivateKeyInfo`.
pub(super) fn sealed(key: Element<'_>) -> Result<Sealed, Fault> {
    key.split().and_then(|([algorithm, data], _)| Sealed::of(algorithm, data))
}

pub(super) fn secret(bytes: &[u8]) -> Secret {
    let hash = Element::first(bytes).and_then(sealed).and_then(|sealed| sealed.into_hash(&PKCS8));
    hash.map_or_else(Secret::from, super::unless_empty)
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '$');
    let (prf, cipher): (usize, usize) = (line.number()?, line.number()?);
    let (Some(&prf), Some(&(cipher, key_bytes))) =
        ([Sha1, Sha256].get(prf.wrapping_sub(1)), NUMBERED.get(cipher.wrapping_sub(1)))
    else {
        return Err(Fault::Damaged("hash function or cipher"));
    };
    let (salt, rounds) = (line.hex()?, line.number()?);
    let derivation = Derivation::Second(
        Setting::new(Pbkdf2::new(prf, rounds, key_bytes as u16), salt),
        line.hex()?,
    );
    Sealed { derivation, mode: Mode::Cbc(cipher), key_bytes, data: line.sized()? }.into_hash(&PKCS8)
}
