//! The text of one rule.

/// Stands for `p`, the place that the last `/` or `%` found.
pub const FOUND_PLACE: u8 = u8::MAX;

/// One function, under the character that names it.
#[derive(Clone, Copy)]
pub struct Step {
    pub function: u8,
    pub numbers: [u8; 3],
    pub bytes: [u8; 2],
    /// Whether its first byte names a class of characters.
    pub has_class: bool,
}

impl Step {
    /// The step that has one byte as its argument.
    pub fn with_byte(function: u8, byte: u8) -> Self {
        Self { function, numbers: [0; 3], bytes: [byte, 0], has_class: false }
    }

    /// Whether it came with hashcat 7. Only the host has those.
    pub fn is_new(&self) -> bool {
        self.has_class || matches!(self.function, b'h' | b'H' | b'S' | b'B' | b'v')
    }

    /// As `apply.h` reads it. No function has both a second number and a byte.
    pub fn code(&self) -> u32 {
        let Self { function, numbers: [n, m, place], bytes: [x, y], .. } = *self;
        u32::from_le_bytes([function, n, m | x, place | y])
    }
}

/// How many numbers a function takes, and how many bytes after them.
fn arguments(function: u8) -> Option<(usize, usize)> {
    const SIGNATURES: [(&[u8], (usize, usize)); 7] = [
        (b":lucCtrdf{}[]qkKEM46QhHS", (0, 0)),
        (b"TpD'zZLR+-.,yY<>_", (1, 0)),
        (b"xO*", (2, 0)),
        (b"X", (3, 0)),
        (b"$^@e!/()", (0, 1)),
        (b"s", (0, 2)),
        (b"io3=%Bv", (1, 1)),
    ];
    SIGNATURES
        .iter()
        .find(|(functions, _)| functions.contains(&function))
        .map(|(_, counts)| *counts)
}

/// Takes one character, which may be written as `\xNN`.
fn take(text: &mut &[u8]) -> Option<u8> {
    let mut byte = [0];
    if let [b'\\', b'x', high, low, rest @ ..] = *text
        && hex::decode_to_slice([*high, *low], &mut byte).is_ok()
    {
        *text = rest;
        return Some(byte[0]);
    }
    text.split_off_first().copied()
}

/// Why a rule is not sound. Each has the letter of the function.
#[derive(Debug, thiserror::Error)]
pub enum BadRule {
    /// No function has it.
    #[error("'{}' is no function", .0.escape_ascii())]
    Unknown(u8),
    /// The rule ends too soon.
    #[error("'{}' lacks an argument", .0.escape_ascii())]
    CutShort(u8),
    /// The second byte stands where a position should.
    #[error("'{}' needs 0 to 9 or A to Z, not '{}'", .0.escape_ascii(), .1.escape_ascii())]
    NoPosition(u8, u8),
    /// Its class of characters is none.
    #[error("'{}' needs a class of characters, such as ?d", .0.escape_ascii())]
    NoClass(u8),
    /// One of John's has a fault in what its preprocessor reads.
    #[error("{0}")]
    Unexpandable(&'static str),
}

pub fn steps(mut text: &[u8]) -> Result<Vec<Step>, BadRule> {
    let mut steps = Vec::new();
    while let Some(function) = take(&mut text) {
        if matches!(function, b' ' | b'\t') {
            continue;
        }
        let has_class = function == b'~';
        let function = if has_class {
            take(&mut text)
                .filter(|own| b"s@e!/()=%".contains(own))
                .ok_or(BadRule::Unknown(function))?
        } else {
            function
        };
        let (numbers, bytes) = arguments(function).ok_or(BadRule::Unknown(function))?;
        let mut argument = || take(&mut text).ok_or(BadRule::CutShort(function));
        let mut step = Step { function, numbers: [0; 3], bytes: [0; 2], has_class };
        for number in &mut step.numbers[..numbers] {
            *number = match argument()? {
                digit @ b'0'..=b'9' => digit - b'0',
                letter @ b'A'..=b'Z' => letter - b'A' + 10,
                b'p' => FOUND_PLACE,
                other => return Err(BadRule::NoPosition(function, other)),
            };
        }
        if has_class && argument()? != b'?' {
            return Err(BadRule::NoClass(function));
        }
        for byte in &mut step.bytes[..bytes] {
            *byte = argument()?;
        }
        if has_class && !b"ludhHs?".contains(&step.bytes[0]) {
            return Err(BadRule::NoClass(function));
        }
        steps.push(step);
    }
    Ok(steps)
}
