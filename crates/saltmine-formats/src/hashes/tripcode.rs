//! The tripcodes of message boards: descrypt's last 10 characters, with a salt taken from the key.

use super::descrypt::read_block;
use crate::kdf::des::Des;
use crate::{Advice, Encoder, Extras, Kdf, Malformed, Reading, Scheme, Vector, text};

/// What Japanese boards put before one.
const PREFIX: &str = "◆";
const LENGTH: usize = 10;

/// The signatures of message boards.
pub static TRIPCODE: Scheme = Scheme {
    name: "tripcode",
    summary: "the signatures of message boards",
    prefixes: &[PREFIX],
    kdf: Kdf::Des(Des::Tripcode),
    read: |_, text| {
        Ok(Reading::new(Des::Tripcode, b"", read_digest(text.strip_prefix(PREFIX).unwrap_or(text))))
    },
    write: |hash| text::HIGH_FIRST64.encode(&hash.digest)[1..].into(),
    advice: |_| {
        Some(Advice::Imposed(
            "only 8 bytes count, and a GPU makes billions of guesses a second",
            "Use the board's secure tripcodes.",
        ))
    },
    vector: Vector { source: "hashcat 6.2.6's examples", password: "hashcat", hash: "pfaRCwDe0U" },
    extras: Extras {
        aliases: &["16000"],
        fits: |_, text| text.len() == LENGTH && read_digest(text).is_ok(),
        encoder: &KEY,
        ..Extras::NONE
    },
};

static KEY: Encoder = Encoder {
    name: "a tripcode's key",
    reported: Some(|guess| {
        vec![guess.get(..8).filter(|start| start.is_ascii()).unwrap_or(guess).into()]
    }),
    ..Encoder::AS_TYPED
};

fn read_digest(text: &str) -> Result<Vec<u8>, Malformed> {
    match text.chars().count() {
        LENGTH => read_block(&format!(".{text}")),
        found => Err(Malformed::Length {
            field: "tripcode",
            found,
            expected: LENGTH,
            unit: "characters",
        }),
    }
}
