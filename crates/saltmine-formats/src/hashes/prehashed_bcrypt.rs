//! bcrypt of a digest in base 64, as WordPress and passlib make it.

use super::bcrypt::{self, BCRYPT64, USUAL};
use crate::kdf::bcrypt::Bcrypt;
use crate::kdf::digest::Function::{Sha256, Sha384};
use crate::kdf::prehashed::Prehashed;
use crate::{Encoder, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text};
use data_encoding::BASE64;

const EXTRAS: Extras = Extras { is_one_products: true, ..bcrypt::EXTRAS };

pub static WORDPRESS: Scheme = Scheme {
    name: "wordpress",
    summary: "WordPress from 6.8",
    prefixes: &["$wp$"],
    kdf: Kdf::Bcrypt(USUAL),
    read: |scheme, hash| bcrypt::read(&format!("${}", scheme.after_prefix(hash)?)),
    write: |hash| format!("$wp{}", bcrypt::write(hash)),
    advice: bcrypt::advice,
    vector: Vector {
        source: "Python's hmac, and libxcrypt",
        password: "qwerty",
        hash: "$wp$2y$06$6ZRfMEvreHH95bPuDTNs8.5h4DI75Ut1GUPd/kU70pX.QWwzc4xtq",
    },
    extras: Extras {
        encoder: &Encoder {
            name: "WordPress's HMAC",
            change: Some(|password| {
                BASE64.encode(&Sha384.hmac(b"wp-sha384", password)).into_bytes().into()
            }),
            ..Encoder::AS_TYPED
        },
        ..EXTRAS
    },
};

pub static PASSLIB_FIRST: Scheme = Scheme {
    name: "passlib-bcrypt-v1",
    summary: "passlib's bcrypt-sha256 before 1.7.3",
    prefixes: &["$bcrypt-sha256$2"],
    kdf: Kdf::Bcrypt(USUAL),
    read: |scheme, hash| {
        let [variant, rest] = text::fields(scheme.after_prefix(hash)?, ',');
        read_fields(&format!("2{variant}"), rest)
    },
    write: |hash| {
        let [_, variant, cost, rest] = text::fields(&bcrypt::write(hash), '$').map(String::from);
        format!(
            "$bcrypt-sha256${variant},{}${}${}",
            cost.trim_start_matches('0'),
            &rest[..22],
            &rest[22..]
        )
    },
    advice: bcrypt::advice,
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "$bcrypt-sha256$2b,4$fr1bJuWlJN2/qezgq3.Cyu$FrBrXbnO3kv5l3apM7p0vETLE5wntcy",
    },
    extras: Extras {
        encoder: &Encoder {
            name: "SHA-256 in base 64",
            change: Some(|password| BASE64.encode(&Sha256.digest(password)).into_bytes().into()),
            ..Encoder::AS_TYPED
        },
        ..EXTRAS
    },
};

pub static PASSLIB: Scheme = Scheme {
    name: "passlib-bcrypt",
    summary: "passlib's bcrypt-sha256",
    prefixes: &["$bcrypt-sha256$v=2,t=2b,r="],
    kdf: Kdf::Prehashed(Prehashed::Passlib(USUAL.cost)),
    read: |scheme, hash| {
        let slow = read_fields("2b", scheme.after_prefix(hash)?)?;
        Ok(Reading {
            setting: setting(Bcrypt::of(slow.setting.kdf).cost, &slow.setting.salt),
            ..slow
        })
    },
    write: |Hash { scheme, setting, digest, .. }| {
        let Setting { kdf, salt, .. } = Prehashed::of(setting.kdf).slow_setting(&setting.salt);
        format!(
            "{}{}${}${}",
            scheme.prefixes[0],
            Bcrypt::of(kdf).cost,
            BCRYPT64.encode(&salt),
            BCRYPT64.encode(digest)
        )
    },
    advice: |kdf| bcrypt::advice(Prehashed::of(kdf).slow()),
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "$bcrypt-sha256$v=2,t=2b,r=4$PVKN2vtFV.WXQv44JuOI8e$lY0wVKT.jE5y06oDRJsym66EYmfYsQm",
    },
    extras: Extras { new: |_, cost, random| setting(cost, &random), ..EXTRAS },
};

/// `rest` is the cost, the salt and the digest.
fn read_fields(variant: &str, rest: &str) -> Result<Reading, Malformed> {
    let [cost, salt, digest] = text::fields(rest, '$');
    bcrypt::read(&format!("${variant}${cost}${salt}{digest}"))
}

fn setting(cost: u32, salt: &[u8]) -> Setting {
    Setting::new(Prehashed::Passlib(cost), [salt, BCRYPT64.encode(salt).as_bytes()].concat())
}
