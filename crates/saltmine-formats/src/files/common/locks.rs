//! An archive as accounts: one for each password, named after the files that it opens.

use super::Secret;
use crate::sources::MOST_ACCOUNTS;
use crate::sources::field::{Field, Likeness};
use foldhash::HashMap;
use std::hash::Hash;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

/// How many files a name lists.
const NAMED_FILES: usize = 3;

/// The name of the account whose password opens these `files` of an `archive`.
pub fn archive_name(archive: &Path, files: &[String]) -> Vec<u8> {
    let archive = archive.file_name().unwrap_or_default().to_string_lossy();
    let (named, others) = files.split_at(files.len().min(NAMED_FILES));
    match (named.join(", "), others.len()) {
        _ if files.is_empty() => archive.into_owned(),
        (named, 0) => format!("{archive} ({named})"),
        (named, others) => format!("{archive} ({named} and {others} more)"),
    }
    .into()
}

/// The things in an archive that take a password, by whatever tells them apart.
pub struct Locks<K> {
    places: HashMap<K, usize>,
    /// Each with the files behind it.
    locks: Vec<(Field<'static>, Vec<String>)>,
}

/// The field of something that no password can be tested on.
pub fn untestable(cause: impl ToString) -> Field<'static> {
    Field::Unreadable(cause.to_string().into(), Likeness::Marked)
}

impl<K: Eq + Hash> Locks<K> {
    pub fn new() -> Self {
        Self { places: HashMap::default(), locks: Vec::new() }
    }

    /// Puts `files` behind the lock `key`, which is made from `field` if it is new. Breaks once there are too many.
    pub fn add(
        &mut self,
        key: K,
        field: impl FnOnce() -> Field<'static>,
        files: impl IntoIterator<Item = String>,
    ) -> ControlFlow<()> {
        let place = *self.places.entry(key).or_insert_with(|| {
            self.locks.push((field(), Vec::new()));
            self.locks.len() - 1
        });
        self.locks[place].1.extend(files);
        if self.locks.len() > MOST_ACCOUNTS { Break(()) } else { Continue(()) }
    }

    pub fn into_secrets(self) -> Vec<Secret> {
        self.locks.into_iter().map(|(field, opens)| Secret { opens, field }).collect()
    }
}
