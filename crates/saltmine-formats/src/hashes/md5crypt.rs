//! md5crypt (`$1$`), and Apache's copy of it (`$apr1$`).

use crate::kdf::crypt::{Crypt, Kind, MD5_ROUNDS};
use crate::sources::System;
use crate::{Advice, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text};

const LONGEST_SALT: usize = Kind::Md5.longest_salt();
pub const DIGEST_ORDER: [usize; 16] = [12, 6, 0, 13, 7, 1, 14, 8, 2, 15, 9, 3, 5, 10, 4, 11];
const ADVICE: Advice =
    Advice::Outdated("its cost is fixed, and a GPU makes millions of guesses a second");

pub static MD5CRYPT: Scheme = Scheme {
    name: "md5crypt",
    summary: "older Linux and BSD, Cisco type 5",
    prefixes: &["$1$"],
    kdf: Kdf::Crypt(Crypt { kind: Kind::Md5, rounds: MD5_ROUNDS }),
    read,
    write,
    advice: |_| Some(ADVICE),
    vector: Vector {
        source: "libxcrypt 4.4.33",
        password: "Summer2019!",
        hash: "$1$saltsalt$ePR7Nlo/t8mADbWQcQwYe0",
    },
    extras: Extras { aliases: &["500", "md5crypt-long"], new, ..Extras::NONE },
};

pub static APR1: Scheme = Scheme {
    name: "apr1",
    summary: "the default of Apache's htpasswd",
    prefixes: &["$apr1$"],
    kdf: Kdf::Crypt(Crypt { kind: Kind::Apr1, rounds: MD5_ROUNDS }),
    read,
    write,
    advice: |_| Some(ADVICE),
    vector: Vector {
        source: "Apache's manual",
        password: "myPassword",
        hash: "$apr1$r31.....$HqJZimcKQFAMYayBlzkrA/",
    },
    extras: Extras { aliases: &["1600"], new, implies: Some(System::Apache), ..Extras::NONE },
};

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let (salt, digest) = text::plain_salt(scheme.after_prefix(text)?, LONGEST_SALT)?;
    Ok(Reading::new(scheme.kdf, salt, text::decode_shuffled(digest, &DIGEST_ORDER)))
}

fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    let salt = String::from_utf8_lossy(&setting.salt);
    format!("{}{salt}${}", scheme.prefixes[0], text::encode_shuffled(digest, &DIGEST_ORDER))
}

fn new(scheme: &Scheme, _: u32, random: [u8; 16]) -> Setting {
    Setting::new(scheme.kdf, text::random_digits(&random[..LONGEST_SALT]))
}
