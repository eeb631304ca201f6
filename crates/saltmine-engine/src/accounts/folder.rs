//! A folder of files. One that cannot be read is listed as untested, and the others are still read.

use super::arrival::Reception;
use super::credential::Evidence;
use super::{Accounts, Credential};
use crate::Result;
use crate::error::in_file;
use saltmine_formats::sources::Entry;
use std::path::Path;
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

const MOST_FILES: usize = 100_000;

/// Whether it belongs to a repository, or to a database that is read for itself.
fn is_companion(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_beside = |ending: &&str| {
        name.strip_suffix(ending).is_some_and(|own| entry.path().with_file_name(own).is_file())
    };
    entry.depth() > 0 && (name == ".git" || ["-wal", "-shm", "-journal"].iter().any(is_beside))
}

impl Accounts {
    /// Adds the accounts in every file below `folder`. Links to folders are not followed.
    pub(super) fn read_folder(&mut self, folder: &Path) -> Result<()> {
        let entries = WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !is_companion(entry));
        let entries =
            entries.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()));
        let entries = Vec::from_iter(entries.take(MOST_FILES + 1));
        if entries.is_empty() || entries.len() > MOST_FILES {
            return Err(in_file(folder)(format!(
                "a folder must hold from 1 to {MOST_FILES} files"
            )));
        }
        for entry in entries {
            let (path, cause) = match &entry {
                Ok(entry) if entry.path().is_file() => {
                    (entry.path(), self.read_member(entry.path())?)
                }
                Ok(entry) => (entry.path(), Some("it is no plain file".into())),
                Err(error) => (
                    error.path().unwrap_or(folder),
                    Some(error.io_error().map(ToString::to_string).unwrap_or_default()),
                ),
            };
            let Some(cause) = cause else { continue };
            let known = self.files.last().filter(|last| ***last == *path).cloned();
            let file = known.clone().unwrap_or_else(|| Arc::new(path.into()));
            self.files.extend(known.is_none().then(|| file.clone()));
            let entry = Entry::untestable(None, format!("the file was not read: {cause}"));
            let arrival = Reception::new(&file, &self.options).take(1, entry);
            self.add(&mut Evidence::default(), arrival);
        }
        Ok(())
    }

    /// Returns why the file at `path` gave no accounts, if so.
    fn read_member(&mut self, path: &Path) -> Result<Option<String>> {
        let (start, read) = (self.list.len(), self.read_file(path));
        let is_prose = |account: &super::Account| {
            account.name.is_none() && matches!(account.credential, Credential::Untestable(_))
        };
        match read {
            Err(error) if self.list.len() > super::MOST_ACCOUNTS => Err(error),
            Err(error) => Ok(Some(
                error.to_string().trim_start_matches(&format!("{}: ", path.display())).into(),
            )),
            Ok(()) if self.list.len() > start + 1 && self.list[start..].iter().all(is_prose) => {
                self.list.truncate(start);
                self.stand_ins.retain(|&place| place < start);
                Ok(Some("none of its lines is an account".into()))
            }
            Ok(()) => Ok(None),
        }
    }
}
