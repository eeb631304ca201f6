//! `$HEX[..]`, the spelling for passwords that cannot stand on a line as they are.

use std::borrow::Cow;

const OPENING: &str = "$HEX[";

/// `password` as one line of text that [`decode`] turns back into it.
pub fn encode(password: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(password) {
        Ok(text) if !text.contains(char::is_control) && !text.starts_with(OPENING) => text.into(),
        _ => in_hex(password).into(),
    }
}

/// `password` as `$HEX[..]`, whether it needs that or not.
pub fn in_hex(password: &[u8]) -> String {
    format!("{OPENING}{}]", hex::encode(password))
}

/// The password that `line` spells. A line that is not sound `$HEX[..]` spells itself.
#[inline]
pub fn decode(line: &[u8]) -> Cow<'_, [u8]> {
    let digits = line.strip_prefix(OPENING.as_bytes()).and_then(|rest| rest.strip_suffix(b"]"));
    digits.and_then(|digits| hex::decode(digits).ok()).map_or(line.into(), Cow::Owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_awkward_passwords_are_encoded_and_only_once() {
        for (password, line) in [
            (&b"a:b "[..], "a:b "),
            ("pässwörd".as_bytes(), "pässwörd"),
            (b"\xff", "$HEX[ff]"),
            (b"a\tb", "$HEX[610962]"),
            (b"$HEX[41]", "$HEX[244845585b34315d]"),
        ] {
            assert_eq!(encode(password), line);
            assert_eq!(decode(line.as_bytes()), password);
        }
        assert_eq!(decode(b"$HEX[4]"), &b"$HEX[4]"[..]);
    }
}
