//! SQL Server's logins: a version, 4 bytes of salt, and a digest of UTF-16 and that salt.

use super::digests::{CAPITALS, CHARACTERS};
use super::product::{EXTRAS, FAST, work};
use crate::kdf::digest::Function::{Sha1, Sha512};
use crate::kdf::expression::Expression;
use crate::kdf::expression::Term::{self, Password, Salt, Upper, Utf16};
use crate::sources::System;
use crate::{Advice, Extras, Hash, Reading, Scheme, Setting, Vector, text};

const SALT_BYTES: usize = 4;

/// Logins ignored case. Of its two digests the second decides, which is of capitals.
pub static MSSQL2000: Scheme = row(
    "mssql2000",
    "SQL Server 2000",
    &["0x0100"],
    &["131", "mssql"],
    &Term::Hash(Sha1, &[Utf16(&Upper(&Password)), Salt]),
    Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "0x0100D0FA5F6B87E238BA08C546FD7926A2DAB1B24683D923C206706129483A26C25E44AEFE9BC8CB4F6A53EC5E1D",
    },
);
pub static MSSQL2005: Scheme = row(
    "mssql2005",
    "SQL Server 2005 and 2008",
    &["0x0100"],
    &["132", "mssql05"],
    &Term::Hash(Sha1, &[Utf16(&Password), Salt]),
    Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "0x01001CC378EF7C8AB254C80D762D2B1FA1D60466C4B7CA3D6609",
    },
);
pub static MSSQL2012: Scheme = row(
    "mssql2012",
    "SQL Server 2012 to 2022",
    &["0x0200"],
    &["1731", "mssql12"],
    &Term::Hash(Sha512, &[Utf16(&Password), Salt]),
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "0x02003788006711b2e74e7d8cb4be96b1d187c962c5591a02d5a6ae81b3a4a094b26b7877958b26733e45016d929a756ed30d0a5ee65d3ce1970f9b7bf946e705c595f07625b1",
    },
);

const fn row(
    name: &'static str,
    summary: &'static str,
    prefixes: &'static [&str],
    aliases: &'static [&str],
    term: &'static Term,
    vector: Vector,
) -> Scheme {
    Scheme {
        name,
        summary,
        prefixes,
        kdf: work(term),
        read: |scheme, hash| {
            let all = text::exact_hex(
                "hash",
                super::product::after_any_tag(scheme, hash),
                bytes(scheme),
            )?;
            Ok(Reading::new(
                scheme.kdf,
                &all[..SALT_BYTES],
                Ok(all[SALT_BYTES + passed_over(scheme)..].into()),
            ))
        },
        write: |Hash { scheme, setting, digest, .. }| {
            let all = [&setting.salt[..], &vec![0; passed_over(scheme)], digest].concat();
            [scheme.prefixes[0], &hex::encode_upper(all)].concat()
        },
        advice: |_| {
            Some(Advice::Imposed(
                FAST,
                "Use Windows authentication, or the PBKDF2 of SQL Server 2025.",
            ))
        },
        vector,
        extras: Extras {
            implies: Some(System::SqlServer),
            aliases,
            new: |scheme, _, random| Setting::new(scheme.kdf, &random[..SALT_BYTES]),
            claims: |scheme, hash| text::is_hex_after(hash, scheme.prefixes[0], 2 * bytes(scheme)),
            encoder: if matches!(term, Term::Hash(_, [Utf16(Upper(_)), ..])) {
                &CAPITALS
            } else {
                &CHARACTERS
            },
            ..EXTRAS
        },
    }
}

/// The bytes between the salt and the digest that counts.
fn passed_over(scheme: &Scheme) -> usize {
    if *scheme == MSSQL2000 { Sha1.bytes() } else { 0 }
}

fn bytes(scheme: &Scheme) -> usize {
    SALT_BYTES + passed_over(scheme) + Expression::of(scheme.kdf).bytes()
}
