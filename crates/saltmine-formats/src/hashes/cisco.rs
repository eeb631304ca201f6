//! The MD5 of Cisco's firewalls. Its salt is a user's name, and `enable` has none.

use super::product::{EXTRAS, FAST, work};
use crate::kdf::digest::Function::Md5;
use crate::kdf::expression::Term::{self, Cisco, Pick};
use crate::{Advice, Extras, Hash, Kdf, Reading, Scheme, Setting, Vector, text};

/// Every fourth byte is dropped.
const KEPT: &[u8] = &[0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14];
const PIX: Kdf = work(&Pick(&Term::Hash(Md5, &[Cisco { is_asa: false }]), KEPT));

pub static ASA: Scheme = Scheme {
    name: "cisco-asa",
    summary: "Cisco ASA before 9.7, and PIX",
    prefixes: &["$dynamic_20$", "$dynamic_19$"],
    kdf: work(&Pick(&Term::Hash(Md5, &[Cisco { is_asa: true }]), KEPT)),
    read: |scheme, hash| {
        let (digest, name) = text::digest_and_salt(scheme.after_prefix(hash).unwrap_or(hash))?;
        // A short name is repeated.
        let salt = Vec::from_iter(name.unwrap_or_default().into_iter().cycle().take(4));
        Ok(Reading::new(
            scheme.kdf,
            salt,
            text::decode(&text::CRYPT64, "digest", digest, KEPT.len()),
        ))
    },
    write: |Hash { setting, digest, .. }| match &setting.salt[..] {
        [] => format!("$dynamic_19${}", text::CRYPT64.encode(digest)),
        name => format!("$dynamic_20${}${}", text::CRYPT64.encode(digest), text::john_salt(name)),
    },
    advice: |_| {
        Some(Advice::Imposed(FAST, "From ASA 9.7, set each password again, which stores PBKDF2."))
    },
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "$dynamic_20$8Jo/250lhl6l1M1h$ann",
    },
    extras: Extras {
        aliases: &["2410", "2400", "asa-md5", "pix-md5"],
        new: |scheme, _, random| Setting::new(scheme.kdf, text::random_digits(&random[..4])),
        // With a name, PIX differs for passwords of 13 to 16 characters.
        twin: |hash, _| {
            let salt = &hash.setting.salt;
            (!salt.is_empty()).then(|| hash.under(Setting::new(PIX, &salt[..])))
        },
        ..EXTRAS
    },
};
