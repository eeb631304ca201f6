//! phpass's portable hash.

use crate::kdf::crypt::{Crypt, Kind};
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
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
    kdf: Kdf::Crypt(at(COSTS.usual)),
    read,
    write,
    advice: |_| Some(ADVICE),
    vector: Vector {
        source: "passlib",
        password: "letmein",
        hash: "$P$5B4CzZ8dMUXk/RNBTwfiKuQRkLxBPW/",
    },
    extras: Extras {
        aliases: &["400"],
        costs: Some(COSTS),
        new: |_, cost, random| Setting::new(at(cost), text::random_digits(&random[..SALT_BYTES])),
        ..Extras::NONE
    },
};

const fn at(cost: u32) -> Crypt {
    Crypt { kind: Kind::Phpass, rounds: 1 << cost }
}

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let rest = scheme.after_prefix(text)?;
    let cost =
        rest.bytes().next().and_then(text::digit_value).filter(|cost| COSTS.range.contains(cost));
    let cost = cost.ok_or(Malformed::Spelling { field: "cost", expected: "5 to S" })?;
    let (salt, digest) = rest[1..]
        .split_at_checked(SALT_BYTES)
        .ok_or(Malformed::Spelling { field: "salt", expected: "8 characters" })?;
    Ok(Reading::new(at(cost), salt, text::decode(&text::CRYPT64, "digest", digest, 16)))
}

fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    let cost = char::from(text::DIGITS.as_bytes()[Crypt::of(setting.kdf).rounds.ilog2() as usize]);
    let salt = String::from_utf8_lossy(&setting.salt);
    format!("{}{cost}{salt}{}", scheme.prefixes[0], text::CRYPT64.encode(digest))
}
