//! The digest of salt and password, hashed again and again: FSHP, Tomcat, and Spring's first encoder.

use super::any_function::{function_of, rehashed};
use super::pbkdf2::scheme_of;
use super::product::{EXTRAS, FIXED_AND_LOW, steps};
use crate::kdf::digest::Function::{self, Md5, Sha1, Sha224, Sha256, Sha384, Sha512};
use crate::kdf::expression::Expression;
use crate::kdf::pbkdf2::Pbkdf2;
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};
use data_encoding::BASE64;

const FSHP_FUNCTIONS: [Function; 4] = [Sha1, Sha256, Sha384, Sha512];
const ITERATED: Extras = Extras {
    costs: Some(CostScale { range: 4..=u32::MAX, usual: 1000 }),
    new: |_, rounds, random| Setting::new(rehashed(Sha256, rounds - 1), random),
    ..EXTRAS
};

fn rounds(hash: &Hash) -> u64 {
    u64::from(Expression::of(hash.setting.kdf).steps()) + 1
}

fn advice(kdf: Kdf) -> Option<Advice> {
    (Expression::of(kdf).steps() < 600_000)
        .then_some(Advice::LowCost("Use PBKDF2 with 600,000 iterations or more, or Argon2id."))
}

pub static FSHP: Scheme = Scheme {
    name: "fshp",
    summary: "the Fairly Secure Hashed Password",
    prefixes: &["{FSHP"],
    kdf: Kdf::Expression(rehashed(Sha256, 999)),
    read: |scheme, hash| {
        let [setting, both] = text::fields(scheme.after_prefix(hash)?, '}');
        let [variant, _, rounds] = text::fields(setting, '|');
        let function = variant.parse().ok().and_then(|variant: usize| FSHP_FUNCTIONS.get(variant));
        let (function, mut salt) =
            (*function.ok_or(Malformed::Version("0 to 3"))?, text::decode_base64("hash", both)?);
        let digest = salt.split_off(salt.len().saturating_sub(function.bytes()));
        Ok(Reading::new(
            rehashed(function, steps(rounds)?),
            salt,
            text::exactly("digest", digest, function.bytes()),
        ))
    },
    write: |hash| {
        let variant = FSHP_FUNCTIONS.iter().position(|&function| function == function_of(hash));
        let (salt, both) =
            (&hash.setting.salt, BASE64.encode(&[&hash.setting.salt[..], &hash.digest].concat()));
        format!("{{FSHP{}|{}|{}}}{both}", variant.unwrap_or(0), salt.len(), rounds(hash))
    },
    advice,
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "{FSHP1|16|101}tbaW8j4HQMj5v/d+T+ndm5mS1bYCGNH/7aw24HUVk6NLcc7abN9dcUMzjPyiYkH8",
    },
    extras: ITERATED,
};

/// Its text does not name its function, nor say whether it is PBKDF2.
pub static TOMCAT: Scheme = Scheme {
    name: "tomcat",
    summary: "Tomcat's credential handlers",
    prefixes: &[],
    kdf: Kdf::Expression(rehashed(Sha256, 999)),
    read: |_, hash| {
        let [salt, rounds, digest] = text::fields(hash, '$');
        let function = tomcats_function(digest)
            .ok_or(Malformed::Rule("its digest has no function's length"))?;
        Ok(Reading::new(
            rehashed(function, steps(rounds)?),
            text::decode_hex("salt", salt)?,
            text::decode_hex("digest", digest),
        ))
    },
    write: |hash| {
        format!(
            "{}${}${}",
            hex::encode(&hash.setting.salt),
            rounds(hash),
            hex::encode(&hash.digest)
        )
    },
    advice,
    vector: Vector {
        source: "Python's hashlib",
        password: "letmein",
        hash: "0a1b2c3d$2$0f1d10257f868ab4fcee0b3c5d64e1918df957eb5bbf64a41fbedf92cf94917a",
    },
    extras: Extras {
        claims: |_, hash| {
            let [salt, rounds, digest] = text::fields(hash, '$');
            !salt.is_empty()
                && tomcats_function(digest).is_some()
                && [salt, rounds, digest].into_iter().all(text::is_hex)
        },
        ..ITERATED
    },
};

fn tomcats_function(digest: &str) -> Option<Function> {
    [Md5, Sha1, Sha224, Sha256, Sha384, Sha512]
        .into_iter()
        .find(|function| 2 * function.bytes() == digest.len())
}

/// What Tomcat's other handler would mean by `hash`: PBKDF2, with any of three functions.
pub fn as_pbkdf2(hash: &Hash) -> [Hash; 3] {
    [Sha1, Sha256, Sha512].map(|function| {
        let kdf = Pbkdf2::new(function, rounds(hash) as u32, hash.digest.len() as u16);
        Hash::of(
            scheme_of(function),
            Setting::new(kdf, &hash.setting.salt[..]),
            hash.digest.to_vec(),
        )
    })
}

pub static SPRING_SHA256: Scheme = Scheme {
    name: "spring-sha256",
    summary: "Spring's StandardPasswordEncoder",
    prefixes: &["{sha256}"],
    kdf: Kdf::Expression(rehashed(Sha256, 1023)),
    read: |scheme, hash| {
        let both = text::exact_hex("hash", scheme.after_prefix(hash)?, 40)?;
        Ok(Reading::new(scheme.kdf, &both[..8], Ok(both[8..].into())))
    },
    write: |hash| {
        format!("{{sha256}}{}{}", hex::encode(&hash.setting.salt), hex::encode(&hash.digest))
    },
    advice: |_| Some(Advice::Outdated(FIXED_AND_LOW)),
    vector: Vector {
        source: "Spring Security's manual",
        password: "password",
        hash: "{sha256}97cde38028ad898ebc02e690819fa220e88c62e0699403e94fff291cfffaf8410849f27605abcbc0",
    },
    extras: Extras { claims: |_, hash| is_springs(hash), ..EXTRAS },
};

/// LDAP has the same tag before base 64.
pub fn is_springs(hash: &str) -> bool {
    text::is_hex_after(hash, "{sha256}", 80) && hash.starts_with("{sha")
}
