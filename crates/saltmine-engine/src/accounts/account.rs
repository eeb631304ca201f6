//! One account, as any layout gives it.

use super::constructions::Salted;
use crate::{Details, Doubt, Kind, Recovery, Standing, System};
use hipstr::HipByt;
use saltmine_candidates::tailored::Person;
use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

/// One account of a file.
#[derive(Clone, Debug)]
pub struct Account {
    /// Its name. A bare hash has none.
    pub name: Option<HipByt<'static>>,
    /// The file, as it was named.
    pub file: Arc<PathBuf>,
    /// The line, counted from 1.
    pub line: u32,
    /// Whether logging in by password is switched off.
    pub locked: bool,
    /// Its rights, and its password's life.
    pub standing: Standing,
    /// What the entry stands for.
    pub kind: Kind,
    /// What keeps it, as far as the layout tells.
    pub system: System,
    /// What protects it.
    pub credential: Credential,
    /// None if it would be empty.
    pub(super) extras: Option<Box<Extras>>,
}

/// What most accounts of a large file lack.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub text: Option<Box<str>>,
    pub warning: Option<Box<str>>,
    pub details: Option<Arc<Details>>,
    /// Its digest and what may be its salt, while nothing says how they go together.
    pub salted: Option<Box<Salted>>,
}

impl Extras {
    pub fn unless_empty(self) -> Option<Box<Self>> {
        let is_empty =
            matches!(self, Self { text: None, warning: None, details: None, salted: None });
        (!is_empty).then(|| self.into())
    }
}

/// What an account's password field holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Credential {
    /// A hash that can be tested.
    Hash {
        /// Its place in [`Accounts::hashes`](super::Accounts::hashes), by its first reading.
        target: usize,
        /// The ways of reading its text, unless there is one and it is certain.
        readings: Option<Box<Readings>>,
    },
    /// The password itself, as plain text or in an encoding that anyone can undo.
    Plain(Box<Recovery>),
    /// The same, in an encoding that saltmine does not undo.
    Reversible,
    /// Nothing, where the file's format says that no password is then needed.
    Empty,
    /// A marker that no password matches.
    NoHash,
    /// Something that cannot be tested, and why.
    Untestable(Cow<'static, str>),
}

impl Credential {
    /// What is said of a password that is stored as [`Reversible`](Self::Reversible).
    pub(crate) const REVERSIBLE: &str = "stored in an encoding that anyone can undo";

    /// What is said of one that is [`Empty`](Self::Empty).
    pub(crate) const EMPTY: &str = "no password is needed";

    /// Why no guesses are made for it, unless it is a hash or stands for none.
    pub fn cause(&self) -> Option<&str> {
        match self {
            Self::Plain(recovery) => Some(&recovery.reason),
            Self::Reversible => Some(Self::REVERSIBLE),
            Self::Empty => Some(Self::EMPTY),
            Self::Untestable(cause) => Some(cause),
            Self::Hash { .. } | Self::NoHash => None,
        }
    }
}

/// The hashes that one text may be, or those of an archive's files. Its account is weak if any opens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Readings {
    /// Their places in [`Accounts::hashes`](super::Accounts::hashes).
    pub targets: Arc<[usize]>,
    /// What else it may be, if anything.
    pub doubt: Option<Doubt>,
    /// Equal for the texts of one column that have the same readings, in the same order.
    pub column: u32,
}

impl Account {
    /// Its hash's text as it came, if it has no name, is an archive's, or
    /// [`ReadOptions::keeps_text`](super::ReadOptions::keeps_text) is set. An archive whose files are
    /// too large for a line has none.
    pub fn text(&self) -> Option<&str> {
        self.extras.as_ref()?.text.as_deref()
    }

    /// What is odd about its hash.
    pub fn warning(&self) -> Option<&str> {
        self.extras.as_ref()?.warning.as_deref()
    }

    /// What else is known of its owner.
    pub fn details(&self) -> Option<&Arc<Details>> {
        self.extras.as_ref()?.details.as_ref()
    }

    pub(super) fn salted(&self) -> Option<&Salted> {
        self.extras.as_ref()?.salted.as_deref()
    }

    pub(super) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    /// The place of its hash in [`Accounts::hashes`](super::Accounts::hashes), by its first reading.
    pub fn target(&self) -> Option<usize> {
        self.targets().first().copied()
    }

    /// The places of all its readings.
    pub fn targets(&self) -> &[usize] {
        match &self.credential {
            Credential::Hash { readings: Some(readings), .. } => &readings.targets,
            Credential::Hash { target, .. } => std::slice::from_ref(target),
            _ => &[],
        }
    }

    pub(crate) fn readings(&self) -> Option<&Readings> {
        match &self.credential {
            Credential::Hash { readings, .. } => readings.as_deref(),
            _ => None,
        }
    }

    /// What its hash may be besides its readings, if the file leaves that open.
    pub fn doubt(&self) -> Option<Doubt> {
        self.readings()?.doubt
    }

    /// Its password, if the file gives that away.
    pub fn plain_password(&self) -> Option<&Recovery> {
        match &self.credential {
            Credential::Plain(recovery) => Some(recovery),
            _ => None,
        }
    }

    /// Its file and line, as `file:line`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.display(), self.line)
    }

    /// What guesses can be made from.
    pub fn person(&self) -> Person<'_> {
        let (about, home) = self
            .details()
            .map(|details| (&details.about[..], &details.home[..]))
            .unwrap_or_default();
        Person { login: self.name.as_deref().unwrap_or_default(), about, home }
    }
}
