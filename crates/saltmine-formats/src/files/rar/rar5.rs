//! The line for the password check value of a RAR5 archive. Its IV is read, and is no part of the hash.

use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::{Output, Pbkdf2, RAR_EXTRA_ROUNDS};
use crate::{
    CostScale, Encoder, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};
use saltmine_core::characters;
use std::borrow::Cow;

const COSTS: CostScale = CostScale { range: 0..=24, usual: 15 };
const KEPT_CHARACTERS: usize = 127;

pub static RAR5: Scheme = Scheme {
    name: "rar5",
    summary: "archives of RAR 5 and later",
    prefixes: &["$rar5$"],
    kdf: at(COSTS.usual),
    read,
    write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$rar5$16$38466361001011015181344360681307$15$00000000000000000000000000000000$8$cc7a30583e62676a",
    },
    extras: Extras {
        aliases: &["13000"],
        costs: Some(COSTS),
        new: |_, cost, random| Setting::new(at(cost), random),
        encoder: &KEPT,
        ..Extras::NONE
    },
};

static KEPT: Encoder = Encoder {
    name: "RAR's 127 characters",
    change: Some(kept),
    reported: Some(|guess| vec![kept(guess).into()]),
    takes_unicode: true,
    ..Encoder::AS_TYPED
};

const fn at(cost: u32) -> Kdf {
    Kdf::Pbkdf2(Pbkdf2 {
        function: Function::Sha256,
        rounds: (1 << cost) + RAR_EXTRA_ROUNDS,
        output: Output::Folded,
    })
}

/// The password as the archiver keeps it.
fn kept(password: &[u8]) -> Cow<'_, [u8]> {
    if password.len() <= KEPT_CHARACTERS && password.is_ascii() {
        return password.into();
    }
    let kept: String = characters(password).chars().take(KEPT_CHARACTERS).collect();
    kept.into_bytes().into()
}

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let mut fields = scheme.after_prefix(text)?.splitn(6, '$');
    let [_, salt, cost, _, _, check] = std::array::from_fn(|_| fields.next().unwrap_or(""));
    let salt = text::exact_hex("salt", salt, 16)?;
    let cost = cost.parse().ok().filter(|cost| COSTS.range.contains(cost));
    let cost =
        cost.ok_or(Malformed::Spelling { field: "count of iterations", expected: "2^0 to 2^24" })?;
    let check = text::exact_hex("check value", check, 8).and_then(|check| {
        Some(check)
            .filter(|check| *check != [0; 8])
            .ok_or(Malformed::Rule("the check value is all zeros, and no password's"))
    });
    Ok(Reading::new(at(cost), salt, check))
}

fn write(Hash { scheme, setting, digest, verifier }: &Hash) -> String {
    if let Some(verifier) = verifier {
        return verifier.text(setting, digest);
    }
    let [salt, iv, check] = [&setting.salt, &[0; 16][..], digest].map(hex::encode);
    let cost = (Pbkdf2::of(setting.kdf).rounds - RAR_EXTRA_ROUNDS).ilog2();
    format!("{}16${salt}${cost}${iv}$8${check}", scheme.prefixes[0])
}
