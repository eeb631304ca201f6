//! Names the hashes that no scheme reads, so that a refusal can say what was refused.

use crate::{Unreadable, text};

/// Compared without regard to case where they begin with a brace.
const PREFIXES: &[(&str, &str)] = &[
    ("$2$", "bcrypt's first version"),
    ("$sm3$", "sm3crypt"),
    ("$sm3y$", "sm3-yescrypt"),
    ("$bcrypt-sha256$", "this version of passlib's bcrypt-sha256"),
    ("$pbkdf2", "PBKDF2 in this spelling"),
    ("pbkdf2:", "PBKDF2 in this spelling"),
    ("0x0300", "SQL Server 2025's hash"),
    ("$file$", "a mere name for a locked file"),
    ("$pdf$", "this spelling of a PDF's hash"),
];

const CACHED_LOGON: &str = "a cached Windows logon";
const OUT_OF_SCOPE: [(&str, &str); 10] = [
    ("$NETNTLM", "a captured NetNTLM exchange"),
    ("$NETLM", "a captured NetLM exchange"),
    ("$krb5", "a captured Kerberos ticket"),
    ("WPA*", "a captured WPA handshake"),
    ("$WPAPSK$", "a captured WPA handshake"),
    ("$sip$", "a captured SIP exchange"),
    ("$DCC2$", CACHED_LOGON),
    ("M$", CACHED_LOGON),
    ("$bitcoin$", "a wallet"),
    ("$ethereum$", "a wallet"),
];

const BARE_DIGESTS: [(&str, usize); 4] =
    [("MD5", 32), ("SHA-1", 40), ("SHA-256", 64), ("SHA-512", 128)];

/// What the scheme that other programs call `name` is, if saltmine refuses that.
pub fn out_of_scope(name: &str) -> Option<Unreadable> {
    let names = ["msdcc", "msdcc2", "mscash", "mscash2", "dcc", "dcc2", "1100", "2100"];
    names.contains(&&*name.to_ascii_lowercase()).then_some(Unreadable::OutOfScope(CACHED_LOGON))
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
    } else if digits >= 16 && text::is_hex(text) {
        let nearest = BARE_DIGESTS.into_iter().min_by_key(|(_, length)| length.abs_diff(digits));
        Unreadable::OddHex { digits, nearest: nearest.expect("the table is not empty") }
    } else {
        Unreadable::Unknown
    }
}
