//! Traditional DES crypt, and its two longer forms. None has a marker to speak of.

use crate::kdf::des::{Des, MOST_SEGMENTS, salt_after};
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Parts, Reading, Scheme, Setting, Vector, text,
};

const SEGMENT_DIGITS: usize = 11;

pub static DESCRYPT: Scheme = Scheme {
    name: "descrypt",
    summary: "old Unix, old htpasswd files",
    prefixes: &[],
    kdf: Kdf::Des(Des::Crypt(0)),
    read: |_, text| Ok(Reading::new(Des::Crypt(read_salt(text)?), b"", read_block(&text[2..]))),
    write,
    advice: |_| {
        Some(Advice::Outdated(
            "only 8 characters count, and a GPU makes billions of guesses a second",
        ))
    },
    vector: Vector { source: "libxcrypt 4.4.33", password: "Summer2019!", hash: "abMo/v7YAw2As" },
    extras: Extras {
        aliases: &["1500", "des"],
        new,
        claims: |_, text| is_descrypt(text),
        ..Extras::NONE
    },
};

pub static BIGCRYPT: Scheme = Scheme {
    name: "bigcrypt",
    summary: "HP-UX, Tru64 and SCO",
    prefixes: &[],
    kdf: Kdf::Des(Des::Big(0)),
    read: |_, text| Ok(Reading::new(Des::Big(read_salt(text)?), b"", read_blocks(&text[2..]))),
    write,
    advice: |_| {
        Some(Advice::Outdated(
            "each 8 characters fall on their own, at billions of guesses a second",
        ))
    },
    vector: Vector {
        source: "libxcrypt 4.4.33",
        password: "Summer2019!",
        hash: "abMo/v7YAw2AsXoPpEWgQc8o",
    },
    extras: Extras { new, claims: |_, text| is_bigcrypt(text), parts, ..Extras::NONE },
};

/// Its text is also bigcrypt's for 9 to 16 characters.
pub static CRYPT16: Scheme = Scheme {
    name: "crypt16",
    summary: "Ultrix and Tru64",
    prefixes: &[],
    kdf: Kdf::Des(Des::Sixteen(0)),
    read: |_, text| {
        let digest = read_blocks(text.get(2..).unwrap_or_default())
            .and_then(|digest| text::exactly("digest", digest, 16));
        Ok(Reading::new(Des::Sixteen(read_salt(text)?), b"", digest))
    },
    write,
    advice: BIGCRYPT.advice,
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "0AqLHjFV7g516cd8L3u4hVxI",
    },
    extras: Extras {
        new,
        claims: |_, _| false,
        fits: |_, text| text.len() == 2 + 2 * SEGMENT_DIGITS && is_bigcrypt(text),
        ..Extras::NONE
    },
};

pub static BSDICRYPT: Scheme = Scheme {
    name: "bsdicrypt",
    summary: "BSD/OS, old NetBSD and macOS, and PHP's crypt",
    prefixes: &["_"],
    kdf: Kdf::Des(Des::Extended { rounds: 725, salt: 0 }),
    read: read_extended,
    write: write_extended,
    advice: |_| {
        Some(Advice::Outdated(
            "any password comes down to a key of 56 bits, and a GPU is fast at DES",
        ))
    },
    vector: Vector {
        source: "libxcrypt 4.4.33",
        password: "Summer2019!",
        hash: "_J9..salt9qOiiPGxoa.",
    },
    extras: Extras {
        aliases: &["12400", "bsdi"],
        costs: Some(CostScale { range: 1..=0xff_ffff, usual: 725 }),
        new: |_, rounds, [a, b, c, ..]| {
            Setting::new(Des::Extended { rounds, salt: u32::from_le_bytes([a, b, c, 0]) }, b"")
        },
        // Many names begin with an underscore too.
        claims: |_, text| {
            text.len() == 20
                && text.strip_prefix('_').is_some_and(|rest| rest.bytes().all(text::is_crypt64))
        },
        ..Extras::NONE
    },
};

pub fn has_no_marker(scheme: &Scheme) -> bool {
    [&DESCRYPT, &BIGCRYPT, &BSDICRYPT].contains(&scheme)
}

fn is_descrypt(text: &str) -> bool {
    // Some systems took any two characters as the salt.
    text.len() == 2 + SEGMENT_DIGITS
        && text.bytes().take(2).all(|byte| byte.is_ascii_graphic())
        && text.bytes().skip(2).all(text::is_crypt64)
}

fn is_bigcrypt(text: &str) -> bool {
    (2..=MOST_SEGMENTS).contains(&(text.len() / SEGMENT_DIGITS))
        && text.len() % SEGMENT_DIGITS == 2
        && text.bytes().all(text::is_crypt64)
        && !text::is_hex(text)
}

fn new(scheme: &Scheme, _: u32, [low, high, ..]: [u8; 16]) -> Setting {
    Setting::new(
        Des::of(scheme.kdf).with_salt(u32::from(u16::from_le_bytes([low, high])) % 4096),
        b"",
    )
}

fn read_salt(text: &str) -> Result<u32, Malformed> {
    let digit = |i: usize| text.as_bytes().get(i).copied().and_then(text::digit_value);
    let (low, high) = digit(0).zip(digit(1)).ok_or(Malformed::Rule(
        "the salt is not two of ./0-9A-Za-z, and systems differ in how they read others",
    ))?;
    Ok(low | high << 6)
}

/// Decodes the 11 characters of a block of DES.
pub fn read_block(text: &str) -> Result<Vec<u8>, Malformed> {
    let digest = text::decode(&text::HIGH_FIRST64, "digest", text, 8)?;
    // With no prefix to go by, this is what tells a hash from most words of its length.
    if text::HIGH_FIRST64.encode(&digest) != text {
        return Err(Malformed::Rule("no password gives its last character"));
    }
    Ok(digest)
}

fn read_blocks(text: &str) -> Result<Vec<u8>, Malformed> {
    if !text.is_ascii() || !(1..=MOST_SEGMENTS * SEGMENT_DIGITS).contains(&text.len()) {
        return Err(Malformed::Rule("it is not 1 to 16 digests of 11 characters"));
    }
    let segment = |at: usize| read_block(&text[at..text.len().min(at + SEGMENT_DIGITS)]);
    let segments = (0..text.len()).step_by(SEGMENT_DIGITS).map(segment);
    Ok(segments.collect::<Result<Vec<_>, _>>()?.concat())
}

fn write(Hash { setting, digest, .. }: &Hash) -> String {
    let salt = text::CRYPT64.encode(&Des::of(setting.kdf).salt().to_le_bytes());
    let segments = digest.chunks(8).map(|segment| text::HIGH_FIRST64.encode(segment));
    format!("{}{}", &salt[..2], String::from_iter(segments))
}

fn parts(Hash { setting, digest, .. }: &Hash) -> Option<Parts> {
    let salts = [Des::of(setting.kdf).salt()].into_iter().chain(digest.chunks(8).map(salt_after));
    let part = |(digest, salt): (&[u8], u32)| {
        Some(Hash::of(&DESCRYPT, Setting::new(Des::Crypt(salt), b""), digest.into()))
    };
    Some(Parts { of: &BIGCRYPT, hashes: digest.chunks(8).zip(salts).map(part).collect() })
}

fn read_extended(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let (setting, digest) = scheme
        .after_prefix(text)?
        .split_at_checked(8)
        .ok_or(Malformed::Rule("the count and salt are cut short"))?;
    let bytes = text::decode(&text::CRYPT64, "setting", setting, 6)?;
    let [count, salt] =
        [0, 3].map(|i| u32::from_le_bytes([bytes[i], bytes[i + 1], bytes[i + 2], 0]));
    // libxcrypt does the same.
    let warning = (count == 0).then(|| "a count of 0 is taken as 1".into());
    Ok(Reading {
        warning,
        ..Reading::new(Des::Extended { rounds: count.max(1), salt }, b"", read_block(digest))
    })
}

fn write_extended(Hash { setting, digest, .. }: &Hash) -> String {
    let des = Des::of(setting.kdf);
    let [count, salt] = [des.encryptions(), des.salt()]
        .map(|number| text::CRYPT64.encode(&number.to_le_bytes()[..3]));
    format!("_{count}{salt}{}", text::HIGH_FIRST64.encode(digest))
}
