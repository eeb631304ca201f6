//! The older hashes of Django and Werkzeug: a function's name, a salt, and a digest in hex.

use super::any_function::{function_of, keyed_by_salt, pbkdf2, salt_first};
use super::product::{EXTRAS, IN_HEX, steps, work};
use crate::kdf::digest::Function::{self, Md5, Sha1, Sha224, Sha256};
use crate::kdf::expression::{Expression, Term};
use crate::kdf::pbkdf2::Pbkdf2;
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};

fn parts(hash: &str) -> Option<(Function, &str, &str)> {
    let [name, salt, digest] = text::fields(hash, '$');
    let is_name =
        hash.starts_with(['m', 's', 'r']) && (3..10).contains(&name.len()) && digest.len() >= 20;
    Some((is_name.then(|| Function::named(name))??, salt, digest))
}

/// Either framework hashes the password alone where there is no salt.
fn is_djangos(hash: &str) -> bool {
    parts(hash).is_some_and(|(function, salt, _)| matches!(function, Md5 | Sha1) || salt.is_empty())
}

fn read(hash: &str, term: fn(Function) -> &'static Term) -> Result<Reading, Malformed> {
    let (function, salt, digest) =
        parts(hash).ok_or(Malformed::Rule("it is not a function, a salt and a digest"))?;
    Ok(Reading::new(
        work(term(function)),
        salt,
        text::exact_hex("digest", digest, function.bytes()),
    ))
}

fn write(hash: &Hash) -> String {
    format!(
        "{}${}${}",
        function_of(hash).name(),
        String::from_utf8_lossy(&hash.setting.salt),
        hex::encode(&hash.digest)
    )
}

pub static DJANGO: Scheme = Scheme {
    name: "django-salted",
    summary: "Django before 1.4",
    prefixes: &["sha1$", "md5$"],
    kdf: work(salt_first(Sha1)),
    read: |_, hash| read(hash, salt_first),
    write,
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "sha1$NVWzUKhzKjD6$d90c50a0d3b019e914e2b68ac7d92579d10fa137",
    },
    extras: Extras {
        aliases: &["124"],
        claims: |_, hash| is_djangos(hash),
        twin: |hash, text| {
            Some(Hash::parse_as(&WERKZEUG, text).ok().filter(|_| !hash.setting.salt.is_empty())?.0)
        },
        ..EXTRAS
    },
    ..IN_HEX
};

pub static WERKZEUG: Scheme = Scheme {
    name: "werkzeug-hmac",
    summary: "Werkzeug and Flask before 2.3",
    prefixes: &["sha256$", "sha512$"],
    kdf: work(keyed_by_salt(Sha256)),
    read: |_, hash| read(hash, keyed_by_salt),
    write,
    vector: Vector {
        source: "Werkzeug 2.2.3",
        password: "letmein",
        hash: "sha256$xEW9uvFePQXotPYb$2bc4bc281eae71ab63b2c3549d5deba5361604c82949caa4d46255e13e7cc206",
    },
    extras: Extras {
        aliases: &["30120", "30000"],
        claims: |_, hash| parts(hash).is_some() && !is_djangos(hash),
        ..EXTRAS
    },
    ..IN_HEX
};

pub static WERKZEUG_PBKDF2: Scheme = Scheme {
    name: "pbkdf2-other",
    summary: "Werkzeug's PBKDF2 with any other function",
    prefixes: &["pbkdf2:"],
    kdf: Kdf::Expression(pbkdf2(Sha224, 999)),
    read: |scheme, hash| {
        let (function, rest) = other_function(hash).ok_or(Malformed::Prefix(scheme.prefixes))?;
        let [rounds, salt, digest] = text::fields(rest, '$');
        Ok(Reading::new(
            pbkdf2(function, steps(rounds)?),
            salt,
            text::exact_hex("digest", digest, function.bytes()),
        ))
    },
    write: |hash| {
        let rounds = u64::from(Expression::of(hash.setting.kdf).steps()) + 1;
        format!("pbkdf2:{}", write(hash).replacen('$', &format!(":{rounds}$"), 1))
    },
    advice: |kdf| {
        (Expression::of(kdf).steps() < 300_000)
            .then_some(Advice::LowCost("Use Werkzeug's default, which is scrypt."))
    },
    vector: Vector {
        source: "Werkzeug 2.2.3",
        password: "letmein",
        hash: "pbkdf2:sha224:50$n1OH2mTRNeST3VAw$eab31239b8c5338542ea1ccfa31260bb94195c00e8106fc7c9511026",
    },
    extras: Extras {
        costs: Some(CostScale { range: 4..=u32::MAX, usual: 1000 }),
        new: |_, rounds, random| {
            Setting::new(pbkdf2(Sha224, rounds - 1), text::random_digits(&random))
        },
        claims: |_, hash| other_function(hash).is_some(),
        ..EXTRAS
    },
};

fn other_function(hash: &str) -> Option<(Function, &str)> {
    let (name, rest) = hash.strip_prefix("pbkdf2:")?.split_once(':')?;
    Some((Function::named(name).filter(|&function| !Pbkdf2::has_kernels(function))?, rest))
}
