//! PostgreSQL's MD5 of password and name. Its SCRAM has a module of its own.

use super::product::{EXTRAS, FAST};
use crate::kdf::digest::{Digest, Form, Function};
use crate::sources::System;
use crate::{Advice, Extras, Kdf, Malformed, Reading, Scheme, Vector, text};

pub static MD5: Scheme = Scheme {
    name: "postgres-md5",
    summary: "PostgreSQL before 14, PgBouncer",
    prefixes: &["$dynamic_1034$", "md5"],
    kdf: Kdf::Digest(Digest { function: Function::Md5, form: Form::Salted }),
    read: |scheme, hash| {
        let (digest, name) = text::digest_and_salt(scheme.after_prefix(hash).unwrap_or(hash))?;
        let name = name.ok_or(Malformed::Lacks("name of its role, which is its salt"))?;
        Ok(Reading::new(scheme.kdf, name, text::exact_hex("digest", digest, 16)))
    },
    write: |hash| {
        format!(
            "$dynamic_1034${}${}",
            hex::encode(&hash.digest),
            text::john_salt(&hash.setting.salt)
        )
    },
    advice: |_| {
        Some(Advice::Imposed(
            FAST,
            "Set `password_encryption = 'scram-sha-256'`, and each password again.",
        ))
    },
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "md56bac8529756bb24c995c2ba0b198971f$ann",
    },
    extras: Extras {
        implies: Some(System::PostgreSql),
        aliases: &["12"],
        claims: |scheme, hash| {
            hash.starts_with(scheme.prefixes[0]) || is_stored(text::field(hash).0)
        },
        ..EXTRAS
    },
};

/// Whether `text` is as the server stores it, without the name.
pub fn is_stored(text: &str) -> bool {
    text::is_hex_after(text, "md5", 32) && text.starts_with('m')
}
