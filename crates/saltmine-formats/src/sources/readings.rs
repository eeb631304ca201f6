//! The hashes that one text may be, and the doubt that is left.

use super::field::{Beside, Field, Holds};
use super::{Doubt, settings, spellings};
use crate::hashes::descrypt::{BIGCRYPT, CRYPT16, has_no_marker};
use crate::hashes::digests::{MD5, NT, SHA1, SHA256, SHA512, SSHA, SSHA256, SSHA512};
use crate::hashes::lm::{EMPTY_HALF, LM, LM_HALF};
use crate::hashes::other_digests::{
    MD4, RIPEMD160, SHA3_224, SHA3_256, SHA3_384, SHA3_512, SHA224, SHA384,
};
use crate::hashes::rehashed::{self, TOMCAT};
use crate::hashes::{cisco, mysql};
use crate::{Hash, Scheme, Setting, construction, text};
use std::sync::LazyLock;

/// So many hex digits, the schemes that fit them, the likeliest first, and the one that appends a
/// salt to the password.
type Fitting = (usize, Vec<&'static Scheme>, Option<&'static Scheme>);

static DIGESTS: LazyLock<[Fitting; 7]> = LazyLock::new(|| {
    let [md5_twice, sha1_twice] =
        ["md5(md5(password))", "sha1(sha1(password))"].map(construction::known);
    [
        (16, vec![&LM_HALF, &mysql::OLD], None),
        (32, vec![&NT, &MD5, &LM, &MD4, md5_twice], None),
        (40, vec![&SHA1, &mysql::NATIVE, &RIPEMD160, sha1_twice], Some(&SSHA)),
        (56, vec![&SHA224, &SHA3_224], None),
        (64, vec![&SHA256, &SHA3_256], Some(&SSHA256)),
        (96, vec![&SHA384, &SHA3_384], None),
        (128, vec![&SHA512, &SHA3_512], Some(&SSHA512)),
    ]
});
const LONGEST_SALT: usize = 256;
const CISCO_LENGTH: usize = 16;

/// Whether `text` is the hex of a common digest.
pub fn is_digest(text: &[u8]) -> bool {
    matches!(text.len(), 32 | 40 | 56 | 64 | 96 | 128) && text.iter().all(u8::is_ascii_hexdigit)
}

/// Whether the scheme `salted` is `plain` with a salt.
pub fn is_salted_form(salted: &Scheme, plain: &Scheme) -> bool {
    DIGESTS.iter().any(|(_, fitting, own)| *own == Some(salted) && fitting.contains(&plain))
}

/// Each salt costs a hash for every guess, so what is surely none is not tried.
pub fn may_be_salt(text: &[u8]) -> bool {
    text.len() <= LONGEST_SALT && !(text.contains(&b'@') && text.contains(&b'.'))
}

/// The readings of the hex `digits`, if they are a digest.
fn of_hex(digits: &[u8], salt: Option<&[u8]>) -> Option<Vec<Hash>> {
    let (_, plain, salted) = DIGESTS.iter().find(|(length, ..)| *length == digits.len())?;
    let digest = hex::decode(digits).ok()?;
    let hash = |scheme: &'static Scheme, salt: &[u8]| {
        Hash::of(scheme, Setting::new(scheme.kdf, salt), digest.clone())
    };
    let salted =
        salted.zip(salt.filter(|salt| may_be_salt(salt))).map(|(scheme, salt)| hash(scheme, salt));
    Some(plain.iter().map(|scheme| hash(scheme, b"")).chain(salted).collect())
}

/// The field of a bare digest, which its salt may follow after a colon.
pub fn of_digest<'a>(text: &'a str, beside: Beside<'_>) -> Option<Field<'a>> {
    let (digits, beside) = match text.split_once(':') {
        Some((digits, salt)) => (digits, Beside { salt: Some(salt.as_bytes()), ..beside }),
        None => (text, beside),
    };
    let (salt, name) = (beside.salt.filter(|salt| !salt.is_empty()), beside.name);
    if let Some(field) =
        settings::likely_type_7(digits).filter(|_| salt.is_none() && !is_digest(digits.as_bytes()))
    {
        return Some(field);
    }
    let mut hashes = of_hex(digits.as_bytes(), salt)?;
    match (digits.len(), salt) {
        _ if name.is_empty() => {}
        (16, _) => hashes.extend(spellings::oracles(digits, name).into_iter().flatten()),
        (32, Some(realm)) if !beside.is_named && beside.is_before => {
            hashes.extend(spellings::htdigest(name, realm, digits))
        }
        _ => {}
    }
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

/// The field of a word that may be a tripcode, or the hash of the account `name` on a Cisco firewall.
pub fn of_word<'a>(text: &'a str, name: &[u8]) -> Option<Field<'a>> {
    let doubt = doubt_of_word(text);
    let hashes = match text.len() {
        CISCO_LENGTH if doubt == Doubt::PerhapsPlain => {
            let names = [name, b""].into_iter().skip(usize::from(name.is_empty()));
            names.map(|name| of_firewall(text, name).ok()).collect::<Option<Vec<_>>>()?.concat()
        }
        _ => vec![Hash::read(Hash::fitting(text).next()?, text).ok()?],
    };
    Some(Field::Hashes { hashes, text: text.into(), doubt: Some(doubt), warning: None })
}

/// What the `digest` of the account `name` may be on a Cisco firewall.
pub fn of_firewall(digest: &str, name: &[u8]) -> Result<Vec<Hash>, crate::Unreadable> {
    let hash = Hash::read(&cisco::ASA, &format!("{digest}${}", text::john_salt(name)))?;
    let twin = (hash.scheme.extras.twin)(&hash, digest);
    Ok([hash].into_iter().chain(twin).collect())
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
        scheme if has_no_marker(scheme) && holds != Holds::Crypt => Some(doubt_of_word(text)),
        _ if beside.is_named && beside.salt.is_some_and(is_other_salt) => Some(Doubt::SecondSalt),
        _ => None,
    };
    let hashes = match (hash.scheme.extras.twin)(&hash, text) {
        Some(twin) => vec![twin, hash],
        None if *hash.scheme == TOMCAT => {
            [&[hash.clone()][..], &rehashed::as_pbkdf2(&hash)].concat()
        }
        None if *hash.scheme == BIGCRYPT && CRYPT16.fits(text) => {
            [hash].into_iter().chain(Hash::read(&CRYPT16, text)).collect()
        }
        None => vec![hash],
    };
    Field::Hashes { hashes, text: text.into(), doubt, warning }
}

fn is_within(salt: &[u8], text: &str) -> bool {
    salt.len() >= 8 && memchr::memmem::find(text.as_bytes(), salt).is_some()
}
