//! The three verifiers of Oracle's database.

use super::digests::CAPITALS;
use super::product::{EXTRAS, FAST, FIXED_AND_LOW};
use crate::kdf::digest::{Digest, Form, Function};
use crate::kdf::oracle10::{Oracle10, spelled};
use crate::kdf::pbkdf2::{ORACLE_SALT, Output, Pbkdf2};
use crate::sources::System;
use crate::{Advice, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text};

const MEND: &str = "Set `SQLNET.ALLOWED_LOGON_VERSION_SERVER = 12a`, and each password again.";
const LABEL: &[u8] = b"AUTH_PBKDF2_SPEEDY_KEY";

pub static ORACLE10: Scheme = Scheme {
    name: "oracle10",
    summary: "Oracle up to 10g, and later beside the others",
    prefixes: &["O$"],
    kdf: Kdf::Oracle10(Oracle10),
    read: |_, hash| {
        // John's spelling, or hashcat's.
        let johns = || hash.strip_prefix("O$")?.rsplit_once('#');
        let parts = johns().or_else(|| hash.split_once(':').map(|(digest, name)| (name, digest)));
        let (name, digest) =
            parts.ok_or(Malformed::Lacks("name of its user, which is its salt"))?;
        Ok(Reading::new(Oracle10, spelled(name.as_bytes()), text::exact_hex("digest", digest, 8)))
    },
    write: |Hash { setting, digest, .. }| {
        let units =
            Vec::from_iter(setting.salt.as_chunks().0.iter().copied().map(u16::from_be_bytes));
        format!("O${}#{}", String::from_utf16_lossy(&units), hex::encode_upper(digest))
    },
    advice: |_| {
        Some(Advice::Imposed(
            "case does not count, and a GPU makes billions of guesses a second",
            MEND,
        ))
    },
    vector: Vector { source: "passlib 1.7.4", password: "letmein", hash: "O$ann#14742C6C9E7546EC" },
    extras: Extras {
        implies: Some(System::Oracle),
        aliases: &["3100", "oracle"],
        new: |_, _, random| Setting::new(Oracle10, spelled(&text::random_digits(&random[..6]))),
        claims: |_, hash| {
            hash.starts_with("O$")
                && hash
                    .rsplit_once('#')
                    .is_some_and(|(_, digest)| text::is_hex_after(digest, "", 16))
        },
        encoder: &CAPITALS,
        ..EXTRAS
    },
};

pub static ORACLE11: Scheme = Scheme {
    name: "oracle11",
    summary: "Oracle 11g, and later beside the next",
    prefixes: &["S:"],
    kdf: Kdf::Digest(Digest { function: Function::Sha1, form: Form::Salted }),
    read: |scheme, hash| {
        let all = text::exact_hex("hash", &hash.trim_start_matches("S:").replace(':', ""), 30)?;
        Ok(Reading::new(scheme.kdf, &all[20..], Ok(all[..20].into())))
    },
    write: |hash| {
        format!("S:{}", hex::encode_upper([&hash.digest[..], &hash.setting.salt].concat()))
    },
    advice: |_| Some(Advice::Imposed(FAST, MEND)),
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "S:09F5C33DC15C6694D476A463400113E38D548B6AC970B76F478D4F664A11",
    },
    extras: Extras {
        implies: Some(System::Oracle),
        aliases: &["112"],
        new: |scheme, _, random| Setting::new(scheme.kdf, &random[..10]),
        claims: |_, hash| text::is_hex_after(hash, "S:", 60),
        ..EXTRAS
    },
};

pub static ORACLE12: Scheme = Scheme {
    name: "oracle12",
    summary: "Oracle from 12c",
    prefixes: &["T:"],
    kdf: Kdf::Pbkdf2(Pbkdf2 { function: Function::Sha512, rounds: 4096, output: Output::Oracle }),
    read: |scheme, hash| {
        let all = text::exact_hex("hash", hash.trim_start_matches("T:"), 64 + ORACLE_SALT)?;
        Ok(Reading::new(scheme.kdf, [&all[64..], LABEL].concat(), Ok(all[..64].into())))
    },
    write: |hash| {
        format!(
            "T:{}",
            hex::encode_upper([&hash.digest, &hash.setting.salt[..ORACLE_SALT]].concat())
        )
    },
    advice: |_| {
        Some(Advice::Imposed(FIXED_AND_LOW, "Oracle has no stronger hash. Require long passwords."))
    },
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "T:8F75FBD166AFDB6D7587DAB89C2F15672AAC031C5B0B5E65C0835FB130555F6FF4E0E5764976755558112246FFF306450C22F6B7746B9E9831ED97B373992F9157436180438417080374881414745255",
    },
    extras: Extras {
        implies: Some(System::Oracle),
        aliases: &["12300", "oracle12c"],
        new: |scheme, _, random| Setting::new(scheme.kdf, [&random, LABEL].concat()),
        claims: |_, hash| text::is_hex_after(hash, "T:", 160),
        ..EXTRAS
    },
};
