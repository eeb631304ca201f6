//! The pieces that crypt's hash strings are made of.

use data_encoding::{BitOrder, Encoding, Specification};
use std::borrow::Cow;
use std::sync::LazyLock;

/// crypt's 64 digits, in order of value.
pub const DIGITS: &str = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// crypt's base 64, which takes bits from the least significant on.
pub static CRYPT64: LazyLock<Encoding> =
    LazyLock::new(|| base64(DIGITS, BitOrder::LeastSignificantFirst));

/// Spare bits in the last digit are ignored: some systems do, so such a hash may be in use.
pub fn base64(digits: &str, bit_order: BitOrder) -> Encoding {
    let mut specification = Specification::new();
    specification.symbols.push_str(digits);
    specification.bit_order = bit_order;
    specification.check_trailing_bits = false;
    specification.encoding().expect("64 distinct digits")
}

pub fn digit_value(digit: u8) -> Option<u32> {
    DIGITS.bytes().position(|known| known == digit).map(|value| value as u32)
}

pub fn is_crypt64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'/'
}

pub fn random_digits(random: &[u8]) -> Vec<u8> {
    random.iter().map(|&byte| DIGITS.as_bytes()[usize::from(byte) % 64]).collect()
}

/// Decodes the field called `what`, which holds exactly `bytes` bytes.
pub fn decode(
    encoding: &Encoding,
    what: &str,
    text: &str,
    bytes: usize,
) -> Result<Vec<u8>, String> {
    let (found, expected) = (text.chars().count(), encoding.encode_len(bytes));
    if found != expected {
        return Err(format!("the {what} has {found} characters instead of {expected}"));
    }
    encoding
        .decode(text.as_bytes())
        .map_err(|_| format!("the {what} has a character outside base 64"))
}

/// Decodes the 11 characters of a block of DES.
pub fn des_digest(text: &str) -> Result<Vec<u8>, String> {
    let digest = decode(&HIGH_FIRST64, "digest", text, 8)?;
    // With no prefix to go by, this is what tells a hash from most words of its length.
    if HIGH_FIRST64.encode(&digest) != text {
        return Err("no password gives its last character".into());
    }
    Ok(digest)
}

/// Decodes a digest whose bytes are written in `order`.
pub fn decode_shuffled(text: &str, order: &[usize]) -> Result<Vec<u8>, String> {
    let mut digest = vec![0; order.len()];
    for (byte, &place) in decode(&CRYPT64, "digest", text, order.len())?.into_iter().zip(order) {
        digest[place] = byte;
    }
    Ok(digest)
}

pub fn encode_shuffled(digest: &[u8], order: &[usize]) -> String {
    CRYPT64.encode(&order.iter().map(|&place| digest[place]).collect::<Vec<u8>>())
}

/// The text up to the next `$` and the text after it, which is empty if there is no `$`.
pub fn field(text: &str) -> (&str, &str) {
    text.split_once('$').unwrap_or((text, ""))
}

/// A salt that is taken as text and cut to `most` bytes, and the text after it.
pub fn plain_salt(text: &str, most: usize) -> Result<(&[u8], &str), String> {
    let (salt, rest) = field(text);
    let salt = salt.get(..salt.len().min(most)).ok_or("the salt is cut within a character")?;
    Ok((salt.as_bytes(), rest))
}

/// What follows whichever of `prefixes` the text begins with.
pub fn after_prefix<'a>(text: &'a str, prefixes: &[&str]) -> Result<&'a str, String> {
    (prefixes.iter().find_map(|prefix| text.strip_prefix(prefix)))
        .ok_or_else(|| format!("it does not begin with {}", prefixes.join(" or ")))
}

/// The base 64 of PHC strings, which have no padding.
pub static PHC64: LazyLock<Encoding> = LazyLock::new(|| {
    base64(&data_encoding::BASE64.specification().symbols, BitOrder::MostSignificantFirst)
});

/// Decodes the field called `what`, of any length and with or without padding.
pub fn decode_phc(what: &str, text: &str) -> Result<Vec<u8>, String> {
    (PHC64.decode(text.trim_end_matches('=').as_bytes()))
        .map_err(|_| format!("the {what} is not base 64"))
}

/// The length of a digest that may have any. A setting on its own asks for 32 bytes.
pub fn digest_length(text: &str) -> Result<u32, String> {
    match decode_phc("digest", text)?.len() {
        0 => Ok(32),
        length @ 4..=1024 => Ok(length as u32),
        length => Err(format!("the digest has {length} bytes, not 4 to 1024")),
    }
}

/// A digest whose length [`digest_length`] has checked.
pub fn any_digest(text: &str) -> Result<Vec<u8>, String> {
    Some(decode_phc("digest", text)?)
        .filter(|digest| !digest.is_empty())
        .ok_or("it has no digest".into())
}

/// The values in a PHC string's costs, such as `m=65536,t=3,p=1`, which come in any order.
pub fn named_numbers<const N: usize>(text: &str, names: [&str; N]) -> Result<[u32; N], String> {
    let mut numbers = [0; N];
    read_named_numbers(text, &names, &mut numbers).map(|()| numbers)
}

/// The same, into the start of `numbers`.
pub fn read_named_numbers(text: &str, names: &[&str], numbers: &mut [u32]) -> Result<(), String> {
    let mut given = vec![false; names.len()];
    for pair in text.split(',') {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let place = (names.iter().position(|known| *known == name))
            .ok_or_else(|| format!("it has a setting other than {}", names.join(", ")))?;
        numbers[place] = value.parse().map_err(|_| format!("{name} is not a number below 2^32"))?;
        if std::mem::replace(&mut given[place], true) {
            return Err(format!("{name} is given twice"));
        }
    }
    match given.iter().position(|is_given| !is_given) {
        Some(place) => Err(format!("{} is missing", names[place])),
        None => Ok(()),
    }
}

/// Decodes the field called `what`, in either case.
pub fn decode_hex(what: &str, text: &str) -> Result<Vec<u8>, String> {
    hex::decode(text).map_err(|_| format!("the {what} is not pairs of hex digits"))
}

/// The same, where it holds exactly `bytes` bytes.
pub fn exact_hex(what: &str, text: &str, bytes: usize) -> Result<Vec<u8>, String> {
    match text.chars().count() {
        digits if digits == 2 * bytes => decode_hex(what, text),
        digits => Err(format!("the {what} has {digits} hex digits instead of {}", 2 * bytes)),
    }
}

pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What follows `prefix`, in any case.
pub fn after_tag<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// A password for a scheme that takes characters. Bytes that are not UTF-8 can only be meant as
/// another encoding, and are read as Latin-1.
pub fn characters(password: &[u8]) -> Cow<'_, str> {
    let latin1 = |_| password.iter().copied().map(char::from).collect();
    str::from_utf8(password).map_or_else(latin1, Cow::Borrowed)
}

/// crypt's digits in the usual order of bits, as descrypt and Cisco write digests.
pub static HIGH_FIRST64: LazyLock<Encoding> =
    LazyLock::new(|| base64(DIGITS, BitOrder::MostSignificantFirst));
