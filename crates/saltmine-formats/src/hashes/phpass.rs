//! phpass's portable hash, and Drupal's copy of it.

use crate::kdf::crypt::{Crypt, Kind};
use crate::kdf::digest::Function;
use crate::{
    Advice, CostScale, Encoder, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector,
    text,
};

const SALT_BYTES: usize = Kind::Phpass.longest_salt();
const COSTS: CostScale = CostScale { range: 7..=30, usual: 11 };
const ADVICE: Advice = Advice::Imposed(
    "a GPU makes millions of guesses a second",
    "Update the application: WordPress 6.8 and phpBB 3.1 move to bcrypt at each login.",
);

pub static PHPASS: Scheme = Scheme {
    name: "phpass",
    summary: "WordPress before 6.8, phpBB 3",
    // phpBB writes the second.
    prefixes: &["$P$", "$H$"],
    kdf: Kdf::Crypt(at(Kind::Phpass, COSTS.usual)),
    read,
    write,
    advice: |_| Some(ADVICE),
    vector: Vector {
        source: "passlib",
        password: "letmein",
        hash: "$P$5B4CzZ8dMUXk/RNBTwfiKuQRkLxBPW/",
    },
    extras: Extras { aliases: &["400"], costs: Some(COSTS), new, ..Extras::NONE },
};

pub static DRUPAL7: Scheme = DRUPAL;

/// What an upgrade makes of the bare MD5 of Drupal 6.
pub static DRUPAL7_MD5: Scheme = Scheme {
    name: "drupal7-md5",
    summary: "Drupal 7, for passwords that were set in Drupal 6",
    prefixes: &["U$S$", "U$P$", "U$H$"],
    vector: Vector {
        source: "Python's hashlib",
        password: "dragon",
        hash: "U$S$92ufwOvH0OJeKt4xDxgErvuWD4ol2aOMVZkK3Ez0REBme4i201KK",
    },
    extras: Extras { aliases: &[], encoder: &MD5_IN_HEX, ..DRUPAL.extras },
    ..DRUPAL
};

const DRUPAL: Scheme = Scheme {
    name: "drupal7",
    summary: "Drupal 7 to 10.0",
    prefixes: &["$S$"],
    kdf: Kdf::Crypt(at(Kind::Drupal, 14)),
    read,
    write,
    advice: |_| {
        Some(Advice::Imposed(
            "it needs no memory, and a GPU is fast at SHA-512",
            "Update to Drupal 10.1, which moves to bcrypt at each login.",
        ))
    },
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$S$C20340258nzjDWpoQthrdNTR02f0pmev0K/5/Nx80WSkOQcPEQRh",
    },
    extras: Extras {
        aliases: &["7900"],
        costs: Some(CostScale { range: 7..=30, usual: 14 }),
        new,
        is_one_products: true,
        ..Extras::NONE
    },
};

static MD5_IN_HEX: Encoder = Encoder {
    name: "MD5 in hex",
    change: Some(|password| hex::encode(Function::Md5.digest(password)).into_bytes().into()),
    ..Encoder::AS_TYPED
};

fn new(scheme: &Scheme, cost: u32, random: [u8; 16]) -> Setting {
    Setting::new(at(Crypt::of(scheme.kdf).kind, cost), text::random_digits(&random[..SALT_BYTES]))
}

const fn at(kind: Kind, cost: u32) -> Crypt {
    Crypt { kind, rounds: 1 << cost }
}

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let rest = scheme.after_prefix(text)?;
    let cost =
        rest.bytes().next().and_then(text::digit_value).filter(|cost| COSTS.range.contains(cost));
    let cost = cost.ok_or(Malformed::Spelling { field: "cost", expected: "5 to S" })?;
    let (salt, digest) = rest[1..]
        .split_at_checked(SALT_BYTES)
        .ok_or(Malformed::Spelling { field: "salt", expected: "8 characters" })?;
    Ok(match text[..text.len() - rest.len()].ends_with("S$") {
        // Drupal keeps 43 digits, and so two bits of a 33rd byte.
        true => Reading::new(
            at(Kind::Drupal, cost),
            salt,
            text::decode(&text::CRYPT64, "digest", &format!("{digest}."), 33),
        ),
        false => Reading::new(
            at(Kind::Phpass, cost),
            salt,
            text::decode(&text::CRYPT64, "digest", digest, 16),
        ),
    })
}

fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    let cost = char::from(text::DIGITS.as_bytes()[Crypt::of(setting.kdf).rounds.ilog2() as usize]);
    let salt = String::from_utf8_lossy(&setting.salt);
    let is_usual = Crypt::of(setting.kdf).kind == Crypt::of(scheme.kdf).kind;
    format!(
        "{}{cost}{salt}{:.43}",
        scheme.prefixes[usize::from(!is_usual)],
        text::CRYPT64.encode(digest)
    )
}
