//! The ways in which programs write a PBKDF2 hash.

use super::products::Parts;
use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::Pbkdf2;
use crate::text::{self, AnyLength};
use crate::{Hash, Malformed, Reading, Scheme, Setting};

const CISCO_ITERATIONS: u32 = 20_000;
/// Filters compare this many bytes.
const SHORTEST_DIGEST: usize = 8;

/// How a salt or a digest is written.
#[derive(Clone, Copy)]
enum Code {
    Text,
    Hex,
    Base64,
    Cisco,
}

impl Code {
    fn decode(self, field: &'static str, text: &str) -> Result<Vec<u8>, Malformed> {
        match self {
            Self::Text => Ok(text.into()),
            Self::Hex => text::decode_hex(field, text),
            // passlib writes a dot for a plus.
            Self::Base64 => text::decode_base64(field, &text.replace('.', "+")),
            Self::Cisco if text.is_empty() => Ok(Vec::new()),
            Self::Cisco => text::decode(&text::HIGH_FIRST64, field, text, 32),
        }
    }
}

/// What separates iterations, salt and digest in `hash`, and how the last two are written.
fn layout(hash: &str) -> (char, Code, Code) {
    match hash.as_bytes() {
        [b'$', b'm', ..] => ('$', Code::Hex, Code::Hex),
        [b'$', b'8', ..] => ('$', Code::Text, Code::Cisco),
        [b'$' | b'{', ..] => ('$', Code::Base64, Code::Base64),
        _ if hash.starts_with("pbkdf2_") => ('$', Code::Text, Code::Base64),
        _ if hash.starts_with("pbkdf2:") => ('$', Code::Text, Code::Hex),
        _ if hash.starts_with("grub") => ('.', Code::Hex, Code::Hex),
        _ => (':', Code::Base64, Code::Base64),
    }
}

/// Whether `field` is the digest's size, which Defuse's library writes where hashcat has the salt.
pub fn is_size(field: &[u8]) -> bool {
    (1..=3).contains(&field.len()) && field.iter().all(u8::is_ascii_digit)
}

pub fn read<'a>(scheme: &Scheme, hash: &'a str) -> Result<Reading, Malformed> {
    let (rest, function) = (scheme.after_prefix(hash)?, Pbkdf2::of(scheme.kdf).function);
    if let Some(parts) = super::products::parts(&hash[..hash.len() - rest.len()], rest) {
        return reading(function, parts?);
    }
    let (separator, salt_code, digest_code) = layout(hash);
    let field = |text: &'a str| text.split_once(separator).unwrap_or((text, ""));
    let (iterations, rest) = match (digest_code, field(rest)) {
        (Code::Cisco, _) => (CISCO_ITERATIONS, rest),
        // A PHC string has `i=1000,l=32`.
        (_, (costs, rest)) => {
            let first = costs.split_once(",l=").map_or(costs, |(first, _)| first);
            (text::iterations(first.trim_start_matches("i="))?, rest)
        }
    };
    let (salt, digest) = match field(rest) {
        (size, rest) if separator == ':' && is_size(size.as_bytes()) => field(rest),
        fields => fields,
    };
    reading(
        function,
        (iterations, salt_code.decode("salt", salt)?, digest_code.decode("digest", digest)?),
    )
}

fn reading(function: Function, (iterations, salt, digest): Parts) -> Result<Reading, Malformed> {
    let AnyLength { bytes, digest } =
        AnyLength::new(digest, SHORTEST_DIGEST, function.bytes() as u16)?;
    Ok(Reading::new(Pbkdf2::new(function, iterations, bytes), salt, digest))
}

/// As passlib writes it.
pub fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    let [salt, digest] =
        [&setting.salt[..], digest].map(|b| text::PHC64.encode(b).replace('+', "."));
    format!("{}{}${salt}${digest}", scheme.prefixes[0], Pbkdf2::of(setting.kdf).rounds)
}

/// Defuse's first library salted with the base 64 itself, of 24 bytes.
pub fn twin(hash: &Hash, text: &str) -> Option<Hash> {
    let fields = text.starts_with("sha").then(|| Vec::from_iter(text.split(':')))?;
    let [_, _, salt, _] = fields[..] else { return None };
    (salt.len() == 32).then(|| hash.under(Setting::new(hash.setting.kdf, salt)))
}
