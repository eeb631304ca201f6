//! SCRAM-SHA-256, as PostgreSQL stores it. A digest is the stored key and then the server key.

pub mod others;
pub mod saslprep;

use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::{Output, Pbkdf2};
use crate::{
    Advice, CostScale, Encoder, Extras, Hash, Kdf, Malformed, Reading, Scheme, Vector, text,
};
use data_encoding::BASE64;

const KEY_BYTES: usize = 32;
const USUAL: Pbkdf2 =
    Pbkdf2 { function: Function::Sha256, rounds: 4096, output: Output::ScramKeys };

pub static SCRAM_SHA256: Scheme = Scheme {
    name: "scram-sha256",
    summary: "PostgreSQL",
    prefixes: &["SCRAM-SHA-256$"],
    kdf: Kdf::Pbkdf2(USUAL),
    read,
    write,
    advice,
    vector: Vector {
        source: "PostgreSQL 15",
        password: "Summer2019!",
        hash: "SCRAM-SHA-256$4096:tlqkUYW1YmnxukGLQaV0oQ==$/QDAyRsXAaRFWlf2QGDCyGr92wjVjEZdLE4d7Qr0k0w=:J5oQVZZ2hGGreSrKhQ1okmW5k/M1XZoHF+fwnj+oz84=",
    },
    extras: Extras {
        aliases: &["28600", "scram-sha-256"],
        costs: Some(CostScale { range: 10..=u32::MAX, usual: USUAL.rounds }),
        new: super::pbkdf2::new,
        encoder: &SASLPREP,
        revision: 1,
        ..Extras::NONE
    },
};

static SASLPREP: Encoder =
    Encoder { name: "SASLprep", change: Some(saslprep::prepared), ..Encoder::AS_TYPED };

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let (setting, keys) = text::field(scheme.after_prefix(text)?);
    let (rounds, salt) = setting.split_once(':').ok_or(Malformed::Lacks("salt"))?;
    let (stored, server) = keys.split_once(':').unwrap_or((keys, ""));
    let key = |field, text: &str| {
        text::decode(&text::PHC64, field, text.trim_end_matches('='), KEY_BYTES)
    };
    let digest = key("stored key", stored)
        .and_then(|stored| Ok([stored, key("server key", server)?].concat()));
    Ok(Reading::new(
        Pbkdf2 { rounds: text::iterations(rounds)?, ..USUAL },
        text::decode_base64("salt", salt)?,
        digest,
    ))
}

fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    let (stored, server) = digest.split_at(KEY_BYTES);
    let [salt, stored, server] = [&setting.salt, stored, server].map(|b| BASE64.encode(b));
    format!("{}{}:{salt}${stored}:{server}", scheme.prefixes[0], Pbkdf2::of(setting.kdf).rounds)
}

fn advice(kdf: Kdf) -> Option<Advice> {
    (Pbkdf2::of(kdf).rounds < USUAL.rounds).then_some(Advice::LowCost(
        "Set `scram_iterations` to 4096 or more. Each new connection pays for it.",
    ))
}
