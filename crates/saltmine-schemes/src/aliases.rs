//! What other programs call the schemes.

use crate::Scheme;

/// hashcat's modes, and then John the Ripper's formats.
const ALIASES: &[(&str, &str)] = &[
    ("descrypt", "1500 des"),
    ("md5crypt", "500 md5crypt-long"),
    ("apr1", "1600"),
    ("sha256crypt", "7400"),
    ("sha512crypt", "1800"),
    ("bcrypt", "3200 bf"),
    ("yescrypt", "36100"),
    ("scrypt", "8900 9300 django-scrypt"),
    ("argon2id", "34000 argon2"),
    ("rar5", "13000"),
    ("pbkdf2-sha1", "12000 20400 pbkdf2-hmac-sha1"),
    ("pbkdf2-sha256", "10900 9200 10000 20300 pbkdf2-hmac-sha256 django"),
    ("pbkdf2-sha512", "12100 7200 20200 pbkdf2-hmac-sha512"),
    ("scram-sha256", "28600 scram-sha-256"),
    ("phpass", "400"),
    ("bcrypt-sha256", "bcrypt_sha256"),
    ("nt", "1000 ntlm"),
    ("lm", "3000"),
    ("md5", "0 raw-md5"),
    ("sha1", "100 101 raw-sha1"),
    ("sha256", "1400 raw-sha256"),
    ("sha512", "1700 raw-sha512"),
    ("ssha", "111 salted-sha1"),
    ("ssha256", "1411"),
    ("ssha512", "1711"),
    ("bsdicrypt", "12400 bsdi"),
    ("tripcode", "16000"),
];

/// A scheme's numbers in hashcat, and its names in John the Ripper where those are not its own.
pub fn aliases(scheme: &dyn Scheme) -> impl Iterator<Item = &'static str> + use<> {
    let row = ALIASES.iter().find(|(name, _)| *name == scheme.about().name);
    row.into_iter().flat_map(|(_, aliases)| aliases.split(' '))
}
