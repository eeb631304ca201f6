//! From a password to Blowfish's 18 key words, which is all that the prefixes differ in.

/// The password and its closing NUL are repeated or cut to this length.
pub const BYTES: usize = 72;

/// How a prefix reads bytes above 0x7f. Stores know these by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variant {
    /// `$2b$`.
    Correct = 0,
    /// `$2a$` in libxcrypt: correct, but changed wherever a hash made with the sign bug could
    /// be matched by an easier password.
    Guarded = 1,
    /// `$2x$`: bytes above 0x7f overwrite the earlier bytes of their word with ones.
    SignExtending = 2,
    /// `$2y$`, which is another name for `$2b$`.
    Mended = 3,
}

/// What Blowfish is keyed with.
pub struct Key {
    /// The password, repeated.
    pub words: [u32; 18],
    /// Flipped in the first word, for the first, salted expansion only.
    pub guard: u32,
}

impl Key {
    /// The key of `password`.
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
