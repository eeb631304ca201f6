//! What a message board does to a key before DES.

use std::borrow::Cow;

/// What a browser sends to a board. Bytes that are not UTF-8 are taken as Shift-JIS already.
pub fn in_shift_jis(key: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(key) {
        Ok(text) if !text.is_ascii() => {
            encoding_rs::SHIFT_JIS.encode(text).0.iter().copied().take(8).collect()
        }
        _ => key.into(),
    }
}

/// The salt is the second and third byte of the key followed by `H.`. `cipher.h` has the same.
pub fn salt_of(key: &[u8]) -> u32 {
    let digit = |byte: u8| match byte {
        b'.'..=b'@' => u32::from(byte - b'.'),
        b'A'..=b'`' => u32::from(byte - b'A') + 12,
        b'a'..=b'z' => u32::from(byte - b'a') + 38,
        _ => 0,
    };
    let padded = key.iter().copied().take_while(|&byte| byte != 0).chain(*b"H..");
    padded.skip(1).zip([0, 6]).map(|(byte, shift)| digit(byte) << shift).sum()
}
