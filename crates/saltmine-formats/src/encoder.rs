//! What a scheme does to a password before its key derivation.

use saltmine_core::as_unicode;
use std::borrow::Cow;

/// Makes several byte strings of one input.
type Spell<T> = fn(&T) -> Vec<Vec<u8>>;
type Change = fn(&[u8]) -> Cow<'_, [u8]>;

/// The host's step between a guess and a kernel.
#[derive(Debug)]
pub struct Encoder {
    /// What tells it from every other. Targets share a hash only if they share their encoder.
    pub name: &'static str,
    /// What is hashed in place of a password: at most [`MAX_PASSWORD`](crate::MAX_PASSWORD) bytes.
    /// The host changes each guess, which suits only a slow hash.
    pub change: Option<Change>,
    /// What some systems hash for text outside ASCII. Each is tried as well.
    pub respell: Option<Spell<str>>,
    /// The passwords that a search tries for a guess, as they are to be reported.
    pub reported: Option<Spell<[u8]>>,
    /// Whether it takes characters, so that a password has no encoding to choose.
    pub takes_unicode: bool,
}

impl Encoder {
    /// The bytes as they are.
    pub const AS_TYPED: Self =
        Self { name: "", change: None, respell: None, reported: None, takes_unicode: false };

    /// The usual input of the key derivation.
    pub fn input<'a>(&self, password: &'a [u8]) -> Cow<'a, [u8]> {
        self.change.map_or(password.into(), |change| change(password))
    }

    /// That, and then any others.
    pub fn inputs<'a>(&self, password: &'a [u8]) -> impl Iterator<Item = Cow<'a, [u8]>> + use<'a> {
        let others = self.respell.and_then(|respell| as_unicode(password).map(respell));
        [self.input(password)].into_iter().chain(others.into_iter().flatten().map(Cow::Owned))
    }
}
