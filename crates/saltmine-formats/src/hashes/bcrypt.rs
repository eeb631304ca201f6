//! bcrypt with its four prefixes, and Django's bcrypt of a SHA-256, in which all of a password counts.

use crate::kdf::bcrypt::{Bcrypt, COSTS, DIGEST_BYTES, Variant};
use crate::{
    Advice, CostScale, Encoder, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector,
    text,
};
use data_encoding::{BitOrder, Encoding};
use saltmine_core::crypt64::base64;
use sha2::{Digest, Sha256};
use std::sync::LazyLock;

const PREFIXES: [&str; 4] = ["$2b$", "$2a$", "$2x$", "$2y$"];
/// What each of those stands for.
const VARIANTS: [Variant; 4] =
    [Variant::Correct, Variant::Guarded, Variant::SignExtending, Variant::Mended];
pub const USUAL: Bcrypt = Bcrypt { cost: 5, variant: Variant::Correct };
pub const EXTRAS: Extras = Extras {
    costs: Some(CostScale { range: COSTS, usual: USUAL.cost }),
    new: |_, cost, random| Setting::new(Bcrypt { cost, ..USUAL }, random),
    ..Extras::NONE
};

/// The usual digits, with the last two moved to the front.
pub static BCRYPT64: LazyLock<Encoding> = LazyLock::new(|| {
    let digits = "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    base64(digits, BitOrder::MostSignificantFirst)
});

pub static BCRYPT: Scheme = Scheme {
    name: "bcrypt",
    summary: "the BSDs, htpasswd -B, web applications",
    prefixes: &PREFIXES,
    kdf: Kdf::Bcrypt(USUAL),
    read: |_, text| read(text),
    write,
    advice,
    vector: Vector {
        source: "libxcrypt 4.4.33",
        password: "Summer2019!",
        hash: "$2b$04$abcdefghijklmnopqrstuuYggtm./ypRqyhVDw4noDLn1ff8l8L66",
    },
    extras: Extras { aliases: &["3200", "bf"], namesakes, ..EXTRAS },
};

pub static BCRYPT_SHA256: Scheme = Scheme {
    name: "bcrypt-sha256",
    summary: "Django",
    prefixes: &["bcrypt_sha256$"],
    kdf: Kdf::Bcrypt(USUAL),
    read: |scheme, text| read(scheme.after_prefix(text)?),
    write: |hash| format!("{}{}", hash.scheme.prefixes[0], write(hash)),
    advice,
    vector: Vector {
        source: "passlib",
        password: "letmein",
        hash: "bcrypt_sha256$$2b$04$Du1umcaUYuAYIL9aNhPuxu/v87AITUq0sGkips1OCis8cG9HSNJ7O",
    },
    extras: Extras { aliases: &["bcrypt_sha256"], encoder: &SHA256_IN_HEX, ..EXTRAS },
};

static SHA256_IN_HEX: Encoder = Encoder {
    name: "SHA-256 in hex",
    change: Some(|password| hex::encode(Sha256::digest(password)).into_bytes().into()),
    ..Encoder::AS_TYPED
};

pub fn read(text: &str) -> Result<Reading, Malformed> {
    let (cost, rest) = text::field(BCRYPT.after_prefix(text)?);
    let variant =
        VARIANTS[PREFIXES.iter().position(|prefix| text.starts_with(prefix)).unwrap_or(0)];
    let (salt, digest) = rest.split_at_checked(22).unwrap_or((rest, ""));
    let salt = text::decode(&BCRYPT64, "salt", salt, 16)?;
    let digest = text::decode(&BCRYPT64, "digest", digest, DIGEST_BYTES);
    Ok(Reading::new(Bcrypt { cost: cost.parse().unwrap_or(0), variant }, salt, digest))
}

pub fn write(Hash { setting, digest, .. }: &Hash) -> String {
    let Bcrypt { cost, variant } = Bcrypt::of(setting.kdf);
    let [salt, digest] = [&setting.salt[..], digest].map(|bytes| BCRYPT64.encode(bytes));
    format!("{}{cost:02}${salt}{digest}", PREFIXES[variant as usize])
}

pub fn advice(kdf: Kdf) -> Option<Advice> {
    match Bcrypt::of(kdf) {
        Bcrypt { variant: Variant::SignExtending, .. } => {
            Some(Advice::Outdated("`$2x$` keeps a bug that weakens passwords outside ASCII"))
        }
        Bcrypt { cost, .. } => (cost < 10).then_some(Advice::LowCost("Raise the cost to 12.")),
    }
}

/// A pot file may have a hash under another of the prefixes that agree on ASCII.
fn namesakes(hash: &Hash, password: &[u8]) -> Vec<Hash> {
    let as_variant = |variant: Variant| {
        let kdf = Bcrypt { variant, ..Bcrypt::of(hash.setting.kdf) };
        hash.under(Setting::new(kdf, &hash.setting.salt[..]))
    };
    let variants = [Variant::Guarded, Variant::Correct, Variant::Mended];
    variants.into_iter().filter(|_| password.is_ascii()).map(as_variant).collect()
}
