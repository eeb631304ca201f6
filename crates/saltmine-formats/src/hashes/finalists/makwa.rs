//! Makwa's own strings: the modulus's checksum, the flags, the salt and the output.

use super::finalist;
use crate::kdf::finalist::makwa::NUMBER_BYTES;
use crate::kdf::finalist::{Finalist, Kind};
use crate::text::{self, AnyLength};
use crate::{Hash, Malformed, Reading};

/// The checksum of the one modulus that is known.
pub const PREFIX: &str = "H64ZssPER8s_";
/// By whether the password goes unhashed, plus twice whether the result does.
const LETTERS: &[u8; 4] = b"bsrn";

pub fn read(text: &str) -> Option<Result<Reading, Malformed>> {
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
            return Err(Malformed::Rule(
                "it was made with a modulus of its own, without which no guess can be tested",
            ));
        }
        let work =
            work.try_into().map_err(|_| Malformed::Rule("the work factor is 2^32 or more"))?;
        let AnyLength { mut bytes, mut digest } = AnyLength::of_phc(digest)?;
        if flags >= 2 {
            bytes = NUMBER_BYTES as u16;
            digest = digest.and_then(|digest| text::exactly("digest", digest, NUMBER_BYTES));
        }
        let kdf = finalist(Kind::Makwa, [work, flags % 2, flags / 2], bytes);
        Ok(Reading::new(kdf, text::decode_base64("salt", salt)?, digest))
    };
    Some(read())
}

/// There is none where a PHC string can say the same.
pub fn write(Hash { setting, digest, .. }: &Hash) -> Option<String> {
    let [work, is_raw, is_whole] = Finalist::of(setting.kdf).parameters.numbers;
    let flags = Some(is_raw + 2 * is_whole).filter(|&flags| flags > 0)?;
    let (letter, exponent) = (char::from(LETTERS[flags as usize]), work.ilog2() - 1);
    let [salt, digest] = [&setting.salt[..], digest].map(|bytes| text::PHC64.encode(bytes));
    Some(format!("{PREFIX}{letter}{}{exponent:02}_{salt}_{digest}", work >> exponent))
}
