//! Why a text that can be hashed against may still be something else.

use crate::Hash;

/// What keeps an account from being called `held`, until something settles it.
///
/// Where the scheme is in doubt, its cause names none to try: following such a hint would make a guess a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// So many hex digits, with nothing to say what made them.
    Bare(u8),
    /// The same, beside a field that may be a salt.
    SaltBeside(u8),
    /// The same, beside a column of salts.
    SaltColumn(u8),
    /// A hash that has its own salt, beside a column of other salts.
    SecondSalt,
    /// What LM gives for the empty password, and what Windows stores for no LM hash.
    NoLm,
    /// Shaped like a pwdump line, without its closing colons.
    Pwdump,
    /// A hash without a marker, where passwords may stand as they are.
    PerhapsPlain,
    /// The same, where it looks typed or stands among such text.
    LikelyPlain,
    /// A vault that would not show if it needed a key file too.
    KeyFile,
    /// An archive of empty files, which shows its password only by their padding.
    EmptyFiles,
}

macro_rules! unsettled {
    ($($text:expr),+) => {
        concat!($($text),+, ". To settle it, name a test account and its password with --known")
    };
}

macro_rules! of_digits {
    ($digits:expr, $more:literal) => {
        match $digits {
            16 => unsettled!("16 hex digits may be half of LM, MySQL 3 or Oracle 10", $more),
            32 => unsettled!("32 hex digits may be NT, MD5, LM, MD4 or htdigest", $more),
            40 => unsettled!("40 hex digits may be SHA-1, RIPEMD-160 or SHA-1 twice", $more),
            64 => unsettled!("64 hex digits may be SHA-256, SHA3-256 or BLAKE2s", $more),
            56 => unsettled!("56 hex digits may be SHA-224 or SHA3-224", $more),
            96 => unsettled!("96 hex digits may be SHA-384 or SHA3-384", $more),
            128 => unsettled!("128 hex digits may be SHA-512, SHA3-512 or Whirlpool", $more),
            _ => unsettled!("it may be a key that PBKDF2 or scrypt derived", $more),
        }
    };
}

impl Doubt {
    /// The readings that remain, and what to do.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Bare(digits) => of_digits!(digits, ", with or without a salt"),
            Self::SaltBeside(digits) => of_digits!(digits, ", perhaps salted by the field beside"),
            Self::SaltColumn(digits) => of_digits!(digits, ", salted in a way that is not known"),
            Self::SecondSalt => {
                unsettled!("the application may add the salt column to the password")
            }
            Self::KeyFile => {
                "it may need a key file too, which a vault does not show; give --key-file, or if it has none --scheme kdbx or kdb"
            }
            Self::EmptyFiles => {
                "its encrypted files are empty, so even the right password may not show"
            }
            Self::NoLm => "it stands for the empty password or for no LM hash; export the NT hash",
            Self::Pwdump => unsettled!("it may be a pwdump line, or a digest and its salt"),
            Self::PerhapsPlain => {
                unsettled!("it may be a plain password, or a hash without a marker")
            }
            Self::LikelyPlain => {
                "it may be a plain password, or a hash without a marker; set it again as a hash"
            }
        }
    }

    /// Whether naming the scheme ends it. That says nothing of a salt.
    pub(super) fn yields_to_scheme(self) -> bool {
        !matches!(
            self,
            Self::SaltBeside(_) | Self::SaltColumn(_) | Self::SecondSalt | Self::EmptyFiles
        )
    }

    /// Whether it ends once another account of its column has opened as `hash`.
    pub fn yields_to(self, hash: &Hash) -> bool {
        match self {
            Self::LikelyPlain | Self::KeyFile | Self::EmptyFiles => false,
            Self::SaltColumn(_) => !hash.setting.salt.is_empty(),
            _ => true,
        }
    }
}
