//! Names the hashes that no scheme claims, so that a refusal can say what was refused.

use crate::Unreadable;

const PREFIXES: &[(&str, &str)] = &[
    ("$2$", "bcrypt's first version"),
    ("$3$", "NT"),
    ("$NT$", "NT"),
    ("$sha1$", "sha1crypt"),
    ("$md5", "SunMD5"),
    ("$P$", "phpass"),
    ("$H$", "phpass"),
    ("$S$", "Drupal's hash"),
    ("$8$", "Cisco type 8"),
    ("$9$", "Cisco type 9"),
    ("$pbkdf2", "PBKDF2"),
    ("pbkdf2", "PBKDF2"),
    ("grub.pbkdf2", "PBKDF2"),
    ("bcrypt_sha256$", "Django's bcrypt_sha256"),
    ("SCRAM-SHA-256$", "SCRAM-SHA-256"),
    ("$rar5$", "RAR5"),
    ("{SHA}", "LDAP's {SHA}"),
    ("{SSHA", "LDAP's salted SHA"),
];

const BARE_DIGESTS: [(&str, usize); 4] =
    [("MD5", 32), ("SHA-1", 40), ("SHA-256", 64), ("SHA-512", 128)];

pub fn explain(text: &str) -> Unreadable {
    let digits = text.len();
    let is_crypt64 = |text: &str| text.bytes().all(crate::text::is_crypt64);
    if let Some((_, name)) = PREFIXES.iter().find(|(prefix, _)| text.starts_with(prefix)) {
        Unreadable::Unsupported(name)
    } else if digits >= 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let nearest = BARE_DIGESTS.into_iter().min_by_key(|(_, length)| length.abs_diff(digits));
        match nearest.expect("the table is not empty") {
            (_, 32) if digits == 32 => Unreadable::Unsupported("MD5, NT or LM (32 hex digits)"),
            (name, length) if length == digits => Unreadable::Unsupported(name),
            nearest => Unreadable::OddHex { digits, nearest },
        }
    } else if digits == 20 && text.strip_prefix('_').is_some_and(is_crypt64) {
        Unreadable::Unsupported("BSDi's extended DES")
    } else if digits > 13 && digits % 11 == 2 && is_crypt64(text) {
        Unreadable::Unsupported("bigcrypt")
    } else {
        Unreadable::Unknown
    }
}
