//! The rarer functions, in one pass.

use super::product::{EXTRAS, IN_HEX, TAGGED, after_any_tag, fits_in_hex, work};
use crate::kdf::digest::Function::{self, *};
use crate::kdf::expression::Term::{self, Hash, Password, Salt, Text, Utf16Be};
use crate::{Extras, Reading, Scheme, Vector, text};
use data_encoding::BASE64;

const fn plain(
    name: &'static str,
    summary: &'static str,
    prefixes: &'static [&str],
    aliases: &'static [&str],
    term: &'static Term,
    vector: Vector,
) -> Scheme {
    let extras = Extras { aliases, fits: fits_in_hex, is_one_products: false, ..TAGGED };
    Scheme {
        name,
        summary,
        prefixes,
        kdf: work(term),
        write: |hash| hex::encode(&hash.digest),
        vector,
        extras,
        ..IN_HEX
    }
}

const WEB: &str = "web applications";

pub static MD4: Scheme = plain(
    "md4",
    "Dovecot, old applications",
    &["$MD4$", "{PLAIN-MD4}"],
    &["900", "raw-md4"],
    &Hash(Md4, &[Password]),
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "afe04867ec7a3845145579a95f72eca7",
    },
);
pub static RIPEMD160: Scheme = plain(
    "ripemd160",
    WEB,
    &["$ripemd$"],
    &["6000", "ripemd-160"],
    &Hash(Ripemd160, &[Password]),
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "012cb9b334ec1aeb71a9c8ce85586082467f7eb6",
    },
);
pub static SHA224: Scheme = plain(
    "sha224",
    WEB,
    &["$SHA224$"],
    &["1300", "raw-sha224"],
    &Hash(Sha224, &[Password]),
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "e4fa1555ad877bf0ec455483371867200eee89550a93eff2f95a6198",
    },
);
pub static SHA3_224: Scheme = plain(
    "sha3-224",
    WEB,
    &[],
    &["17300"],
    &Hash(Sha3_224, &[Password]),
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "412ef78534ba6ab0e9b1607d3e9767a25c1ea9d5e83176b4c2817a6c",
    },
);
pub static SHA3_256: Scheme = plain(
    "sha3-256",
    WEB,
    &[],
    &["17400"],
    &Hash(Sha3_256, &[Password]),
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "d60fcf6585da4e17224f58858970f0ed5ab042c3916b76b0b828e62eaf636cbd",
    },
);
pub static SHA3_384: Scheme = plain(
    "sha3-384",
    WEB,
    &[],
    &["17500"],
    &Hash(Sha3_384, &[Password]),
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "983ba28532cc6320d04f20fa485bcedb38bddb666eca5f1e5aa279ff1c6244fe5f83cf4bbf05b95ff378dd2353617221",
    },
);
pub static SHA3_512: Scheme = plain(
    "sha3-512",
    WEB,
    &[],
    &["17600", "raw-sha3"],
    &Hash(Sha3_512, &[Password]),
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "7c2dc1d743735d4e069f3bda85b1b7e9172033dfdd8cd599ca094ef8570f3930c3f2c0b7afc8d6152ce4eaad6057a2ff22e71934b3a3dd0fb55a7fc84a53144e",
    },
);

pub static SHA384: Scheme = Scheme {
    read: |scheme, hash| match text::after_tag(hash, &["{SHA384}"]) {
        Some(rest) => Ok(Reading::new(
            scheme.kdf,
            b"",
            text::exactly("digest", text::decode_base64("digest", rest)?, 48),
        )),
        None => (IN_HEX.read)(scheme, hash),
    },
    ..plain(
        "sha384",
        "LDAP, web applications",
        &["$SHA384$", "{SHA384}"],
        &["10800", "raw-sha384"],
        &Hash(Sha384, &[Password]),
        Vector {
            source: "hashcat 6.2.6's examples",
            password: "hashcat",
            hash: "07371af1ca1fca7c6941d2399f3610f1e392c56c6d73fddffe38f18c430a2817028dae1ef09ac683b62148a2c8757f42",
        },
    )
};

pub static SSHA384: Scheme = Scheme {
    name: "ssha384",
    summary: "LDAP",
    prefixes: &["{SSHA384}"],
    kdf: work(&Hash(Sha384, &[Password, Salt])),
    read: |scheme, hash| {
        let mut digest = text::decode_base64("digest", after_any_tag(scheme, hash))?;
        let salt = digest.split_off(digest.len().min(Function::Sha384.bytes()));
        Ok(Reading::new(scheme.kdf, salt, text::exactly("digest", digest, 48)))
    },
    write: |hash| {
        format!("{{SSHA384}}{}", BASE64.encode(&[&hash.digest[..], &hash.setting.salt].concat()))
    },
    vector: Vector {
        source: "Python's hashlib",
        password: "letmein",
        hash: "{SSHA384}fg8n5ivmQLpiY8n44oDMUOkv+gJoPnjQCyVN+uKl7Qg/6P2Jlj6oywnrwGIuPZ/rc2FsdHNhbHQ=",
    },
    ..IN_HEX
};

pub static NETSCAPE_MD5: Scheme = Scheme {
    name: "ns-mta-md5",
    summary: "Netscape's mail server, in 389-ds and OpenLDAP",
    prefixes: &["{NS-MTA-MD5}"],
    kdf: work(&Hash(Md5, &[Salt, Text(&[0x59]), Password, Text(&[0xf7]), Salt])),
    read: |scheme, hash| {
        let (digest, salt) = after_any_tag(scheme, hash).split_at_checked(32).unwrap_or_default();
        Ok(Reading::new(scheme.kdf, salt, text::exact_hex("digest", digest, 16)))
    },
    write: |hash| {
        format!(
            "{{NS-MTA-MD5}}{}{}",
            hex::encode(&hash.digest),
            String::from_utf8_lossy(&hash.setting.salt)
        )
    },
    vector: Vector {
        source: "Python's hashlib",
        password: "letmein",
        hash: "{NS-MTA-MD5}328e98b6cade95443231d8c4c139b9b50123456789abcdef0123456789abcdef",
    },
    ..IN_HEX
};

pub static RPA: Scheme = Scheme {
    name: "rpa",
    summary: "Dovecot before 2.3.12",
    prefixes: &["{RPA}"],
    kdf: work(&Hash(Md5, &[Utf16Be(&Password)])),
    vector: Vector {
        source: "Python's hashlib",
        password: "letmein",
        hash: "{RPA}81961b0be751b472f729403d36c2e508",
    },
    extras: Extras { encoder: &super::digests::CHARACTERS, ..TAGGED },
    ..IN_HEX
};

pub static HTDIGEST: Scheme = Scheme {
    name: "htdigest",
    summary: "Apache's htdigest, Dovecot's DIGEST-MD5",
    // The salt is the name and the realm, each with a colon after it.
    prefixes: &["$htdigest$"],
    kdf: work(&Hash(Md5, &[Salt, Password])),
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "$htdigest$9fbd0c38355e98376686313f14688b12$HEX$616e6e3a696e7472616e65743a",
    },
    extras: EXTRAS,
    ..IN_HEX
};
