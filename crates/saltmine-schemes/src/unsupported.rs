//! Names the hashes that no scheme claims, so that a refusal can say what was refused.

use crate::Unreadable;

const PREFIXES: &[(&str, &str)] = &[
    ("$2$", "bcrypt's first version"),
    ("$sha1$", "sha1crypt"),
    ("$md5", "SunMD5"),
    ("$S$", "Drupal's hash"),
    ("$wp$", "WordPress's bcrypt of an HMAC"),
    ("$bcrypt-sha256$", "passlib's bcrypt-sha256"),
    ("$pbkdf2", "PBKDF2 in this spelling"),
    ("pbkdf2:", "PBKDF2 in this spelling"),
    ("md5$", "Django's salted MD5"),
    ("sha1$", "Django's salted SHA-1"),
    ("{SMD5}", "LDAP's salted MD5"),
    ("$RAR3$", "RAR 3 or 4"),
];

const BARE_DIGESTS: [(&str, usize); 4] =
    [("MD5", 32), ("SHA-1", 40), ("SHA-256", 64), ("SHA-512", 128)];

pub fn explain(text: &str) -> Unreadable {
    let digits = text.len();
    if let Some((_, name)) = PREFIXES.iter().find(|(prefix, _)| text.starts_with(prefix)) {
        Unreadable::Unsupported(name)
    } else if digits >= 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let nearest = BARE_DIGESTS.into_iter().min_by_key(|(_, length)| length.abs_diff(digits));
        Unreadable::OddHex { digits, nearest: nearest.expect("the table is not empty") }
    } else {
        Unreadable::Unknown
    }
}
