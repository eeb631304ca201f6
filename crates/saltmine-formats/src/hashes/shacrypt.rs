//! sha256crypt (`$5$`) and sha512crypt (`$6$`).

use crate::kdf::crypt::{Crypt, Kind, SHA_ROUNDS};
use crate::sources::System;
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};

const ROUNDS: CostScale = CostScale { range: SHA_ROUNDS, usual: 5000 };
const EXTRAS: Extras = Extras {
    costs: Some(ROUNDS),
    new: |scheme, rounds, random| {
        Setting::new(Crypt { rounds, ..Crypt::of(scheme.kdf) }, text::random_digits(&random))
    },
    ..Extras::NONE
};

pub static SHA256CRYPT: Scheme = Scheme {
    name: "sha256crypt",
    summary: "Linux, Solaris",
    prefixes: &["$5$"],
    kdf: Kdf::Crypt(Crypt { kind: Kind::Sha256, rounds: ROUNDS.usual }),
    read,
    write,
    advice,
    vector: Vector {
        source: "libxcrypt 4.4.33",
        password: "Summer2019!",
        hash: "$5$rounds=1000$salt$By7hu1t.IUeTY5lQucmeHTqzlES1mER2BZmi7RVeeM2",
    },
    extras: Extras {
        aliases: &["7400"],
        claims: |_, text| text.starts_with("$5$") && !super::mysql::has_sha256_salt(text),
        ..EXTRAS
    },
};

pub static SHA512CRYPT: Scheme = Scheme {
    name: "sha512crypt",
    summary: "Red Hat, SUSE, and most Linux until 2021",
    prefixes: &["$6$"],
    kdf: Kdf::Crypt(Crypt { kind: Kind::Sha512, rounds: ROUNDS.usual }),
    read,
    write,
    advice,
    vector: Vector {
        source: "libxcrypt 4.4.33",
        password: "Summer2019!",
        hash: "$6$rounds=1000$salt$A.tQXAFXEQ652oWV6/Xl2dW7EYCXl9U7XgpP2ROWhQbN76Sku51ZC073Ziqq954UpgMW2q4o1Qs1Wjdj0/Pl..",
    },
    extras: Extras {
        aliases: &["1800"],
        claims: |_, text| text.starts_with("$6$") && !super::mosquitto::is_padded(text),
        best_on: &[System::Router],
        ..EXTRAS
    },
};

/// Digests are written in triples of bytes, each rotated further than the last.
pub fn digest_order(kind: Kind) -> Vec<usize> {
    let (bytes, rotation) = if kind == Kind::Sha256 { (32, 2) } else { (64, 1) };
    let third = bytes / 3;
    let triple = |i: usize| [2, 1, 0].map(|j| i + (j + i * rotation) % 3 * third);
    (0..third).flat_map(triple).chain(3 * third..bytes).collect()
}

/// The rounds that `text` asks for, held within the range as the original code does.
fn read_rounds(text: &str) -> Result<(u32, Option<String>), Malformed> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Malformed::Rule("the rounds are not a number"));
    }
    let rounds = text.parse().unwrap_or(u32::MAX).clamp(*ROUNDS.range.start(), *ROUNDS.range.end());
    let warning = || format!("libxcrypt refuses rounds={text}; it is tested as rounds={rounds}");
    Ok((rounds, (rounds.to_string() != text).then(warning)))
}

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let (text, kind) = (scheme.after_prefix(text)?, Crypt::of(scheme.kdf).kind);
    let ((rounds, warning), text) = match text.strip_prefix("rounds=").map(text::field) {
        Some((rounds, rest)) => (read_rounds(rounds)?, rest),
        None => ((ROUNDS.usual, None), text),
    };
    let (salt, digest) = text::plain_salt(text, kind.longest_salt())?;
    let digest = text::decode_shuffled(digest, &digest_order(kind));
    Ok(Reading { warning, ..Reading::new(Crypt { kind, rounds }, salt, digest) })
}

fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    let (Crypt { kind, rounds }, salt) =
        (Crypt::of(setting.kdf), String::from_utf8_lossy(&setting.salt));
    let is_implied = rounds == ROUNDS.usual && !salt.starts_with("rounds=");
    let rounds = if is_implied { String::new() } else { format!("rounds={rounds}$") };
    let digest = text::encode_shuffled(digest, &digest_order(kind));
    format!("{}{rounds}{salt}${digest}", scheme.prefixes[0])
}

fn advice(kdf: Kdf) -> Option<Advice> {
    (Crypt::of(kdf).rounds < 200_000)
        .then_some(Advice::LowCost("Use yescrypt or Argon2id, or else 500,000 rounds or more."))
}
