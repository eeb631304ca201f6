//! Solaris's SunMD5. It hashes all of its text up to the last `$`.

use super::md5crypt::DIGEST_ORDER;
use super::product::EXTRAS;
use crate::kdf::sunmd5::{LEAST_ROUNDS, SunMd5};
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};

const MORE_ROUNDS: CostScale = CostScale { range: 0..=u32::MAX - LEAST_ROUNDS, usual: 0 };

pub static SUNMD5: Scheme = Scheme {
    name: "sunmd5",
    summary: "Solaris 9 and 10",
    prefixes: &["$md5$", "$md5,"],
    kdf: Kdf::SunMd5(SunMd5 { rounds: LEAST_ROUNDS }),
    read: |scheme, hash| {
        let rest = scheme.after_prefix(hash)?;
        let (more, rest) = rest.strip_prefix("rounds=").map_or(("0", rest), text::field);
        let more = more.parse().ok().filter(|more| MORE_ROUNDS.range.contains(more));
        let more: u32 = more.ok_or(Malformed::Rule("the rounds are not a number"))?;
        let (setting, digest) = match hash.rsplit_once('$') {
            Some((setting, digest)) if rest.contains('$') && !digest.is_empty() => {
                (setting, digest)
            }
            _ => (hash, ""),
        };
        Ok(Reading::new(
            SunMd5 { rounds: LEAST_ROUNDS + more },
            setting,
            text::decode_shuffled(digest, &DIGEST_ORDER),
        ))
    },
    write: |Hash { setting, digest, .. }| {
        format!(
            "{}${}",
            String::from_utf8_lossy(&setting.salt),
            text::encode_shuffled(digest, &DIGEST_ORDER)
        )
    },
    advice: |_| {
        Some(Advice::Imposed(
            "it needs no memory, and a GPU is fast at MD5",
            "Set `CRYPT_DEFAULT=6` in /etc/security/policy.conf.",
        ))
    },
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "$md5$nNWdciOR$$x.umNr4jZqFl8T3Ked1fd/",
    },
    extras: Extras {
        costs: Some(MORE_ROUNDS),
        new: |_, more, random| {
            let start = if more == 0 { "$md5$".into() } else { format!("$md5,rounds={more}$") };
            Setting::new(
                SunMd5 { rounds: LEAST_ROUNDS + more },
                [start.as_bytes(), &text::random_digits(&random[..8]), b"$"].concat(),
            )
        },
        ..EXTRAS
    },
};
