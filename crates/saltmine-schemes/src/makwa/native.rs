//! Makwa's own strings: the modulus's checksum, the flags, the salt and the output.

use super::NUMBER_BYTES;
use crate::finalist::Parameters;
use crate::{Reading, Setting, text};

/// The checksum of the one modulus that is known.
pub const PREFIX: &str = "H64ZssPER8s_";
/// By whether the password goes unhashed, plus twice whether the result does.
const LETTERS: &[u8; 4] = b"bsrn";

pub fn read(text: &str) -> Option<Result<Reading<'_>, String>> {
    let [b'_', letter, factor @ (b'2' | b'3'), tens @ b'0'..=b'9', ones @ b'0'..=b'9', b'_'] =
        *text.as_bytes().get(11..17)?
    else {
        return None;
    };
    let flags = LETTERS.iter().position(|known| *known == letter)? as u32;
    let work = u128::from(factor - b'0') << (10 * (tens - b'0') + (ones - b'0'));
    let (salt, digest) = text[17..].split_once('_').unwrap_or((&text[17..], ""));
    let read = || {
        if !text.starts_with(PREFIX) {
            return Err(
                "it was made with a modulus of its own, without which no guess can be tested"
                    .into(),
            );
        }
        let work = work.try_into().map_err(|_| "the work factor is 2^32 or more")?;
        let (mut digest_bytes, is_whole) = (text::digest_length(digest)? as usize, flags >= 2);
        if is_whole && digest.is_empty() {
            digest_bytes = NUMBER_BYTES;
        } else if is_whole && digest_bytes != NUMBER_BYTES {
            return Err(format!("the digest has {digest_bytes} bytes instead of {NUMBER_BYTES}"));
        }
        let parameters = Parameters { numbers: [work, flags % 2, flags / 2], digest_bytes };
        let setting = parameters.with_salt(&text::decode_phc("salt", salt)?);
        Ok(Reading { setting, digest, warning: None })
    };
    Some(read())
}

pub fn write(setting: &Setting, digest: &[u8]) -> Option<String> {
    let [work, is_raw, is_whole] = Parameters::of(setting).numbers;
    let flags = Some(is_raw + 2 * is_whole).filter(|&flags| flags > 0)?;
    let (letter, exponent) = (char::from(LETTERS[flags as usize]), work.ilog2() - 1);
    let [salt, digest] = [&setting.salt, digest].map(|bytes| text::PHC64.encode(bytes));
    Some(format!("{PREFIX}{letter}{}{exponent:02}_{salt}_{digest}", work >> exponent))
}
