//! Spellings for text that cannot stand on a line as it is: `$HEX[..]` for passwords, and escapes for the rest.

use std::borrow::Cow;

const OPENING: &str = "$HEX[";

/// Whether `letter` controls a terminal, breaks a line, or changes the direction of the text around it.
pub fn is_harmful(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from a file, with its [harmful](is_harmful) characters spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_harmful) {
        return text.into();
    }
    let spell = |c: char| if is_harmful(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect::<String>().into()
}

/// `password` as one line of text that [`decode`] turns back into it.
pub fn encode(password: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(password) {
        Ok(text) if !text.contains(is_harmful) && !text.starts_with(OPENING) => text.into(),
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
            ("a\u{202e}".as_bytes(), "$HEX[61e280ae]"),
            (b"$HEX[41]", "$HEX[244845585b34315d]"),
        ] {
            assert_eq!(encode(password), line);
            assert_eq!(decode(line.as_bytes()), password);
        }
        assert_eq!(decode(b"$HEX[4]"), &b"$HEX[4]"[..]);
    }
}
