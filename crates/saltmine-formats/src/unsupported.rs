//! Names the hashes that no scheme reads, so that a refusal can say what was refused.

use crate::{Unreadable, text};

const MYSQL_SHA2: &str = "MySQL's caching_sha2_password";
const MYSQL_SHA256: &str = "MySQL's sha256_password";

/// Compared without regard to case where they begin with a brace.
const PREFIXES: &[(&str, &str)] = &[
    ("$2$", "bcrypt's first version"),
    ("$sha1$", "sha1crypt"),
    ("$md5", "SunMD5"),
    ("$S$", "Drupal's hash"),
    ("U$", "Drupal's hash of an older MD5"),
    ("$wp$", "WordPress's bcrypt of an HMAC"),
    ("$bcrypt-sha256$", "passlib's bcrypt-sha256"),
    ("$pbkdf2", "PBKDF2 in this spelling"),
    ("$p5k2$", "PBKDF2 in this spelling"),
    ("pbkdf2:", "PBKDF2 in this spelling"),
    ("$scram$", "passlib's SCRAM"),
    ("$sha512$5000$", "Cisco ASA's PBKDF2"),
    ("md5$", "Django's or Werkzeug's salted MD5"),
    ("sha1$", "Django's or Werkzeug's salted SHA-1"),
    ("sha256$", "Werkzeug's HMAC"),
    ("sha512$", "Werkzeug's HMAC"),
    ("crypt$", "Django's spelling of descrypt"),
    ("$A$", MYSQL_SHA2),
    ("$RAR3$", "RAR 3 or 4"),
    ("{SMD5}", "the salted MD5 of LDAP or AIX"),
    ("{SSHA1}", "AIX's PBKDF2"),
    ("{SHA384}", "SHA-384"),
    ("{SSHA384}", "salted SHA-384"),
    ("{PBKDF2_SHA256}", "389-ds's binary PBKDF2"),
    ("{PBKDF2@", "Spring's PBKDF2"),
    ("{FSHP", "FSHP"),
    ("{SCRAM-", "Dovecot's SCRAM"),
    ("{CRAM-MD5}", "Dovecot's CRAM-MD5"),
    ("{HMAC-MD5}", "Dovecot's CRAM-MD5"),
    ("{DIGEST-MD5}", "Dovecot's DIGEST-MD5"),
    ("{PLAIN-MD4}", "MD4"),
    ("{OTP}", "Dovecot's one-time password"),
];

/// A prefix, and then so many hex digits.
const HEX_FORMS: [(&str, usize, &str); 9] = [
    ("*", 40, "MySQL's native password"),
    ("md5", 32, "PostgreSQL's md5"),
    ("0x0100", 48, "SQL Server 2005's hash"),
    ("0x0100", 88, "SQL Server 2000's hash"),
    ("0x0200", 136, "SQL Server 2012's hash"),
    ("S:", 60, "Oracle 11's hash"),
    ("T:", 160, "Oracle 12's hash"),
    ("244124", 134, MYSQL_SHA2),
    ("243524", 128, MYSQL_SHA256),
];

const OUT_OF_SCOPE: [(&str, &str); 10] = [
    ("$NETNTLM", "a captured NetNTLM exchange"),
    ("$NETLM", "a captured NetLM exchange"),
    ("$krb5", "a captured Kerberos ticket"),
    ("WPA*", "a captured WPA handshake"),
    ("$WPAPSK$", "a captured WPA handshake"),
    ("$sip$", "a captured SIP exchange"),
    ("$DCC2$", "a cached Windows logon"),
    ("M$", "a cached Windows logon"),
    ("$bitcoin$", "a wallet"),
    ("$ethereum$", "a wallet"),
];

const BARE_DIGESTS: [(&str, usize); 4] =
    [("MD5", 32), ("SHA-1", 40), ("SHA-256", 64), ("SHA-512", 128)];

/// The format of `text`, where a supported scheme would take it for its own.
pub fn lookalike(text: &str) -> Option<&'static str> {
    let after = |prefix: &str| text::after_tag(text, &[prefix]);
    let has_hex = |(prefix, digits, _): &&(&str, usize, &str)| {
        // Oracle joins its hashes by semicolons.
        let first = || text.strip_prefix(prefix)?.split(';').next();
        text.len() >= prefix.len() + digits
            && first().is_some_and(|rest| rest.len() == *digits && text::is_hex(rest))
    };
    if let Some((_, _, name)) = HEX_FORMS.iter().find(has_hex) {
        return Some(name);
    }
    match text.as_bytes() {
        [b'$', b'6' | b'7', b'$', .., b'=', b'='] => Some("Mosquitto's hash"),
        [b'{', ..] if after("{PBKDF2}$1$").is_some() => Some("Dovecot's PBKDF2"),
        [b'{', ..] if after("{PBKDF2}").is_some_and(text::is_hex) => Some("Spring's PBKDF2"),
        [b'{', ..] => {
            let rest = after("{SSHA}").or(after("{SSHA256}")).or(after("{SSHA512}"))?;
            let in_hex = (rest.len() >= 40 && text::is_hex(rest)).then_some("salted SHA in hex");
            rest.contains('$').then_some("AIX's PBKDF2").or(in_hex)
        }
        _ => None,
    }
}

/// The format byte and the length of what ASP.NET Identity stores, in base 64.
fn is_asp_net(text: &str) -> bool {
    let is_second = text.len() == 68 && matches!(text.as_bytes(), [b'A', b'A'..=b'P', ..]);
    text.ends_with("==") && (is_second || text.starts_with("AQAAAA"))
}

/// Why no scheme reads `text`.
pub fn explain(text: &str) -> Unreadable {
    let digits = text.len();
    let begins = |(prefix, _): &&(&str, &str)| match prefix.starts_with('{') {
        true => text::after_tag(text, &[prefix]).is_some(),
        // A short word that begins so is more likely a password.
        false => text.starts_with(prefix) && (prefix.starts_with('$') || digits >= 20),
    };
    if let Some((_, name)) = PREFIXES.iter().find(begins) {
        Unreadable::Unsupported(name)
    } else if let Some((_, what)) = OUT_OF_SCOPE.iter().find(begins) {
        Unreadable::OutOfScope(what)
    } else if is_asp_net(text) {
        Unreadable::Unsupported("ASP.NET Identity's hash")
    } else if digits >= 16 && text::is_hex(text) {
        let nearest = BARE_DIGESTS.into_iter().min_by_key(|(_, length)| length.abs_diff(digits));
        Unreadable::OddHex { digits, nearest: nearest.expect("the table is not empty") }
    } else {
        Unreadable::Unknown
    }
}
