//! Mosquitto's two hashes, whose prefixes are those of others in `crypt`.

use super::product::EXTRAS;
use crate::kdf::digest::{Digest, Form, Function};
use crate::kdf::pbkdf2::Pbkdf2;
use crate::{Advice, CostScale, Extras, Hash, Kdf, Reading, Scheme, Setting, Vector, text};
use data_encoding::BASE64;

const SALTED: Digest = Digest { function: Function::Sha512, form: Form::Salted };

pub static MOSQUITTO: Scheme = Scheme {
    name: "mosquitto",
    summary: "Mosquitto",
    prefixes: &["$7$", "$6$"],
    kdf: Kdf::Pbkdf2(Pbkdf2::new(Function::Sha512, 101, 64)),
    read: |scheme, hash| {
        let (kdf, rest): (Kdf, _) = match (scheme.after_prefix(hash)?, hash.starts_with("$6$")) {
            (rest, true) => (SALTED.into(), rest),
            (rest, false) => {
                let (rounds, rest) = text::field(rest);
                (Pbkdf2::new(Function::Sha512, text::iterations(rounds)?, 64).into(), rest)
            }
        };
        let (salt, digest) = text::field(rest);
        Ok(Reading::new(
            kdf,
            text::decode_base64("salt", salt)?,
            text::decode(&BASE64, "digest", digest, 64),
        ))
    },
    write: |Hash { setting, digest, .. }| {
        let start = if let Kdf::Pbkdf2(pbkdf2) = setting.kdf {
            format!("$7${}", pbkdf2.rounds)
        } else {
            "$6".into()
        };
        format!("{start}${}${}", BASE64.encode(&setting.salt), BASE64.encode(digest))
    },
    advice: |kdf| {
        let is_costly = matches!(kdf, Kdf::Pbkdf2(Pbkdf2 { rounds: 105_000.., .. }));
        (!is_costly).then_some(Advice::Imposed(
            "its cost is low",
            "Set each password again with `mosquitto_passwd -I 210000`.",
        ))
    },
    vector: Vector {
        source: "mosquitto_passwd 2.0.11",
        password: "dragon",
        hash: "$7$101$liwKQOKaz272NNDK$jofYKPVVruHJmTZ8bGkPa0b8DE+E/OhW1pqFphUum2gYIhLmHRGI8KAoi89IBTiLEJmbYQHaUQrc0T3kIx5EjQ==",
    },
    extras: Extras {
        costs: Some(CostScale { range: 10..=u32::MAX, usual: 101 }),
        new: |_, rounds, random| {
            Setting::new(Pbkdf2::new(Function::Sha512, rounds, 64), &random[..12])
        },
        claims: |scheme, hash| scheme.after_prefix(hash).is_ok() && is_padded(hash),
        ..EXTRAS
    },
};

/// `crypt` never pads its base 64.
pub fn is_padded(hash: &str) -> bool {
    hash.ends_with("==")
}
