//! The plugins of MySQL and MariaDB.

use super::product::{EXTRAS, FAST, IN_HEX, fits_in_hex, work};
use super::shacrypt::{SHA256CRYPT, digest_order};
use crate::kdf::crypt::{Crypt, Kind};
use crate::kdf::custom::{Construction, Custom};
use crate::kdf::digest::Function::{Sha1, Sha512};
use crate::kdf::expression::Term;
use crate::{
    Advice, Cost, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};
use curve25519_dalek::EdwardsPoint;

pub const SALT_BYTES: usize = Kind::MySql.longest_salt();
pub const DIGEST_DIGITS: usize = 43;
const MEND: &str =
    "On MySQL, set each password again with `caching_sha2_password`. MariaDB 11.6 has `parsec`.";
const SHA2: Crypt = Crypt { kind: Kind::MySql, rounds: 5000 };

pub static OLD: Scheme = Scheme {
    name: "mysql-old",
    summary: "MySQL before 4.1",
    kdf: work(&Term::OldMySql),
    write: |hash| hex::encode(&hash.digest),
    advice: |_| {
        Some(Advice::Imposed("a password that fits is found in hours, whatever it is", MEND))
    },
    vector: Vector { source: "passlib 1.7.4", password: "letmein", hash: "032c41e8435273a7" },
    extras: Extras { aliases: &["200", "mysql"], fits: fits_in_hex, ..EXTRAS },
    ..IN_HEX
};

pub static NATIVE: Scheme = Scheme {
    name: "mysql-native",
    summary: "MariaDB, and MySQL from 4.1 to 5.7",
    prefixes: &["*"],
    kdf: work(&Term::Hash(Sha1, &[Term::Hash(Sha1, &[Term::Password])])),
    write: |hash| format!("*{}", hex::encode_upper(&hash.digest)),
    advice: |_| Some(Advice::Imposed(FAST, MEND)),
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "*D37C49F9CBEFBF8B6F4B165AC703AA271E079004",
    },
    extras: Extras {
        aliases: &["300", "mysql-sha1"],
        claims: |_, text| text::is_hex_after(text, "*", 40),
        fits: fits_in_hex,
        ..EXTRAS
    },
    ..IN_HEX
};

pub static CACHING_SHA2: Scheme = Scheme {
    name: "mysql-caching-sha2",
    summary: "MySQL from 8.0",
    prefixes: &["$A$", "$mysql$A$", "0x244124", "244124"],
    kdf: Kdf::Crypt(SHA2),
    read: |_, hash| {
        let hash = out_of_hex(hash)?;
        let Some(([b'$', b'A', b'$', cost @ .., b'$'], rest)) = hash.split_first_chunk::<7>()
        else {
            return Err(Malformed::Prefix(&["$A$ and a cost"]));
        };
        let thousands = u32::from_str_radix(&String::from_utf8_lossy(cost), 16);
        reading(
            1000 * thousands
                .map_err(|_| Malformed::Spelling { field: "cost", expected: "3 hex digits" })?,
            rest,
            0,
        )
    },
    write: |hash| {
        in_hex(&format!("$A${:03X}$", Crypt::of(hash.setting.kdf).rounds / 1000), hash, "")
    },
    advice: |kdf| {
        let mend = "Raise `caching_sha2_password_digest_rounds` to 200,000. Only a cold cache pays for it.";
        (Crypt::of(kdf).rounds < 200_000).then_some(Advice::LowCost(mend))
    },
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$mysql$A$005*F9CC98CE08892924F50A213B6BC571A2C11778C5*625479393559393965414D45316477456B484F41316E64484742577A2E3162785353526B7554584647562F",
    },
    extras: Extras {
        aliases: &["7401"],
        // In thousands of rounds.
        costs: Some(CostScale { range: 1..=0xfff, usual: 5 }),
        new: |_, thousands, random| new(1000 * thousands, random),
        claims: |scheme, text| {
            scheme.after_prefix(text).is_ok() && (text.starts_with('$') || text.len() > 128)
        },
        ..EXTRAS
    },
};

pub static SHA256: Scheme = Scheme {
    name: "mysql-sha256",
    summary: "MySQL's sha256_password",
    prefixes: &["0x243524", "243524"],
    kdf: Kdf::Crypt(SHA2),
    read: |_, hash| {
        let hash = out_of_hex(hash)?;
        reading(SHA2.rounds, hash.strip_prefix(b"$5$").ok_or(Malformed::Prefix(&["$5$"]))?, 1)
    },
    write: |hash| in_hex("$5$", hash, "$"),
    advice: |_| Some(Advice::Imposed(super::product::FIXED_AND_LOW, MEND)),
    vector: Vector {
        source: "MySQL 9.6.0",
        password: "monkey",
        hash: "0x2435244D5D55624C390965567F692114282972236F015024655A3153426B4A793951744246394A6343305A4579663965644A75383945344C4E374B7654384E37552E42",
    },
    extras: Extras {
        new: |_, _, random| new(SHA2.rounds, random),
        claims: |scheme, text| {
            has_sha256_salt(text) || scheme.after_prefix(text).is_ok() && text.len() > 128
        },
        // `crypt` would cut such a salt, if some program stored it whole.
        twin: |_, text| {
            let is_plain = text.bytes().all(|byte| byte == b'$' || text::is_crypt64(byte));
            Some(Hash::parse_as(&SHA256CRYPT, text).ok().filter(|_| is_plain)?.0)
        },
        ..EXTRAS
    },
};

pub static ED25519: Scheme = Scheme {
    name: "mariadb-ed25519",
    summary: "MariaDB's ed25519",
    prefixes: &["$ed25519$"],
    kdf: Kdf::Custom(Custom(&Construction {
        name: "ed25519",
        cost: Cost::of_time(15e-6),
        derive: |password, _| public_key(password),
    })),
    read: |scheme, hash| {
        let key = super::product::after_any_tag(scheme, hash);
        Ok(Reading::new(scheme.kdf, b"", text::decode(&text::PHC64, "key", key, 32)))
    },
    write: |hash| format!("$ed25519${}", text::PHC64.encode(&hash.digest)),
    advice: |_| Some(Advice::Imposed("it has no salt and no cost", MEND)),
    vector: Vector {
        source: "MariaDB 10.11",
        password: "monkey",
        hash: "$ed25519$XZEOKTQLlmPrzIGdTvDgg9lFisgHA0hGhWHAp8sCRfo",
    },
    extras: Extras { new: |scheme, _, _| Setting::new(scheme.kdf, b""), ..EXTRAS },
};

/// RFC 8032's, with the password as the secret key.
fn public_key(password: &[u8]) -> Vec<u8> {
    let scalar = *Sha512.digest(password).first_chunk().expect("64 bytes");
    EdwardsPoint::mul_base_clamped(scalar).compress().0.into()
}

/// Whether `text` is `$5$` with MySQL's length of salt, which `crypt` never writes.
pub fn has_sha256_salt(text: &str) -> bool {
    let salt = text.strip_prefix("$5$").and_then(|rest| rest.rsplit_once('$'));
    salt.is_some_and(|(salt, _)| {
        !salt.contains('$') && unescaped(salt.as_bytes()).len() == SALT_BYTES
    })
}

/// The byte that a backslash and then `letter` stand for.
pub fn escaped(letter: u8) -> u8 {
    match letter {
        b'0' => 0,
        b'b' => 8,
        b't' => b'\t',
        b'n' => b'\n',
        b'r' => b'\r',
        b'Z' => 26,
        other => other,
    }
}

/// `salt` without the escapes that the `mysql` program adds, if it is too long with them.
fn unescaped(salt: &[u8]) -> Vec<u8> {
    let mut bytes = salt.iter().copied();
    let next = || match bytes.next()? {
        b'\\' if salt.len() > SALT_BYTES => bytes.next().map(escaped),
        byte => Some(byte),
    };
    std::iter::from_fn(next).collect()
}

/// The bytes that the server stores, from those or from their spellings in hex.
fn out_of_hex(hash: &str) -> Result<Vec<u8>, Malformed> {
    match hash.strip_prefix("$mysql").and_then(|rest| rest.split_once('*')) {
        Some((start, digits)) => {
            Ok([start.as_bytes(), b"$", &text::decode_hex("hash", &digits.replace('*', ""))?]
                .concat())
        }
        None if hash.starts_with('$') => Ok(hash.into()),
        None => text::decode_hex("hash", hash.trim_start_matches("0x")),
    }
}

/// `rest` is the salt, so many bytes `between`, and the digest.
fn reading(rounds: u32, rest: &[u8], between: usize) -> Result<Reading, Malformed> {
    let (salt, digest) = rest.split_at(rest.len().saturating_sub(DIGEST_DIGITS + between));
    let digest = String::from_utf8_lossy(digest.get(between..).unwrap_or_default());
    let salt = text::exactly("salt", unescaped(salt), SALT_BYTES)?;
    Ok(Reading::new(
        Crypt { rounds, ..SHA2 },
        salt,
        text::decode_shuffled(&digest, &digest_order(Kind::Sha256)),
    ))
}

/// As `CREATE USER` takes it, since a salt may have any byte.
fn in_hex(start: &str, Hash { setting, digest, .. }: &Hash, between: &str) -> String {
    let digest = text::encode_shuffled(digest, &digest_order(Kind::Sha256));
    format!(
        "0x{}",
        hex::encode_upper(
            [start.as_bytes(), &setting.salt, between.as_bytes(), digest.as_bytes()].concat()
        )
    )
}

fn new(rounds: u32, random: [u8; 16]) -> Setting {
    Setting::new(Crypt { rounds, ..SHA2 }, &text::CRYPT64.encode(&random)[..SALT_BYTES])
}
