//! A stored hash.

use crate::hashes::pbkdf2::is_size;
use crate::{Reading, SCHEMES, Scheme, unsupported};
use saltmine_core::{Cost, Malformed, Setting, Verifier};
use smallvec::SmallVec;
use std::sync::Arc;
use std::{fmt, io};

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
    pub scheme: &'static Scheme,
    /// Its cost and salt. Without salts, a million hashes may share one.
    pub setting: Arc<Setting>,
    /// What the right password gives.
    pub digest: SmallVec<[u8; 16]>,
    /// For a locked file, whose digest is too short to be sure by: the exact test.
    pub verifier: Option<Arc<dyn Verifier>>,
}

/// The hashes of the stretches of a password, each of which can be attacked on its own.
#[derive(Clone, Debug)]
pub struct Parts {
    /// The scheme that cuts passwords so.
    pub of: &'static Scheme,
    /// Each stretch's hash, in order, unless it is empty.
    pub hashes: Vec<Option<Hash>>,
}

/// Why some text cannot be tested as a hash.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unreadable {
    /// It belongs to a supported scheme, but is not sound.
    #[error("damaged {scheme} hash: {cause}")]
    Damaged {
        /// The scheme.
        scheme: &'static Scheme,
        /// What is wrong.
        cause: Malformed,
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

/// Whether `text` begins with one of the verifiers that Oracle joins by semicolons.
fn is_oracles(text: &[u8]) -> bool {
    let digits = || text[2..].iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    match text {
        [b'S', b':', ..] => digits() == 60,
        [b'T', b':', ..] => digits() == 160,
        [b'H', b':', ..] => digits() == 32,
        _ => false,
    }
}

impl Hash {
    /// Reads a hash of any scheme. The second value is a warning about an odd setting, or about a
    /// scheme that was judged by length alone.
    pub fn parse(text: &str) -> Result<(Self, Option<String>), Unreadable> {
        if let Some(scheme) = SCHEMES.iter().find(|scheme| scheme.claims(text)) {
            return Self::parse_as(scheme, text);
        }
        // Too many words could be tripcodes, so only hex digits are taken for a bare digest.
        let bare = Self::fitting(text).filter(|_| text.len() >= 16);
        let (digits, schemes) = (text.len(), bare.collect::<Vec<_>>());
        match schemes[..] {
            [] => Err(unsupported::explain(text)),
            [first, ..] if digits > MOST_AMBIGUOUS_DIGITS => {
                let name = first.name;
                let warning = format!(
                    "{digits} hex digits are taken as {name}, though other hashes have that length too"
                );
                Ok((Self::parse_as(first, text)?.0, Some(warning)))
            }
            _ => {
                let schemes = schemes.iter().map(|scheme| scheme.name).collect();
                Err(Unreadable::Ambiguous { digits, schemes })
            }
        }
    }

    /// Reads a hash that is known to be of `scheme`.
    pub fn parse_as(
        scheme: &'static Scheme,
        text: &str,
    ) -> Result<(Self, Option<String>), Unreadable> {
        let damaged = |cause| Unreadable::Damaged { scheme, cause };
        let Reading { setting, digest, verifier, warning } =
            scheme.reading(text).map_err(damaged)?;
        Ok((Self { verifier, ..Self::of(scheme, setting, digest.map_err(damaged)?) }, warning))
    }

    /// The same without a warning.
    pub fn read(scheme: &'static Scheme, text: &str) -> Result<Self, Unreadable> {
        Ok(Self::parse_as(scheme, text)?.0)
    }

    /// The stored hash that has these, if its setting is sound.
    pub fn checked(
        scheme: &'static Scheme,
        setting: Setting,
        digest: Vec<u8>,
    ) -> Result<Self, Unreadable> {
        setting.check().map_err(|cause| Unreadable::Damaged { scheme, cause })?;
        Ok(Self::of(scheme, setting, digest))
    }

    /// The schemes that `text` would suit as a hash without a marker.
    pub fn fitting(text: &str) -> impl Iterator<Item = &'static Scheme> {
        SCHEMES.iter().copied().filter(move |scheme| scheme.fits(text))
    }

    /// How many bytes the first field of a `line` takes. It ends at a colon, unless that is a hash's own.
    pub fn field_length(line: &[u8]) -> usize {
        let start = line.trim_ascii_start();
        let first = memchr::memchr(b':', start).unwrap_or(start.len());
        if first != 1
            && !OWN_COLONS.iter().any(|(prefix, _)| start.first() == prefix.as_bytes().first())
        {
            return line.len() - start.len() + first;
        }
        let has_colons = |(prefix, _): &&(&str, usize)| {
            let rest = start.strip_prefix(prefix.as_bytes()).unwrap_or_default();
            rest.first().is_some_and(u8::is_ascii_digit)
                || *prefix == "pbkdf2:"
                    && [&b"sha"[..], b"md", b"ripemd"].iter().any(|name| rest.starts_with(name))
        };
        let oracles = start.split(|&byte| byte == b';').take_while(|part| is_oracles(part)).count();
        let own = OWN_COLONS.iter().find(has_colons).map_or(oracles, |(_, colons)| *colons);
        let mut fields = start.split(|&byte| byte == b':');
        let has_size = start.starts_with(b"sha") && own > 0 && fields.nth(2).is_some_and(is_size);
        memchr::memchr_iter(b':', line).nth(own + usize::from(has_size)).unwrap_or(line.len())
    }

    /// The stored hash that has these.
    pub fn of(scheme: &'static Scheme, setting: Setting, digest: Vec<u8>) -> Self {
        Self { scheme, setting: setting.into(), digest: digest[..].into(), verifier: None }
    }

    /// The same digest under another `setting`.
    pub fn under(&self, setting: Setting) -> Self {
        Self { setting: setting.into(), ..self.clone() }
    }

    /// Hashes `password` by the reference.
    pub fn new(scheme: &'static Scheme, password: &[u8], setting: Setting) -> Self {
        let verifier = scheme.extras.lock.map(|lock| lock(password, &setting));
        let digest = scheme.digest(password, &setting);
        Self { verifier, ..Self::of(scheme, setting, digest) }
    }

    /// What one guess takes.
    pub fn cost(&self) -> Cost {
        self.setting.cost()
    }

    /// Whether its password is no longer wanted once its locked file's other hashes have opened.
    pub fn is_dispensable(&self) -> bool {
        self.verifier.as_ref().is_some_and(|verifier| verifier.is_dispensable())
    }

    /// The hashes of stretches of its password, if those can be attacked on their own.
    pub fn parts(&self) -> Option<Parts> {
        (self.scheme.extras.parts)(self)
    }

    /// Whether `password` is its own, by the exact test. An error is a locked file that can no longer be read.
    pub fn verify(&self, password: &[u8]) -> io::Result<bool> {
        for input in self.scheme.extras.encoder.inputs(password) {
            let is_right = match &self.verifier {
                Some(verifier) => verifier.opens(&input, &self.setting)?,
                None => self.setting.digests(&input).any(|digest| *digest == *self.digest),
            };
            if is_right {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `password` is shown to be its own.
    pub fn matches(&self, password: &[u8]) -> bool {
        self.verify(password).unwrap_or(false)
    }

    /// The password in `guess` that gives this hash, as it is to be reported.
    pub fn password_in(&self, guess: &[u8]) -> Option<Vec<u8>> {
        self.scheme.passwords_in(guess).into_iter().find(|password| self.matches(password))
    }
}

impl From<Hash> for Reading {
    fn from(Hash { setting, digest, verifier, .. }: Hash) -> Self {
        let (setting, digest) = (Arc::unwrap_or_clone(setting), Ok(digest.into_vec()));
        Self { setting, digest, verifier, warning: None }
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&(self.scheme.write)(self))
    }
}

impl PartialEq for Hash {
    fn eq(&self, other: &Self) -> bool {
        let content =
            |hash: &Self| Some(hash.verifier.as_ref()?.identity(&hash.setting, &hash.digest));
        (self.scheme, &self.setting, &self.digest) == (other.scheme, &other.setting, &other.digest)
            && content(self) == content(other)
    }
}
