//! LAN Manager's hash, and each of its halves, which may come from either half of a guess.

pub mod code_pages;

use crate::kdf::des::{self, Des};
use crate::{
    Advice, Encoder, Extras, Hash, Kdf, Malformed, Parts, Reading, Scheme, Setting, Vector, text,
};
use saltmine_core::as_unicode;

/// What John the Ripper marks one with.
const PREFIX: &str = "$LM$";
/// What no characters give. It is all that Windows stores where it has no LM hash.
pub const EMPTY_HALF: [u8; 8] = 0xaad3b435b51404ee_u64.to_be_bytes();
const ADVICE: Advice = Advice::Imposed(
    "a GPU tries every password in minutes",
    "Enable the policy \"Do not store LAN Manager hash value on next password change\", \
     and have each password changed.",
);
const EXTRAS: Extras = Extras {
    claims: |scheme, text| {
        text.strip_prefix(PREFIX).is_some_and(|digits| (digits.len() > 16) == (*scheme == LM))
    },
    fits: |scheme, text| text.len() == 2 * digest_bytes(scheme) && text::is_hex(text),
    revision: 1,
    ..Extras::NONE
};

pub static LM: Scheme = Scheme {
    name: "lm",
    summary: "Windows before Vista, and accounts that date from it",
    prefixes: &[PREFIX],
    kdf: Kdf::Des(Des::Lm),
    read,
    write: |hash| hex::encode(&hash.digest),
    advice: |_| Some(ADVICE),
    vector: Vector {
        source: "passlib 1.9.6",
        password: "Summer2019!",
        hash: "6f59ad55de3e78e26b6aa64cbc37a473",
    },
    extras: Extras { aliases: &["3000"], encoder: &WHOLE, parts, ..EXTRAS },
};

pub static LM_HALF: Scheme = Scheme {
    name: "lm-half",
    summary: "each half of an LM hash, which is attacked on its own",
    prefixes: &[PREFIX],
    kdf: Kdf::Des(Des::LmHalf),
    read,
    write: |hash| hex::encode(&hash.digest),
    advice: |_| Some(ADVICE),
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "299bd128c1101fd6",
    },
    extras: Extras { encoder: &HALVES, ..EXTRAS },
};

static WHOLE: Encoder = Encoder {
    name: "LM",
    respell: Some(code_pages::spellings),
    reported: Some(|guess| upper_cased(guess, 2 * des::LM_HALF)),
    ..Encoder::AS_TYPED
};
static HALVES: Encoder = Encoder {
    name: "LM's halves",
    reported: Some(|guess| upper_cased(guess, des::LM_HALF)),
    ..WHOLE
};

fn digest_bytes(scheme: &Scheme) -> usize {
    if *scheme == LM { 16 } else { 8 }
}

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let digits = text.strip_prefix(PREFIX).unwrap_or(text);
    Ok(Reading::new(scheme.kdf, b"", text::exact_hex("digest", digits, digest_bytes(scheme))))
}

/// What counts of `guess`, in pieces of so many `characters`.
fn upper_cased(guess: &[u8], characters: usize) -> Vec<Vec<u8>> {
    let mut passwords = Vec::new();
    for upper in as_unicode(guess).map(code_pages::upper_cases).unwrap_or_default() {
        passwords.extend(upper.chunks(characters).map(|part| String::from_iter(part).into_bytes()));
    }
    let upper = LM.significant(guess).to_ascii_uppercase();
    passwords.extend(upper.chunks(characters).map(<[u8]>::to_vec));
    passwords.extend(guess.is_empty().then(Vec::new));
    passwords
}

fn parts(hash: &Hash) -> Option<Parts> {
    let half = |digest: &[u8]| {
        (digest != EMPTY_HALF)
            .then(|| Hash::of(&LM_HALF, Setting::new(Des::LmHalf, b""), digest.into()))
    };
    Some(Parts { of: &LM, hashes: hash.digest.chunks(8).map(half).collect() })
}
