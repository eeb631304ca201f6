//! What every layout yields: an account's name, its marks, and its password field.

use super::LONGEST_LINE;
use super::field::Field;
use super::{Details, Kind, Standing, System};
use crate::Hash;
use std::borrow::Cow;
use std::ops::ControlFlow;

/// Takes each entry of a file with its line, until it has had enough.
pub type Sink<'a> = &'a mut dyn FnMut(usize, Entry<'_>) -> ControlFlow<()>;

/// One account, as a source gives it.
pub struct Entry<'a> {
    /// Its name. A bare hash has none.
    pub name: Option<&'a [u8]>,
    /// Whether logging in by password is switched off.
    pub locked: bool,
    /// Its rights, and its password's life.
    pub standing: Standing,
    /// What it stands for.
    pub kind: Kind,
    /// What keeps it.
    pub system: System,
    /// Its password field.
    pub field: Field<'a>,
    /// Tells apart the password fields of one file.
    pub column: u64,
    /// A weaker hash of the same password, as LM's is beside NT's.
    pub weaker: Option<Hash>,
    /// What else is known of it.
    pub details: Option<Details>,
    /// Whether an entry of the same name in another file would hold the real hash.
    pub is_stand_in: bool,
    /// Its password field, if nothing says how that was made.
    pub unmarked: Option<Unmarked<'a>>,
}

/// A text that may be a digest.
#[derive(Clone, Copy)]
pub struct Unmarked<'a> {
    /// That text.
    pub text: &'a str,
    /// What stands beside it and may be its salt.
    pub salt: Option<&'a [u8]>,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(name: Option<&'a [u8]>, field: Field<'a>) -> Self {
        Self {
            name,
            locked: false,
            standing: Standing::default(),
            kind: Kind::User,
            system: System::Unknown,
            field,
            column: 0,
            weaker: None,
            details: None,
            is_stand_in: false,
            unmarked: None,
        }
    }

    /// One that cannot be tested.
    pub fn untestable(name: Option<&'a [u8]>, cause: impl Into<Cow<'static, str>>) -> Self {
        Self::new(name, Field::Untestable(cause.into()))
    }

    pub(crate) fn too_long(name: Option<&'a [u8]>) -> Self {
        Self::untestable(name, format!("the line is longer than {LONGEST_LINE} bytes"))
    }

    pub(crate) fn on(self, system: System) -> Self {
        Self { system, ..self }
    }

    pub(crate) fn with(self, standing: Standing) -> Self {
        Self { standing: self.standing.and(standing), ..self }
    }

    pub(crate) fn locked_if(self, is_locked: bool) -> Self {
        Self { locked: self.locked || is_locked, ..self }
    }
}
