//! An application's own way of hashing, as a scheme: `sha256(salt.password)`.
//!
//! ```
//! use saltmine_formats::construction;
//!
//! let scheme = construction::parse("md5(md5(password) . salt)")?;
//! let hash = construction::hash(scheme, b"ann", "0a6fa131229cde7291bf49dd4df53cb1", Some(b"x!z"))?;
//! assert!(hash.matches(b"letmein"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod grammar;
mod usual;

pub use grammar::BadExpression;
pub use usual::{discover, usual};

use crate::hashes::digests::CHARACTERS;
use crate::hashes::product::{self, FAST};
use crate::kdf::digest::{Digest, Form};
use crate::kdf::expression::{Expression, Term};
use crate::kdf::pbkdf2::Pbkdf2;
use crate::text::AnyLength;
use crate::{
    Advice, Encoder, Extras, Hash, Kdf, Malformed, Reading, Salting, Scheme, Setting, Unreadable,
    Vector, text,
};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// hashcat's modes and John's formats for some.
const ALIASES: &[(&str, &str)] = &[
    ("10", "md5(password.salt)"),
    ("11", "md5(password.salt)"),
    ("joomla", "md5(password.salt)"),
    ("20", "md5(salt.password)"),
    ("50", "hmac_md5(password,salt)"),
    ("60", "hmac_md5(salt,password)"),
    ("110", "sha1(password.salt)"),
    ("120", "sha1(salt.password)"),
    ("140", "sha1(salt.utf16(password))"),
    ("150", "hmac_sha1(password,salt)"),
    ("160", "hmac_sha1(salt,password)"),
    ("1410", "sha256(password.salt)"),
    ("1420", "sha256(salt.password)"),
    ("1450", "hmac_sha256(password,salt)"),
    ("1460", "hmac_sha256(salt,password)"),
    ("1710", "sha512(password.salt)"),
    ("1720", "sha512(salt.password)"),
    ("2600", "md5(md5(password))"),
    ("2611", "md5(md5(password).salt)"),
    ("2711", "md5(md5(password).salt)"),
    ("2811", "md5(md5(salt).md5(password))"),
    ("4500", "sha1(sha1(password))"),
    ("4521", "sha1(salt.sha1(password))"),
];

pub(crate) fn of_alias(name: &str) -> Option<&'static Scheme> {
    ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map(|(_, text)| known(text))
}

/// The scheme of an expression that is known to be sound.
pub(crate) fn known(expression: &str) -> &'static Scheme {
    parse(expression).expect("the program's own expressions are sound")
}

/// The scheme of an `expression`. Its name is that text, without any pepper.
pub fn parse(expression: &str) -> Result<&'static Scheme, BadExpression> {
    // Schemes live as long as the program, so each is made once.
    static MADE: Mutex<BTreeMap<String, &Scheme>> = Mutex::new(BTreeMap::new());
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(scheme) = made.get(expression) {
        return Ok(scheme);
    }
    let grammar::Parsed { name, kdf, salting } = grammar::parse(expression)?;
    let is_wide = matches!(kdf, Kdf::Expression(own) if own.has(&Term::is_wide) && takes_only_characters(own));
    let scheme = Scheme {
        name: name.leak(),
        summary: "an application's own construction",
        prefixes: &[],
        kdf: simplest(kdf),
        read: |scheme, hash| {
            let (digest, salt) = text::digest_and_salt(hash)?;
            reading(scheme, digest, salt.unwrap_or_default())
        },
        write,
        advice: |kdf| match kdf.is_fast() {
            true => Some(Advice::Outdated(FAST)),
            false => (kdf.cost().seconds < 0.05)
                .then_some(Advice::LowCost("Have the application hash with Argon2id.")),
        },
        vector: Vector { source: "", password: "", hash: "" },
        extras: Extras {
            salting,
            encoder: if is_wide { &CHARACTERS } else { &Encoder::AS_TYPED },
            ..product::EXTRAS
        },
    };
    Ok(*made.entry(expression.into()).or_insert(Box::leak(scheme.into())))
}

/// Whether the password is never hashed but in UTF-16, so that all its encodings give one digest.
fn takes_only_characters(expression: Expression) -> bool {
    let text = expression.to_string();
    let wide = ["utf16(password", "utf16be(password"].map(|form| text.matches(form).count());
    text.matches("password").count() == wide[0] + wide[1]
}

/// `kdf` as the work that has kernels of its own, if it is one.
fn simplest(kdf: Kdf) -> Kdf {
    let Kdf::Expression(expression) = kdf else { return kdf };
    match expression.as_one_pass().filter(|(function, _)| function.has_own_search()) {
        Some((function, [Term::Password])) => Digest { function, form: Form::Plain }.into(),
        Some((function, [Term::Password, Term::Salt])) => {
            Digest { function, form: Form::Salted }.into()
        }
        _ => kdf,
    }
}

/// The bytes of a digest in hex, perhaps after `0x`, or else in base 64.
pub fn digest_in(text: &str) -> Option<Vec<u8>> {
    let in_hex = hex::decode(text.strip_prefix("0x").unwrap_or(text)).ok();
    let in_base64 =
        || text::decode_base64("digest", &text.replace('-', "+").replace('_', "/")).ok();
    in_hex.or_else(in_base64).filter(|digest| digest.len() >= 8)
}

fn reading(scheme: &Scheme, digest: &str, salt: Vec<u8>) -> Result<Reading, Malformed> {
    let digest = digest_in(digest)
        .ok_or(Malformed::Spelling { field: "digest", expected: "hex or base 64" })?;
    let salt = if *scheme.kdf.salt_lengths().end() == 0 { Vec::new() } else { salt };
    Ok(match scheme.kdf {
        Kdf::Pbkdf2(Pbkdf2 { function, rounds, .. }) => {
            let AnyLength { bytes, digest } = AnyLength::new(digest, 8, 0)?;
            Reading::new(Pbkdf2::new(function, rounds, bytes), salt, digest)
        }
        Kdf::Digest(own) => {
            Reading::new(own, salt, text::exactly("digest", digest, own.function.bytes()))
        }
        kdf => {
            Reading::new(kdf, salt, text::exactly("digest", digest, Expression::of(kdf).bytes()))
        }
    })
}

/// As hashcat takes it.
fn write(Hash { setting, digest, .. }: &Hash) -> String {
    let (Setting { kdf, salt, .. }, digest) = (&**setting, hex::encode(digest));
    match str::from_utf8(salt) {
        _ if *kdf.salt_lengths().end() == 0 => digest,
        Ok(salt) if salt.bytes().all(text::is_crypt64) => format!("{digest}:{salt}"),
        _ => format!("{digest}:$HEX[{}]", hex::encode(salt)),
    }
}

/// The hash under a construction's `scheme` of the account `name`, given its digest and what is `beside` that.
pub fn hash(
    scheme: &'static Scheme,
    name: &[u8],
    digest: &str,
    beside: Option<&[u8]>,
) -> Result<Hash, Unreadable> {
    let salt = || {
        let Some(beside) = beside.filter(|_| {
            *scheme.kdf.salt_lengths().end() > 0 && scheme.extras.salting != Salting::Name
        }) else {
            return match scheme.extras.salting {
                _ if *scheme.kdf.salt_lengths().end() == 0 => Ok(Vec::new()),
                Salting::Name if !name.is_empty() => Ok(name.into()),
                Salting::Name => Err(Malformed::Lacks("name")),
                _ => Err(Malformed::Lacks("salt beside it; give --salt-column")),
            };
        };
        let text = String::from_utf8_lossy(beside);
        match (
            scheme.extras.salting,
            text.strip_prefix("$HEX[").and_then(|rest| rest.strip_suffix(']')),
        ) {
            (_, Some(digits)) => text::decode_hex("salt", digits),
            (Salting::BesideInHex, _) => text::decode_hex("salt", text.trim_start_matches("0x")),
            (Salting::BesideInBase64, _) => text::decode_base64("salt", &text),
            _ => Ok(beside.into()),
        }
    };
    let read = || {
        let Reading { setting, digest, .. } = reading(scheme, digest, salt()?)?;
        setting.check().and(digest).map(|digest| Hash::of(scheme, setting, digest))
    };
    read().map_err(|cause| Unreadable::Damaged { scheme, cause })
}
