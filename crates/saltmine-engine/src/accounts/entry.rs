//! What every layout yields: an account's name, its marks, and its password field.

use super::field::Field;
use super::{Credential, Details, Kind, System};
use crate::Limits;
use std::borrow::Cow;
use std::ops::ControlFlow;

/// Takes each entry of a file with its line, until it has had enough.
pub type Sink<'a> = &'a mut dyn FnMut(usize, Entry<'_>) -> ControlFlow<()>;

pub struct Entry<'a> {
    pub name: Option<&'a [u8]>,
    pub locked: bool,
    pub kind: Kind,
    pub system: System,
    pub field: Field<'a>,
    /// Tells apart the password fields of one file.
    pub column: u64,
    /// The digest of the same password's LM hash.
    pub lm: Option<Vec<u8>>,
    pub details: Option<Details>,
    /// Whether an entry of the same name in another file would hold the real hash.
    pub is_stand_in: bool,
}

impl<'a> Entry<'a> {
    pub fn new(name: Option<&'a [u8]>, field: Field<'a>) -> Self {
        Self {
            name,
            locked: false,
            kind: Kind::User,
            system: System::Unknown,
            field,
            column: 0,
            lm: None,
            details: None,
            is_stand_in: false,
        }
    }

    pub fn without_hash(name: Option<&'a [u8]>, credential: Credential) -> Self {
        Self::new(name, Field::Other(credential))
    }

    pub fn untestable(name: Option<&'a [u8]>, cause: impl Into<Cow<'static, str>>) -> Self {
        Self::without_hash(name, Credential::Untestable(cause.into()))
    }

    pub fn too_long(name: Option<&'a [u8]>) -> Self {
        Self::untestable(name, format!("the line is longer than {} bytes", Limits::LONGEST_LINE))
    }

    pub fn on(self, system: System) -> Self {
        Self { system, ..self }
    }

    pub fn locked_if(self, is_locked: bool) -> Self {
        Self { locked: self.locked || is_locked, ..self }
    }
}
