//! Makes of a file's entry all that needs no other account. Another core can then find its place.

use super::account::Extras;
use super::constructions::Salted;
use super::{Account, Credential};
use crate::{Doubt, HashId, Kind, ReadOptions, Recovery};
use saltmine_formats::sources::{Administrators, Entry, Field, Likeness, Wanted};
use saltmine_formats::{Hash, Parts, Scheme, Setting};
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

/// How many settings a new hash may share. A text's readings and parts come by turns.
const RECENT: usize = 8;

/// A hash, and what the store calls it.
pub struct Named(pub Hash, pub HashId);

/// Names hashes, and has those without a salt share their settings.
#[derive(Default)]
pub struct Namer(VecDeque<Arc<Setting>>);

impl Namer {
    pub fn name(&mut self, mut hash: Hash) -> Named {
        if hash.setting.salt.is_empty() && hash.setting.lock.is_none() {
            if let Some(alike) = self.0.iter().find(|recent| recent.kdf == hash.setting.kdf) {
                hash.setting = alike.clone();
            } else {
                self.0.truncate(RECENT - 1);
                self.0.push_front(hash.setting.clone());
            }
        }
        let id = HashId::of(&hash);
        Named(hash, id)
    }

    fn reading(&mut self, (hash, parts): (Hash, Option<Parts>)) -> Reading {
        let whole = self.name(hash);
        let named = |Parts { of, hashes }| {
            (of, hashes.into_iter().map(|part| Some(self.name(part?))).collect())
        };
        Reading { whole, parts: parts.map(named) }
    }
}

/// One hash that a field may be.
pub struct Reading {
    pub whole: Named,
    /// Those that it follows from, after the scheme that cuts passwords so.
    pub parts: Option<(&'static Scheme, Vec<Option<Named>>)>,
}

/// What an account's field leaves to be settled among the others.
pub enum Pending {
    Nothing,
    Hashes {
        readings: SmallVec<[Reading; 1]>,
        doubt: Option<Doubt>,
        column: u64,
    },
    Absent,
    /// Text beside a name that looks like no hash.
    PlainText,
    /// The entry is no account.
    Group(Option<Administrators>),
}

pub struct Arrival {
    /// It has no hash while those are pending.
    pub account: Account,
    pub pending: Pending,
    pub is_like_hash: bool,
    pub is_stand_in: bool,
}

/// Takes the entries of one file, within what was asked for.
pub struct Reception<'a> {
    file: &'a Arc<PathBuf>,
    options: &'a ReadOptions,
    namer: Namer,
}

impl<'a> Reception<'a> {
    pub fn new(file: &'a Arc<PathBuf>, options: &'a ReadOptions) -> Self {
        Self { file, options, namer: Namer::default() }
    }

    pub fn take(&mut self, line: usize, mut entry: Entry<'_>) -> Arrival {
        self.options.apply_scheme(&mut entry);
        let Entry { name, locked, standing, kind, system, column, is_stand_in, .. } = entry;
        let is_like_hash = entry.field.likeness() > Likeness::None;
        let mut extras = Extras {
            details: entry.details.map(Arc::new),
            salted: entry.unmarked.and_then(|unmarked| Salted::new(unmarked, column)),
            ..Extras::default()
        };
        let settled = |credential: Credential| (credential, Pending::Nothing);
        let (credential, pending) = match entry.field {
            Field::Hashes { hashes, text, doubt, warning } => {
                extras.warning = warning.map(Into::into);
                let keeps_text = name.is_none() || kind == Kind::Archive || self.options.keeps_text;
                match self.options.wanted(hashes, doubt, entry.weaker) {
                    Ok(Wanted { hashes, doubt }) => {
                        extras.text = (keeps_text && !text.is_empty()).then(|| text.into());
                        let readings = hashes.into_iter().map(|own| self.namer.reading(own));
                        let readings = readings.collect();
                        (Credential::NoHash, Pending::Hashes { readings, doubt, column })
                    }
                    Err(cause) => settled(Credential::Untestable(cause.to_string().into())),
                }
            }
            Field::Unreadable(cause, Likeness::None) if name.is_some() => {
                (Credential::Untestable(cause), Pending::PlainText)
            }
            Field::Unreadable(cause, _) | Field::Untestable(cause) => {
                settled(Credential::Untestable(cause))
            }
            Field::Absent => (Credential::NoHash, Pending::Absent),
            Field::Group(group) => (Credential::NoHash, Pending::Group(group)),
            Field::Plain(password, reason) => {
                let recovery =
                    Recovery { password: password.to_vec(), reason: reason.into(), guesses: 0 };
                settled(Credential::Plain(recovery.into()))
            }
            Field::HasNone(why) => {
                extras.warning = Some(why.into());
                settled(Credential::NoHash)
            }
            Field::NeedsNone(how) => {
                extras.warning = Some(how.into());
                settled(Credential::Empty)
            }
            Field::NoHash => settled(Credential::NoHash),
            Field::Reversible => settled(Credential::Reversible),
            Field::Empty => settled(Credential::Empty),
        };
        let account = Account {
            name: name.map(Into::into),
            standing,
            file: self.file.clone(),
            line: line.try_into().unwrap_or(u32::MAX),
            locked,
            kind: name.filter(|_| kind == Kind::User).map_or(kind, Kind::of_name),
            system,
            credential,
            extras: extras.unless_empty(),
        };
        Arrival { account, pending, is_like_hash, is_stand_in }
    }
}
