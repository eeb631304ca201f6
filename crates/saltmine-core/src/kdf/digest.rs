//! One pass of a plain hash function over the password, and perhaps a salt after it.

use crate::{Cost, Derivation, Kdf, Malformed, characters};
use std::ops::RangeInclusive;

pub use super::function::Function;

/// What is hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    /// The password.
    Plain,
    /// Its characters in UTF-16LE.
    Wide,
    /// Each of its bytes and then a zero, as `$3$` has it. That is the same for ASCII.
    Widened,
    /// The password and then the salt.
    Salted,
}

/// A function, and what it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest {
    /// The function.
    pub function: Function,
    /// Its message.
    pub form: Form,
}

/// `text` in UTF-16LE.
pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

impl Digest {
    /// What some programs compute in its place: they write NT's own digest after `$3$`.
    pub fn twin(self) -> Option<Self> {
        (self.form == Form::Widened).then_some(Self { form: Form::Wide, ..self })
    }
}

impl Derivation for Digest {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        self.function.digest(&match self.form {
            Form::Plain | Form::Salted => [password, salt].concat(),
            Form::Wide => utf16(&characters(password)),
            Form::Widened => password.iter().flat_map(|&byte| [byte, 0]).collect(),
        })
    }

    fn cost(&self) -> Cost {
        Cost::of_time(5e-9 * self.function.bytes() as f64)
    }

    fn cheapest(&self) -> Kdf {
        self.twin().unwrap_or(*self).into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=if self.form == Form::Salted { usize::MAX } else { 0 }
    }

    fn check(&self) -> Result<(), Malformed> {
        let refusal = Malformed::Rule("only an expression computes this function");
        self.function.has_own_search().then_some(()).ok_or(refusal)
    }

    fn is_fast(&self) -> bool {
        true
    }
}
