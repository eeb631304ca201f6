//! Atlassian's hash: a salt and a key of PBKDF2-SHA-1, in one piece of base 64.

use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::Pbkdf2;
use crate::{Advice, Extras, Hash, Kdf, Reading, Scheme, Vector, text};
use data_encoding::BASE64;

pub static ATLASSIAN: Scheme = Scheme {
    name: "atlassian",
    summary: "Jira, Confluence and Crowd",
    prefixes: &["{PKCS5S2}"],
    kdf: Kdf::Pbkdf2(Pbkdf2::new(Function::Sha1, 10_000, 32)),
    read: |scheme, hash| {
        let both = text::decode(&BASE64, "hash", scheme.after_prefix(hash)?, 48)?;
        Ok(Reading::new(scheme.kdf, &both[..16], Ok(both[16..].into())))
    },
    write: |Hash { setting, digest, .. }| {
        format!("{{PKCS5S2}}{}", BASE64.encode(&[&setting.salt[..], digest].concat()))
    },
    advice: |_| Some(Advice::Imposed("its cost is fixed and low", "Sign in through a directory.")),
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "{PKCS5S2}NTczNTY0NDY2NjQyNzU1Mx8gGiRGobaZYwumctGHbn2ZOHB8LkwzH+Z1gkWfy1zD",
    },
    extras: Extras { aliases: &["12001"], ..Extras::NONE },
};
