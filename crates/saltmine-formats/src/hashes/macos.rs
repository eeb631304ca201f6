//! The salted SHA of macOS up to 10.7. Later versions have PBKDF2-SHA-512.

use super::any_function::salt_first;
use super::product::{EXTRAS, IN_HEX, after_any_tag, work};
use crate::kdf::digest::Function::{Sha1, Sha512};
use crate::{Extras, Malformed, Reading, Scheme, Setting, Vector, text};

const SALT_BYTES: usize = 4;

pub static SALTED: Scheme = Scheme {
    name: "macos-salted",
    summary: "macOS 10.4 to 10.7",
    prefixes: &["$LION$"],
    kdf: work(salt_first(Sha512)),
    read: |scheme, hash| {
        let both = text::decode_hex("hash", after_any_tag(scheme, hash))?;
        let function =
            [Sha1, Sha512].into_iter().find(|function| SALT_BYTES + function.bytes() == both.len());
        let function = function.ok_or(Malformed::Rule("it has neither 48 nor 136 hex digits"))?;
        Ok(Reading::new(
            work(salt_first(function)),
            &both[..SALT_BYTES],
            Ok(both[SALT_BYTES..].into()),
        ))
    },
    write: |hash| format!("$LION${}{}", hex::encode(&hash.setting.salt), hex::encode(&hash.digest)),
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$LION$07543781b07e905f6f947db8ae305c248b9e12f509b41097e852e2f450e824790e677ea7397b8a9a552b1c19ecf6a6e1dd3844fa5ee5db23976962859676f7d2fb85ca94",
    },
    extras: Extras {
        aliases: &["1722", "122", "xsha512", "xsha"],
        new: |scheme, _, random| Setting::new(scheme.kdf, &random[..SALT_BYTES]),
        ..EXTRAS
    },
    ..IN_HEX
};
