//! NetBSD's chain of HMAC-SHA-1. Its first message is the salt, the prefix and the rounds.

use super::product::EXTRAS;
use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::{Output, Pbkdf2};
use crate::{Advice, CostScale, Extras, Hash, Kdf, Reading, Scheme, Setting, Vector, text};

const USUAL: Pbkdf2 = Pbkdf2 { function: Function::Sha1, rounds: 20_000, output: Output::LastHmac };
/// The first byte comes twice, to fill the last digits.
const DIGEST_ORDER: [usize; 21] =
    [2, 1, 0, 5, 4, 3, 8, 7, 6, 11, 10, 9, 14, 13, 12, 17, 16, 15, 0, 19, 18];

pub static SHA1CRYPT: Scheme = Scheme {
    name: "sha1crypt",
    summary: "NetBSD, Junos",
    prefixes: &["$sha1$"],
    kdf: Kdf::Pbkdf2(USUAL),
    read: |scheme, hash| {
        let [rounds, salt, digest] = text::fields(scheme.after_prefix(hash)?, '$');
        let Setting { kdf, salt, .. } = setting(text::iterations(rounds)?, salt.as_bytes());
        Ok(Reading::new(
            kdf,
            salt,
            text::decode_shuffled(digest, &DIGEST_ORDER).map(|digest| digest[..20].into()),
        ))
    },
    write: |Hash { setting, digest, .. }| {
        let (rounds, first) =
            (Pbkdf2::of(setting.kdf).rounds, String::from_utf8_lossy(&setting.salt));
        format!(
            "$sha1${rounds}${}${}",
            text::field(&first).0,
            text::encode_shuffled(digest, &DIGEST_ORDER)
        )
    },
    advice: |kdf| {
        (Pbkdf2::of(kdf).rounds < 650_000)
            .then_some(Advice::LowCost("Use Argon2id, or 1,300,000 rounds or more."))
    },
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "$sha1$101$ZL2Qz2.r$aZY9FegjRe1Ic6MeNQumNHewiMM3",
    },
    extras: Extras {
        aliases: &["15100"],
        costs: Some(CostScale { range: 4..=u32::MAX, usual: USUAL.rounds }),
        new: |_, rounds, random| setting(rounds, &text::random_digits(&random[..8])),
        ..EXTRAS
    },
};

fn setting(rounds: u32, salt: &[u8]) -> Setting {
    Setting::new(Pbkdf2 { rounds, ..USUAL }, [salt, format!("$sha1${rounds}").as_bytes()].concat())
}
