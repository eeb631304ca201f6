//! From a password to Blowfish's 18 key words, which is all that the prefixes differ in.

/// The password and its closing NUL are repeated or cut to this length.
pub const BYTES: usize = 72;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    /// `$2b$` and `$2y$`.
    Correct,
    /// `$2a$` in libxcrypt: correct, but changed wherever a hash made with the sign bug could
    /// be matched by an easier password.
    Guarded,
    /// `$2x$`: bytes above 0x7f overwrite the earlier bytes of their word with ones.
    SignExtending,
}

pub struct Key {
    pub words: [u32; 18],
    /// Flipped in the first word, for the first, salted expansion only.
    pub guard: u32,
}

impl Key {
    pub fn new(password: &[u8], variant: Variant) -> Self {
        let mut stream = password.iter().copied().chain([0]).cycle();
        let groups: [[u8; 4]; 18] =
            std::array::from_fn(|_| std::array::from_fn(|_| stream.next().unwrap_or(0)));
        let correct = groups.map(u32::from_be_bytes);
        let extend =
            |word: u32, byte: u8| word << 8 | i32::from(byte.cast_signed()).cast_unsigned();
        let extended = groups.map(|group| group.into_iter().fold(0, extend));
        let extension_was_hidden =
            extended == correct && correct.iter().any(|word| word & 0x808080 != 0);
        Self {
            words: if variant == Variant::SignExtending { extended } else { correct },
            guard: u32::from(variant == Variant::Guarded && extension_was_hidden) << 16,
        }
    }
}
