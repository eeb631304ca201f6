//! One password of a locked file, which becomes an account.

use super::Fault;
use super::locks::untestable;
use crate::Hash;
use crate::sources::{Doubt, Field};

pub struct Secret {
    /// What it opens, where that is not just the file.
    pub opens: Vec<String>,
    pub field: Field<'static>,
}

impl Secret {
    /// One that is weak if any of `hashes` opens. The first is tried most.
    pub fn of(hashes: Vec<Hash>) -> Self {
        Field::Hashes { hashes, text: "".into(), doubt: None, warning: None }.into()
    }

    pub fn named(self, opens: impl IntoIterator<Item = String>) -> Self {
        Self { opens: opens.into_iter().collect(), ..self }
    }

    /// The same with another warning, if there is any `text`.
    pub fn warning(mut self, text: Option<impl Into<String>>) -> Self {
        if let (Field::Hashes { warning, .. }, Some(text)) = (&mut self.field, text) {
            *warning =
                Some(Vec::from_iter(warning.take().into_iter().chain([text.into()])).join("; "));
        }
        self
    }

    pub fn in_doubt(mut self, cause: Doubt) -> Self {
        if let Field::Hashes { doubt, .. } = &mut self.field {
            *doubt = Some(cause);
        }
        self
    }
}

impl From<Field<'static>> for Secret {
    fn from(field: Field<'static>) -> Self {
        Self { opens: Vec::new(), field }
    }
}

impl From<Result<Hash, Fault>> for Secret {
    fn from(hash: Result<Hash, Fault>) -> Self {
        hash.map_or_else(Self::from, |hash| Self::of(vec![hash]))
    }
}

impl From<Fault> for Secret {
    fn from(fault: Fault) -> Self {
        untestable(fault).into()
    }
}

/// The warning for a test that has only so many `bits`.
pub fn little_to_check(bits: u64) -> Option<String> {
    // No search comes near so many guesses.
    (bits < 56).then(|| {
        format!("it has so little to check that one wrong password in 2^{bits} opens it too")
    })
}
