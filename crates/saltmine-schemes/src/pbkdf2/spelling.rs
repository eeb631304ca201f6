//! The ways in which programs write a PBKDF2 hash.

use crate::derive::{checked_salt, read_iterations};
use crate::{Reading, Setting, text};

const CISCO_ITERATIONS: u32 = 20_000;
/// Fast paths compare this many bytes.
const SHORTEST_DIGEST: usize = 8;
const LONGEST_DIGEST: usize = 1024;

/// How a salt or a digest is written.
#[derive(Clone, Copy)]
enum Code {
    Text,
    Hex,
    Base64,
    Cisco,
}

impl Code {
    fn decode(self, what: &str, text: &str) -> Result<Vec<u8>, String> {
        match self {
            Self::Text => Ok(text.into()),
            Self::Hex => text::decode_hex(what, text),
            // passlib writes a dot for a plus.
            Self::Base64 => text::decode_phc(what, &text.replace('.', "+")),
            Self::Cisco if text.is_empty() => Ok(Vec::new()),
            Self::Cisco => text::decode(&text::HIGH_FIRST64, what, text, 32),
        }
    }
}

/// What separates iterations, salt and digest in `hash`, and how the last two are written.
fn layout(hash: &str) -> (char, Code, Code) {
    match hash.as_bytes() {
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

/// Reads `rest`, which follows the prefix of `hash`. A setting on its own asks for `usual_bytes`.
pub fn read_setting<'a>(
    hash: &str,
    rest: &'a str,
    usual_bytes: usize,
) -> Result<Reading<'a>, String> {
    let (separator, salt_code, digest_code) = layout(hash);
    let field = |text: &'a str| text.split_once(separator).unwrap_or((text, ""));
    let (iterations, rest) = match (digest_code, field(rest)) {
        (Code::Cisco, _) => (CISCO_ITERATIONS, rest),
        // A PHC string has `i=1000,l=32`.
        (_, (costs, rest)) => {
            let first = costs.split_once(",l=").map_or(costs, |(first, _)| first);
            (read_iterations(first.trim_start_matches("i="))?, rest)
        }
    };
    let (salt, digest) = match field(rest) {
        (size, rest) if separator == ':' && is_size(size.as_bytes()) => field(rest),
        fields => fields,
    };
    let bytes = match digest_code.decode("digest", digest)?.len() {
        0 => usual_bytes,
        bytes @ SHORTEST_DIGEST..=LONGEST_DIGEST => bytes,
        bytes => {
            return Err(format!(
                "the digest has {bytes} bytes, not {SHORTEST_DIGEST} to {LONGEST_DIGEST}"
            ));
        }
    };
    let salt = checked_salt(salt_code.decode("salt", salt)?)?;
    Ok(Reading { setting: Setting::new(&[iterations, bytes as u32], &salt), digest, warning: None })
}

pub fn read_digest(text: &str, hash: &str) -> Result<Vec<u8>, String> {
    let digest = Some(layout(hash).2.decode("digest", text)?);
    digest.filter(|digest| !digest.is_empty()).ok_or("it has no digest".into())
}

/// As passlib writes it, after the prefix.
pub fn write(setting: &Setting, digest: &[u8]) -> String {
    let [salt, digest] = [&setting.salt, digest].map(|b| text::PHC64.encode(b).replace('+', "."));
    format!("{}${salt}${digest}", setting.parameters[0])
}
