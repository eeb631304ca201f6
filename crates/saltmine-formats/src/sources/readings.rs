//! The hashes that one text may be, and the doubt that is left.

use super::Doubt;
use super::field::{Beside, Field, Holds};
use crate::hashes::descrypt::{BIGCRYPT, has_no_marker};
use crate::hashes::digests::{MD5, NT, SHA1, SHA256, SHA512, SSHA, SSHA256, SSHA512};
use crate::hashes::lm::{EMPTY_HALF, LM, LM_HALF};
use crate::hashes::shacrypt::SHA256CRYPT;
use crate::{Hash, Scheme, Setting};

/// For so many hex digits: the schemes that fit, the likeliest first, and the one that appends a
/// salt to the password.
static DIGESTS: [(usize, &[&Scheme], Option<&Scheme>); 5] = [
    (16, &[&LM_HALF], None),
    (32, &[&NT, &MD5, &LM], None),
    (40, &[&SHA1], Some(&SSHA)),
    (64, &[&SHA256], Some(&SSHA256)),
    (128, &[&SHA512], Some(&SSHA512)),
];
const LONGEST_SALT: usize = 256;
const CRYPT16_LENGTH: usize = 24;
const MYSQL_SALT: usize = 20;

/// Whether `text` is the hex of a common digest.
pub fn is_digest(text: &[u8]) -> bool {
    matches!(text.len(), 32 | 40 | 64 | 128) && text.iter().all(u8::is_ascii_hexdigit)
}

/// Whether the scheme `salted` is `plain` with a salt.
pub fn is_salted_form(salted: &Scheme, plain: &Scheme) -> bool {
    DIGESTS.iter().any(|(_, fitting, own)| *own == Some(salted) && fitting.contains(&plain))
}

/// The readings of the hex `digits`, if they are a digest.
fn of_hex(digits: &[u8], salt: Option<&[u8]>) -> Option<Vec<Hash>> {
    let (_, plain, salted) = DIGESTS.iter().find(|(length, ..)| *length == digits.len())?;
    let digest = hex::decode(digits).ok()?;
    let hash = |scheme: &'static Scheme, salt: &[u8]| {
        Hash::of(scheme, Setting::new(scheme.kdf, salt), digest.clone())
    };
    // Each salt costs a hash for every guess, so what is surely none is not tried.
    let is_salt = |salt: &&[u8]| {
        salt.len() <= LONGEST_SALT && !(salt.contains(&b'@') && salt.contains(&b'.'))
    };
    let salted = salted.zip(salt.filter(is_salt)).map(|(scheme, salt)| hash(scheme, salt));
    Some(plain.iter().map(|scheme| hash(scheme, b"")).chain(salted).collect())
}

/// The field of a bare digest, which its salt may follow after a colon.
pub fn of_digest<'a>(text: &'a str, beside: Beside<'_>) -> Option<Field<'a>> {
    let (digits, beside) = match text.split_once(':') {
        Some((digits, salt)) => (digits, Beside { salt: Some(salt.as_bytes()), ..beside }),
        None => (text, beside),
    };
    let salt = beside.salt.filter(|salt| !salt.is_empty());
    let mut hashes = of_hex(digits.as_bytes(), salt)?;
    let (length, digest) = (digits.len() as u8, hashes[0].digest.clone());
    let doubt = match salt {
        Some(_) if beside.is_named => Some(Doubt::SaltColumn(length)),
        Some(other) => {
            // Nothing says which of two digests is the password's.
            hashes.extend(
                of_hex(other, Some(digits.as_bytes()))
                    .filter(|_| is_digest(other))
                    .into_iter()
                    .flatten(),
            );
            Some(Doubt::SaltBeside(length))
        }
        None if length == 32 && digest.ends_with(&EMPTY_HALF) => {
            hashes.retain(|hash| *hash.scheme == LM);
            digest.starts_with(&EMPTY_HALF).then_some(Doubt::NoLm)
        }
        None => Some(Doubt::Bare(length)),
    };
    Some(Field::Hashes { hashes, text: text.into(), doubt, warning: None })
}

/// People seldom change between small letters, capitals and digits, and hashes often do.
fn doubt_of_word(text: &str) -> Doubt {
    let class = |byte: &u8| (byte.is_ascii_lowercase(), byte.is_ascii_uppercase());
    let stretches = text.as_bytes().chunk_by(|a, b| class(a) == class(b)).count();
    if stretches <= 3 { Doubt::LikelyPlain } else { Doubt::PerhapsPlain }
}

pub fn of_tripcode(text: &str) -> Option<Field<'_>> {
    let (hash, warning) = Hash::parse_as(Hash::fitting(text).next()?, text).ok()?;
    let doubt = Some(doubt_of_word(text));
    Some(Field::Hashes { hashes: vec![hash], text: text.into(), doubt, warning })
}

/// The field whose `text` was read as `hash`.
pub fn of_hash<'a>(
    hash: Hash,
    text: &'a str,
    warning: Option<String>,
    holds: Holds,
    beside: Beside<'_>,
) -> Field<'a> {
    let is_other_salt =
        |salt: &[u8]| !salt.is_empty() && !is_within(salt, text) && salt != hash.setting.salt;
    let doubt = match hash.scheme {
        scheme if *scheme == BIGCRYPT && text.len() == CRYPT16_LENGTH && holds == Holds::Crypt => {
            Some(Doubt::Crypt16)
        }
        scheme if has_no_marker(scheme) && holds != Holds::Crypt => match doubt_of_word(text) {
            Doubt::PerhapsPlain if text.len() == CRYPT16_LENGTH => Some(Doubt::Crypt16),
            doubt => Some(doubt),
        },
        scheme if *scheme == SHA256CRYPT && holds != Holds::Crypt && has_mysql_salt(text) => {
            Some(Doubt::MySql)
        }
        _ if beside.is_named && beside.salt.is_some_and(is_other_salt) => Some(Doubt::SecondSalt),
        _ => None,
    };
    let hashes = match (hash.scheme.extras.twin)(&hash, text) {
        Some(twin) => vec![twin, hash],
        None => vec![hash],
    };
    Field::Hashes { hashes, text: text.into(), doubt, warning }
}

/// `crypt` writes no salt of over 16 bytes. MySQL's has 20, and more where its shell escapes some.
fn has_mysql_salt(text: &str) -> bool {
    !text.starts_with("$5$rounds=") && text.rfind('$') >= Some("$5$".len() + MYSQL_SALT)
}

fn is_within(salt: &[u8], text: &str) -> bool {
    salt.len() >= 8 && memchr::memmem::find(text.as_bytes(), salt).is_some()
}
