//! Other programs' ways of writing a hash that a scheme reads, some of which need the account's name.

use super::field::{self, Field, Holds};
use crate::hashes::any_function::salt_last;
use crate::hashes::descrypt::DESCRYPT;
use crate::hashes::md5crypt::{APR1, MD5CRYPT};
use crate::hashes::other_digests::HTDIGEST;
use crate::hashes::{oracle, postgres};
use crate::kdf::digest::Function;
use crate::text::{self, after_tag};
use crate::{Hash, Scheme, Setting, Unreadable, construction};
use data_encoding::BASE64;

/// Dovecot's tags, each with the usual one.
const RESPELLINGS: [(&str, &str); 6] = [
    ("{SHA1}", "{SHA}"),
    ("{LDAP-MD5}", "{MD5}"),
    ("{PLAIN-MD5}", "$dynamic_0$"),
    ("{NTLM}", "$NT$"),
    ("{NTHASH}", "$NT$"),
    ("{LANMAN}", "$LM$"),
];
/// Those whose digest is usually in base 64, and those whose digest is in hex.
const IN_BASE64: [&str; 11] = [
    "SHA", "SHA1", "SHA256", "SHA384", "SHA512", "MD5", "LDAP-MD5", "SMD5", "SSHA", "SSHA256",
    "SSHA512",
];
const IN_HEX: [&str; 8] =
    ["PLAIN-MD4", "PLAIN-MD5", "CRAM-MD5", "HMAC-MD5", "DIGEST-MD5", "NTLM", "LANMAN", "RPA"];

/// The field of `text`, if it has such a spelling.
pub fn read<'a>(text: &'a str, name: &[u8]) -> Option<Field<'a>> {
    let hash = match text.as_bytes() {
        [b'{', ..] => return tagged(text, name),
        [b'S' | b'T' | b'H', b':', ..] if text.contains(';') => {
            return Some(Field::any_of(oracles(text, name), text));
        }
        _ if postgres::is_stored(text) && !name.is_empty() => {
            Hash::read(&postgres::MD5, &format!("{text}${}", text::john_salt(name)))
        }
        // Django has the salt once more.
        _ if text.len() >= 20 => {
            Hash::read(&DESCRYPT, text.strip_prefix("crypt$")?.split_once('$')?.1)
        }
        _ => return None,
    };
    Some(Field::of(hash, text))
}

/// The verifiers that Oracle joins by semicolons.
pub fn oracles(text: &str, name: &[u8]) -> Vec<Result<Hash, Unreadable>> {
    let verifier = |part: &str| match part.as_bytes() {
        [b'S', b':', ..] => Hash::read(&oracle::ORACLE11, part),
        [b'T', b':', ..] => Hash::read(&oracle::ORACLE12, part),
        [b'H', b':', ..] => htdigest(name, b"XDB", &part[2..]),
        _ => Hash::read(&oracle::ORACLE10, &format!("{part}:{}", String::from_utf8_lossy(name))),
    };
    let is_usable =
        |part: &&str| !part.is_empty() && (!name.is_empty() || part.starts_with(['S', 'T']));
    text.split(';').map(str::trim).filter(is_usable).map(verifier).collect()
}

/// The hash of HTTP's and SASL's digests.
pub fn htdigest(name: &[u8], realm: &[u8], digest: &str) -> Result<Hash, Unreadable> {
    Hash::read(
        &HTDIGEST,
        &format!("{digest}${}", text::john_salt(&[name, b":", realm, b":"].concat())),
    )
}

fn tagged<'a>(text: &'a str, name: &[u8]) -> Option<Field<'a>> {
    let (tag, rest) = text[1..].split_once('}')?;
    let (tag, usual) = (tag.to_ascii_uppercase(), |other: String| {
        let mut field =
            field::read(Some(name), other.as_bytes(), Holds::Anything).field.into_owned();
        if let Field::Hashes { text: own, .. } = &mut field {
            *own = text.to_owned().into();
        }
        Some(field)
    });
    if let Some(other) =
        RESPELLINGS.iter().find_map(|(tag, usual)| Some([usual, after_tag(text, &[tag])?].concat()))
    {
        return usual(other);
    }
    // Dovecot takes the encoding after a dot, and hex without a word.
    let (bare_tag, bytes) = match tag.rsplit_once('.') {
        Some((tag, "HEX")) => (tag, hex::decode(rest).ok()),
        Some((tag, "B64" | "BASE64")) => (tag, text::decode_base64("hash", rest).ok()),
        _ => (&tag[..], hex::decode(rest).ok().filter(|bytes| is_usual_length(&tag, bytes.len()))),
    };
    match (bare_tag, bytes) {
        (tag, Some(bytes)) if IN_BASE64.contains(&tag) => {
            usual(format!("{{{tag}}}{}", BASE64.encode(&bytes)))
        }
        (tag, Some(bytes)) if IN_HEX.contains(&tag) => {
            usual(format!("{{{tag}}}{}", hex::encode(bytes)))
        }
        ("PLAIN" | "CLEAR" | "CLEARTEXT", Some(bytes)) => Some(Field::plain(&bytes)),
        (tag, Some(bytes)) if !tag.contains('.') => {
            usual(format!("{{{tag}}}{}", String::from_utf8(bytes).ok()?))
        }
        ("DIGEST-MD5", _) if !name.is_empty() => {
            let at = name.iter().position(|&byte| byte == b'@').unwrap_or(name.len());
            Some(Field::of(
                htdigest(&name[..at], name.get(at + 1..).unwrap_or_default(), rest),
                text,
            ))
        }
        ("APR1", _) => raw_md5crypt(&APR1, rest, text),
        ("BSDMD5", _) => raw_md5crypt(&MD5CRYPT, rest, text),
        // 389-ds keeps the key beside these.
        ("DES", _) => Some(Field::Reversible),
        (tag, _) if tag.starts_with("AES-") => Some(Field::Reversible),
        ("MD4" | "MD5" | "SHA-1" | "SHA-256", _) => springs(Function::named(&tag)?, rest, text),
        _ => None,
    }
}

/// Whether so many `bytes` in hex after `tag` are its digest, and no base 64 of one.
fn is_usual_length(tag: &str, bytes: usize) -> bool {
    match tag {
        "SSHA" | "SSHA256" | "SSHA512" | "SMD5" => bytes >= 20,
        "SHA" => bytes == 20,
        _ => {
            IN_BASE64.contains(&tag)
                && Function::named(tag).is_some_and(|function| function.bytes() == bytes)
        }
    }
}

/// OpenLDAP's module has the digest and the salt in base 64.
fn raw_md5crypt<'a>(scheme: &'static Scheme, rest: &str, text: &'a str) -> Option<Field<'a>> {
    let both = text::decode_base64("hash", rest).ok()?;
    let (digest, salt) = both.split_at_checked(16)?;
    Some(Field::of(Hash::checked(scheme, Setting::new(scheme.kdf, salt), digest.into()), text))
}

/// Spring's digests hash a salt with its braces, after the password.
fn springs<'a>(function: Function, rest: &str, text: &'a str) -> Option<Field<'a>> {
    let (salt, digest) =
        rest.split_at(rest.find('}').filter(|_| rest.starts_with('{')).map_or(0, |end| end + 1));
    let scheme = construction::known(&salt_last(function).to_string());
    let is_springs = !salt.is_empty() || text::is_hex_after(digest, "", 2 * function.bytes());
    is_springs
        .then(|| Field::of(construction::hash(scheme, b"", digest, Some(salt.as_bytes())), text))
}
