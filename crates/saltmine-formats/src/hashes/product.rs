//! What the hashes of single products share.

use crate::kdf::expression::{Expression, Term};
use crate::{Advice, Extras, Kdf, Malformed, Reading, Scheme, Setting, Vector, text};

pub const FAST: &str = "a GPU makes billions of guesses a second";
pub const FIXED_AND_LOW: &str = "its cost is fixed and low";

/// Those of a product's hash with a salt of text.
pub const EXTRAS: Extras = Extras {
    new: |scheme, _, random| {
        let bytes = 8.min(*scheme.kdf.salt_lengths().end());
        Setting::new(scheme.kdf, text::random_digits(&random[..bytes]))
    },
    is_one_products: true,
    ..Extras::NONE
};

/// The same, where its tag may have any case.
pub const TAGGED: Extras =
    Extras { claims: |scheme, text| text::after_tag(text, scheme.prefixes).is_some(), ..EXTRAS };

/// A fast hash whose text is a prefix, the digest in hex and any salt, as John writes it. Give it a
/// name, a summary, prefixes, work and a vector.
pub const IN_HEX: Scheme = Scheme {
    name: "",
    summary: "",
    prefixes: &[],
    kdf: work(&Term::OldMySql),
    read: |scheme, text| {
        let (digest, salt) = text::digest_and_salt(after_any_tag(scheme, text))?;
        let expression = Expression::of(scheme.kdf);
        let salt = salt.or_else(|| (!expression.has(&Term::is_salted)).then(Vec::new));
        let salt =
            salt.ok_or(Malformed::Lacks("salt, which is the account's name or lies beside it"))?;
        Ok(Reading::new(expression, salt, text::exact_hex("digest", digest, expression.bytes())))
    },
    write: |hash| {
        let is_salted = Expression::of(hash.setting.kdf).has(&Term::is_salted);
        let salt = is_salted.then(|| format!("${}", text::john_salt(&hash.setting.salt)));
        [hash.scheme.prefixes[0], &hex::encode(&hash.digest), &salt.unwrap_or_default()].concat()
    },
    advice: |_| Some(Advice::Outdated(FAST)),
    vector: Vector { source: "", password: "", hash: "" },
    extras: TAGGED,
};

/// The work of one term.
pub const fn work(term: &'static Term) -> Kdf {
    Kdf::Expression(Expression::new(term))
}

/// `text` without a prefix of `scheme`, if it has one.
pub fn after_any_tag<'a>(scheme: &Scheme, text: &'a str) -> &'a str {
    text::after_tag(text, scheme.prefixes).unwrap_or(text)
}

/// For an unsalted expression that may stand as bare hex.
pub fn fits_in_hex(scheme: &Scheme, text: &str) -> bool {
    text::is_hex_after(text, "", 2 * Expression::of(scheme.kdf).bytes())
}

/// The steps that follow the first of so many `iterations`.
pub fn steps(iterations: &str) -> Result<u32, Malformed> {
    text::iterations(iterations)?.checked_sub(1).ok_or(Malformed::Rule("it has no iterations"))
}
