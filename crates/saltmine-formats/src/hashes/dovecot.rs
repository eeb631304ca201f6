//! What Dovecot stores for its mechanisms of challenge and response.

use super::product::{IN_HEX, TAGGED, after_any_tag, work};
use crate::kdf::digest::Function::{Md4, Md5, Sha1};
use crate::kdf::expression::Expression;
use crate::kdf::expression::Term::{self, Fold, Hash, Last, Password, Pick, Salt};
use crate::{CostScale, Extras, Kdf, Malformed, Reading, Scheme, Setting, Vector, text};

pub static CRAM_MD5: Scheme = Scheme {
    name: "cram-md5",
    summary: "Dovecot",
    prefixes: &["{CRAM-MD5}", "{HMAC-MD5}"],
    kdf: work(&Term::CramMd5),
    vector: Vector {
        source: "doveadm 2.3.19",
        password: "monkey",
        hash: "{CRAM-MD5}48e5abe428ca54f51c0382386e8f200b0229dbd72c61aa92a29f383f68b2d4dd",
    },
    ..IN_HEX
};

/// RFC 2289 takes SHA-1's words as little-endian.
const SWAPPED: &[u8] = &[3, 2, 1, 0, 7, 6, 5, 4];
const CHAINS: [(&str, Expression); 3] = [
    (
        "sha1",
        Expression::new(&Pick(&Fold(&Hash(Sha1, &[Salt, Password])), SWAPPED))
            .then(0, &Pick(&Fold(&Hash(Sha1, &[Last])), SWAPPED)),
    ),
    (
        "md5",
        Expression::new(&Fold(&Hash(Md5, &[Salt, Password]))).then(0, &Fold(&Hash(Md5, &[Last]))),
    ),
    (
        "md4",
        Expression::new(&Fold(&Hash(Md4, &[Salt, Password]))).then(0, &Fold(&Hash(Md4, &[Last]))),
    ),
];

pub static OTP: Scheme = Scheme {
    name: "otp",
    summary: "Dovecot's one-time passwords",
    prefixes: &["{OTP}", "{SKEY}"],
    kdf: Kdf::Expression(CHAINS[0].1),
    read: |scheme, hash| {
        let [function, count, seed, digest] = text::fields(after_any_tag(scheme, hash), ' ');
        let chain = CHAINS.iter().find(|(name, _)| name.eq_ignore_ascii_case(function));
        let (_, chain) =
            chain.ok_or(Malformed::Spelling { field: "function", expected: "sha1, md5 or md4" })?;
        Ok(Reading::new(
            chain.with_steps(text::iterations(count)?),
            seed.to_ascii_lowercase(),
            text::exact_hex("digest", digest, 8),
        ))
    },
    write: |hash| {
        let (own, seed) =
            (Expression::of(hash.setting.kdf), String::from_utf8_lossy(&hash.setting.salt));
        let (function, _) =
            CHAINS.iter().find(|(_, chain)| chain.first == own.first).unwrap_or(&CHAINS[0]);
        format!("{{OTP}}{function} {} {seed} {}", own.steps(), hex::encode(&hash.digest))
    },
    vector: Vector {
        source: "doveadm 2.3.19",
        password: "123456",
        hash: "{OTP}sha1 1024 1e889ee53902ca68 d55f465809ad5783",
    },
    extras: Extras {
        costs: Some(CostScale { range: 3..=1 << 20, usual: 1024 }),
        new: |_, count, random| {
            Setting::new(CHAINS[0].1.with_steps(count), hex::encode(&random[..8]))
        },
        ..TAGGED
    },
    advice: |_| Some(crate::Advice::Outdated("its cost falls with each login")),
};
