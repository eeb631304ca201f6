//! A stored hash.

use crate::pbkdf2::is_size;
use crate::{SCHEMES, Scheme, Setting, unsupported};
use std::fmt;

/// Bare digests that are no longer than this have several common readings.
const MOST_AMBIGUOUS_DIGITS: usize = 32;
/// The spellings that have colons, and how many.
const OWN_COLONS: [(&str, usize); 7] = [
    ("SCRYPT:", 5),
    ("scrypt:", 3),
    ("pbkdf2:", 2),
    ("sha1:", 3),
    ("sha256:", 3),
    ("sha512:", 3),
    ("SCRAM-SHA-256$", 2),
];

/// A hash of some password. It displays in its scheme's usual spelling.
#[derive(Clone, Debug)]
pub struct Hash {
    /// The scheme that made it.
    pub scheme: &'static dyn Scheme,
    /// Its cost and salt.
    pub setting: Setting,
    /// What the right password gives.
    pub digest: Vec<u8>,
}

/// Why some text cannot be tested as a hash.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unreadable {
    /// It belongs to a supported scheme, but is not sound.
    #[error("damaged {scheme} hash: {cause}")]
    Damaged {
        /// The scheme's name.
        scheme: &'static str,
        /// What is wrong.
        cause: String,
    },
    /// It belongs to the named scheme, which saltmine lacks.
    #[error("{0} is not supported")]
    Unsupported(&'static str),
    /// It is the thing named, and no stored hash of an account.
    #[error("it is {0}, and saltmine audits only the stored hashes of accounts")]
    OutOfScope(&'static str),
    /// It is hexadecimal, in a length that no common hash has.
    #[error("{digits} hex digits; {} has {}", nearest.0, nearest.1)]
    OddHex {
        /// How many digits it has.
        digits: usize,
        /// The hash that is nearest in length, and its digits.
        nearest: (&'static str, usize),
    },
    /// It has no marker, and would suit any of the named schemes.
    #[error("{digits} hex digits may be {}", schemes.join(" or "))]
    Ambiguous {
        /// How many digits it has.
        digits: usize,
        /// The schemes.
        schemes: Vec<&'static str>,
    },
    /// It looks like no hash.
    #[error("not a known kind of hash")]
    Unknown,
}

impl Hash {
    /// Reads a hash of any scheme. The second value is a warning about an odd setting, or about a
    /// scheme that was judged by length alone.
    pub fn parse(text: &str) -> Result<(Self, Option<String>), Unreadable> {
        if let Some(name) = unsupported::lookalike(text) {
            return Err(Unreadable::Unsupported(name));
        }
        if let Some(scheme) = SCHEMES.iter().find(|scheme| scheme.claims(text)) {
            return Self::parse_as(*scheme, text);
        }
        // Too many words could be tripcodes, so only hex digits are taken for a bare digest.
        let bare = Self::fitting(text).filter(|_| text.len() >= 16);
        let (digits, schemes) = (text.len(), bare.collect::<Vec<_>>());
        match schemes[..] {
            [] => Err(unsupported::explain(text)),
            [only] if digits > MOST_AMBIGUOUS_DIGITS => {
                let name = only.about().name;
                let warning = format!(
                    "{digits} hex digits are taken as {name}, though other hashes have that length too"
                );
                Ok((Self::parse_as(only, text)?.0, Some(warning)))
            }
            _ => {
                let schemes = schemes.iter().map(|scheme| scheme.about().name).collect();
                Err(Unreadable::Ambiguous { digits, schemes })
            }
        }
    }

    /// Reads a hash that is known to be of `scheme`.
    pub fn parse_as(
        scheme: &'static dyn Scheme,
        text: &str,
    ) -> Result<(Self, Option<String>), Unreadable> {
        let damaged = |cause| Unreadable::Damaged { scheme: scheme.about().name, cause };
        let reading = scheme.read_setting(text).map_err(damaged)?;
        let digest = scheme.read_digest(reading.digest, text).map_err(damaged)?;
        Ok((Self { scheme, setting: reading.setting, digest }, reading.warning))
    }

    /// The schemes that `text` would suit as a hash without a marker.
    pub fn fitting(text: &str) -> impl Iterator<Item = &'static dyn Scheme> {
        SCHEMES.iter().copied().filter(move |scheme| scheme.fits(text))
    }

    /// How many bytes the first field of a `line` takes. It ends at a colon, unless that is a hash's own.
    pub fn field_length(line: &[u8]) -> usize {
        let start = line.trim_ascii_start();
        let has_colons = |(prefix, _): &&(&str, usize)| {
            let rest = start.strip_prefix(prefix.as_bytes()).unwrap_or_default();
            rest.first().is_some_and(u8::is_ascii_digit)
                || *prefix == "pbkdf2:" && rest.starts_with(b"sha")
        };
        let own = OWN_COLONS.iter().find(has_colons).map_or(0, |(_, colons)| *colons);
        let mut fields = start.split(|&byte| byte == b':');
        let has_size = start.starts_with(b"sha") && own > 0 && fields.nth(2).is_some_and(is_size);
        memchr::memchr_iter(b':', line).nth(own + usize::from(has_size)).unwrap_or(line.len())
    }

    /// Hashes `password` with the scheme's reference.
    pub fn new(scheme: &'static dyn Scheme, password: &[u8], setting: Setting) -> Self {
        Self { scheme, digest: scheme.reference(password, &setting), setting }
    }

    /// Whether `password` gives this hash, by the scheme's plain code.
    pub fn matches(&self, password: &[u8]) -> bool {
        self.scheme.digests(password, &self.setting).contains(&self.digest)
    }

    /// The password in `guess` that gives this hash, as it is to be reported.
    pub fn password_in(&self, guess: &[u8]) -> Option<Vec<u8>> {
        self.scheme.passwords_in(guess).into_iter().find(|password| self.matches(password))
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.scheme.write(&self.setting, &self.digest))
    }
}
