//! The pieces that the text of hashes is made of. A `field` is named in words for the user.

use data_encoding::{BitOrder, Encoding};
use saltmine_core::Malformed;
use saltmine_core::crypt64::base64;
use std::sync::LazyLock;

pub use saltmine_core::crypt64::{CRYPT64, DIGITS, digit_value};

/// crypt's digits in the usual order of bits, as descrypt and Cisco write digests.
pub static HIGH_FIRST64: LazyLock<Encoding> =
    LazyLock::new(|| base64(DIGITS, BitOrder::MostSignificantFirst));

/// The base 64 of PHC strings, which have no padding.
pub static PHC64: LazyLock<Encoding> = LazyLock::new(|| {
    base64(&data_encoding::BASE64.specification().symbols, BitOrder::MostSignificantFirst)
});

/// Whether `byte` is one of crypt's digits.
pub fn is_crypt64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'/'
}

/// Whether `text` is `prefix`, in any case, and then so many hex `digits`.
pub fn is_hex_after(text: &str, prefix: &str, digits: usize) -> bool {
    text.len() == prefix.len() + digits && after_tag(text, &[prefix]).is_some_and(is_hex)
}

/// A digest and the salt after it: as John has it, after `$` and perhaps `HEX$`, or else as hashcat
/// does, after a colon and perhaps in `$HEX[..]`.
pub fn digest_and_salt(text: &str) -> Result<(&str, Option<Vec<u8>>), Malformed> {
    let Some((digest, salt)) = text.split_once(['$', ':']) else { return Ok((text, None)) };
    let in_hex =
        salt.strip_prefix("HEX$").or_else(|| salt.strip_prefix("$HEX[")?.strip_suffix(']'));
    Ok((digest, Some(in_hex.map_or_else(|| Ok(salt.into()), |digits| decode_hex("salt", digits))?)))
}

/// `salt` as it follows a digest and `$`.
pub fn john_salt(salt: &[u8]) -> String {
    match str::from_utf8(salt) {
        Ok(text) if text.bytes().all(is_crypt64) => text.into(),
        _ => format!("HEX${}", hex::encode(salt)),
    }
}

/// Whether all of `text` is hex digits.
pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// One of crypt's digits for each `random` byte.
pub fn random_digits(random: &[u8]) -> Vec<u8> {
    random.iter().map(|&byte| DIGITS.as_bytes()[usize::from(byte) % 64]).collect()
}

/// The text up to the next `$` and the text after it, which is empty if there is no `$`.
pub fn field(text: &str) -> (&str, &str) {
    text.split_once('$').unwrap_or((text, ""))
}

/// The first `N` fields, of which the last has all the rest. Those that are missing are empty.
pub fn fields<const N: usize>(text: &str, separator: char) -> [&str; N] {
    let mut fields = text.splitn(N, separator);
    std::array::from_fn(|_| fields.next().unwrap_or(""))
}

/// What follows whichever of `tags` the text begins with, in any case.
pub fn after_tag<'a>(text: &'a str, tags: &[&str]) -> Option<&'a str> {
    tags.iter().find_map(|tag| {
        let (start, rest) = text.split_at_checked(tag.len())?;
        start.eq_ignore_ascii_case(tag).then_some(rest)
    })
}

/// A salt that is taken as text and cut to `most` bytes, and the text after it.
pub fn plain_salt(text: &str, most: usize) -> Result<(&[u8], &str), Malformed> {
    let (salt, rest) = field(text);
    let salt = salt
        .get(..salt.len().min(most))
        .ok_or(Malformed::Rule("the salt is cut within a character"))?;
    Ok((salt.as_bytes(), rest))
}

/// Decodes base 64 that holds exactly `bytes` bytes.
pub fn decode(
    encoding: &Encoding,
    field: &'static str,
    text: &str,
    bytes: usize,
) -> Result<Vec<u8>, Malformed> {
    let (found, expected) = (text.chars().count(), encoding.encode_len(bytes));
    if found != expected {
        return Err(Malformed::Length { field, found, expected, unit: "characters" });
    }
    // Padding may make it shorter.
    exactly(
        field,
        encoding.decode(text.as_bytes()).map_err(|_| Malformed::NotBase64(field))?,
        bytes,
    )
}

/// Decodes the usual base 64, of any length and with or without padding.
pub fn decode_base64(field: &'static str, text: &str) -> Result<Vec<u8>, Malformed> {
    PHC64
        .decode(text.trim_end_matches('=').as_bytes())
        .map_err(|_| Malformed::Spelling { field, expected: "base 64" })
}

/// Decodes hex digits, in either case.
pub fn decode_hex(field: &'static str, text: &str) -> Result<Vec<u8>, Malformed> {
    (data_encoding::HEXLOWER_PERMISSIVE.decode(text.as_bytes()))
        .map_err(|_| Malformed::Spelling { field, expected: "pairs of hex digits" })
}

/// The same, where they hold exactly `bytes` bytes.
pub fn exact_hex(field: &'static str, text: &str, bytes: usize) -> Result<Vec<u8>, Malformed> {
    match (text.chars().count(), 2 * bytes) {
        (found, expected) if found == expected => decode_hex(field, text),
        (found, expected) => Err(Malformed::Length { field, found, expected, unit: "hex digits" }),
    }
}

/// `decoded`, if it has exactly `bytes` bytes.
pub fn exactly(field: &'static str, decoded: Vec<u8>, bytes: usize) -> Result<Vec<u8>, Malformed> {
    let wrong = Malformed::Length { field, found: decoded.len(), expected: bytes, unit: "bytes" };
    Some(decoded).filter(|decoded| decoded.len() == bytes).ok_or(wrong)
}

/// Decodes a digest in crypt's base 64 whose bytes are written in `order`.
pub fn decode_shuffled(text: &str, order: &[usize]) -> Result<Vec<u8>, Malformed> {
    let mut digest = vec![0; order.len()];
    for (byte, &place) in decode(&CRYPT64, "digest", text, order.len())?.into_iter().zip(order) {
        digest[place] = byte;
    }
    Ok(digest)
}

/// Its inverse.
pub fn encode_shuffled(digest: &[u8], order: &[usize]) -> String {
    CRYPT64.encode(&order.iter().map(|&place| digest[place]).collect::<Vec<u8>>())
}

/// A digest whose length is part of its setting.
pub struct AnyLength {
    /// Its length, or the usual one if the text has only a setting.
    pub bytes: u16,
    /// The digest.
    pub digest: Result<Vec<u8>, Malformed>,
}

impl AnyLength {
    const MOST: usize = 1024;

    /// Takes `decoded` if it is empty, or has at least `least` bytes.
    pub fn new(decoded: Vec<u8>, least: usize, usual: u16) -> Result<Self, Malformed> {
        match decoded.len() {
            0 => Ok(Self { bytes: usual, digest: Err(Malformed::Lacks("digest")) }),
            found if (least..=Self::MOST).contains(&found) => {
                Ok(Self { bytes: found as u16, digest: Ok(decoded) })
            }
            found => Err(Malformed::Size { field: "digest", found, least, most: Self::MOST }),
        }
    }

    /// The last field of a PHC string. The `phc` crate would not do: it takes only digests of 10 to
    /// 64 bytes and salts of 8 to 48, and real hashes have others.
    pub fn of_phc(text: &str) -> Result<Self, Malformed> {
        Self::new(decode_base64("digest", text)?, 4, 32)
    }
}

/// The values in a PHC string's costs, such as `m=65536,t=3,p=1`, which come in any order. There
/// are zeros after those that have `names`.
pub fn named_numbers<const N: usize>(
    text: &str,
    names: &[&'static str],
) -> Result<[u32; N], Malformed> {
    let mut numbers = [None; N];
    for pair in text.split(',') {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let place = (names.iter().position(|known| *known == name))
            .ok_or_else(|| Malformed::UnknownCost(names.into()))?;
        let (cost, least, most) = (names[place], 0, u32::MAX);
        let value = value.parse().map_err(|_| Malformed::OutOfRange { cost, least, most })?;
        if numbers[place].replace(value).is_some() {
            return Err(Malformed::RepeatedCost(cost));
        }
    }
    match names.iter().zip(numbers).find(|(_, number)| number.is_none()) {
        Some((name, _)) => Err(Malformed::MissingCost(name)),
        None => Ok(numbers.map(Option::unwrap_or_default)),
    }
}

/// A count of iterations, in decimal.
pub fn iterations(text: &str) -> Result<u32, Malformed> {
    text.parse().map_err(|_| Malformed::Rule("the iterations are not a number from 1 to 2^32 - 1"))
}
