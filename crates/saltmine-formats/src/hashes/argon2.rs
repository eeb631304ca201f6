//! Argon2d, Argon2i and Argon2id, as PHC strings and as Django stores them.

use crate::kdf::argon2::{Argon2, Kind};
use crate::text::AnyLength;
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};

pub static ARGON2D: Scheme = argon2(
    Kind::Dependent,
    "argon2d",
    "key derivation",
    &["$argon2d$", "argon2$argon2d$"],
    &[],
    Vector {
        source: "the argon2 program",
        password: "password",
        hash: "$argon2d$v=19$m=64,t=1,p=1$c2FsdHNhbHQ$XPt2lmevUQU9MyD0cFaJRQ",
    },
);
pub static ARGON2I: Scheme = argon2(
    Kind::Independent,
    "argon2i",
    "older PHP and Django",
    &["$argon2i$", "argon2$argon2i$"],
    &[],
    Vector {
        source: "the argon2 program",
        password: "password",
        hash: "$argon2i$v=19$m=64,t=1,p=1$c2FsdHNhbHQ$ZJJ05CbOfuAdt29GUhJJSw",
    },
);
pub static ARGON2ID: Scheme = argon2(
    Kind::Hybrid,
    "argon2id",
    "PHP, Django, OpenLDAP, web applications",
    &["$argon2id$", "argon2$argon2id$"],
    &["34000", "argon2"],
    Vector {
        source: "the argon2 program",
        password: "password",
        hash: "$argon2id$v=19$m=64,t=1,p=1$c2FsdHNhbHQ$cWBGus0OsbGgiqOo4og34w",
    },
);

const fn argon2(
    kind: Kind,
    name: &'static str,
    summary: &'static str,
    prefixes: &'static [&str],
    aliases: &'static [&str],
    vector: Vector,
) -> Scheme {
    let usual = Argon2::usual(kind);
    let extras = Extras {
        aliases,
        // The memory, in KiB.
        costs: Some(CostScale { range: 1024..=16 << 20, usual: usual.m }),
        new: |scheme, m, random| Setting::new(Argon2 { m, ..Argon2::of(scheme.kdf) }, random),
        ..Extras::NONE
    };
    Scheme { name, summary, prefixes, kdf: Kdf::Argon2(usual), read, write, advice, vector, extras }
}

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let text = scheme.after_prefix(text)?;
    let (version, text) = match text::field(text) {
        (field, rest) if field.starts_with("v=") => (field[2..].parse().unwrap_or(0), rest),
        _ => (16, text),
    };
    let (costs, rest) = text::field(text);
    let [m, t, p] = text::named_numbers(costs, &["m", "t", "p"])?;
    let (salt, digest) = text::field(rest);
    let (salt, AnyLength { bytes, digest }) =
        (text::decode_base64("salt", salt)?, AnyLength::of_phc(digest)?);
    let kdf = Argon2 { m, t, p, version, digest_bytes: bytes.into(), ..Argon2::of(scheme.kdf) };
    Ok(Reading::new(kdf, salt, digest))
}

fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    let Argon2 { m, t, p, version, .. } = Argon2::of(setting.kdf);
    let [salt, digest] = [&setting.salt[..], digest].map(|bytes| text::PHC64.encode(bytes));
    format!("{}v={version}$m={m},t={t},p={p}${salt}${digest}", scheme.prefixes[0])
}

fn advice(kdf: Kdf) -> Option<Advice> {
    let Argon2 { m, t, .. } = Argon2::of(kdf);
    (u64::from(m) * u64::from(t) < 35 << 10).then_some(Advice::LowCost(
        "Use Argon2id with m=65536 and t=3, or at least m=19456 and t=2.",
    ))
}
