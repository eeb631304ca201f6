//! The numbers and the classes of characters that John's commands take.

use std::array::from_fn;
use std::sync::LazyLock;

/// What stands for a hash's longest password. John itself takes none longer.
pub const LONGEST: i16 = 125;
pub const VOWELS: &[u8] = b"aeiou";
const CLASSES: &[u8; 27] = b"?vcwpsludaxzobVCWPSLUDAXZOB";

#[derive(Clone, Copy)]
pub enum Number {
    Fixed(i16),
    /// By its place in the alphabet.
    Variable(u8),
}

impl Number {
    pub fn of(letter: u8) -> Option<Self> {
        Some(Self::Fixed(match letter {
            b'a'..=b'm' | b'p' => return Some(Self::Variable(letter - b'a')),
            b'0'..=b'9' => (letter - b'0').into(),
            b'A'..=b'Z' => (letter - b'A' + 10).into(),
            b'z' => 4 * LONGEST,
            b'*' => LONGEST,
            b'-' => LONGEST - 1,
            b'+' => LONGEST + 1,
            b'#' | b'@' => 0,
            b'$' => 1,
            _ => return None,
        }))
    }
}

/// A character, or a class of them.
#[derive(Clone, Copy)]
pub enum Wanted {
    Byte(u8),
    Class(&'static [bool; 256]),
}

/// A class in upper case has what that in lower case lacks.
fn is_of_class(name: u8, byte: u8) -> bool {
    let is_vowel = VOWELS.contains(&byte.to_ascii_lowercase());
    let is_punctuation = b".,:;'?!`\"".contains(&byte);
    name.is_ascii_uppercase()
        ^ match name.to_ascii_lowercase() {
            b'v' => is_vowel,
            b'c' => byte.is_ascii_alphabetic() && !is_vowel,
            b'w' => b" \t".contains(&byte),
            b'p' => is_punctuation,
            b's' => byte.is_ascii_punctuation() && !is_punctuation,
            b'l' => byte.is_ascii_lowercase(),
            b'u' => byte.is_ascii_uppercase(),
            b'd' => byte.is_ascii_digit(),
            b'a' => byte.is_ascii_alphabetic(),
            b'x' => byte.is_ascii_alphanumeric(),
            b'o' => byte.is_ascii_control(),
            b'b' => !byte.is_ascii(),
            b'z' => true,
            _ => byte == b'?',
        }
}

impl Wanted {
    pub fn class(name: u8) -> Option<Self> {
        static MEMBERS: LazyLock<[[bool; 256]; CLASSES.len()]> =
            LazyLock::new(|| CLASSES.map(|name| from_fn(|byte| is_of_class(name, byte as u8))));
        Some(Self::Class(&MEMBERS[CLASSES.iter().position(|&own| own == name)?]))
    }

    #[inline]
    pub fn has(self, byte: u8) -> bool {
        match self {
            Self::Byte(own) => own == byte,
            Self::Class(members) => members[usize::from(byte)],
        }
    }
}
