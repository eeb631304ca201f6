//! An archive as accounts: one for each password, named after the files that it opens.

use super::credential::Evidence;
use super::entry::Entry;
use super::field::{self, Holds};
use super::rar::{Archive, Lock};
use super::{Account, Accounts, Credential, Details, Kind};
use crate::{HashId, Limits};
use foldhash::HashMap;
use saltmine_schemes::Hash;
use std::fs::File;
use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::sync::Arc;

/// How many files a name lists.
const NAMED_FILES: usize = 3;

fn name(archive: &Path, files: &[String]) -> Vec<u8> {
    let archive = archive.file_name().unwrap_or_default().to_string_lossy();
    let (named, others) = files.split_at(files.len().min(NAMED_FILES));
    match (named.join(", "), others.len()) {
        _ if files.is_empty() => archive.into_owned(),
        (named, 0) => format!("{archive} ({named})"),
        (named, others) => format!("{archive} ({named} and {others} more)"),
    }
    .into()
}

impl Accounts {
    /// The volumes of a set share their passwords, and so their accounts.
    pub(super) fn read_archive(
        &mut self,
        archive: Archive<File>,
        evidence: &mut Evidence,
        file: &Arc<Path>,
    ) -> io::Result<()> {
        let (mut locks, mut places) = (Vec::new(), HashMap::default());
        archive.walk(|Lock { hash, file }| {
            let id = hash
                .as_ref()
                .ok()
                .and_then(|text| Hash::parse(text).ok())
                .map(|(hash, _)| HashId::of(&hash));
            let place = *places.entry(id.ok_or_else(|| hash.clone().err())).or_insert_with(|| {
                locks.push((id, hash, Vec::new()));
                locks.len() - 1
            });
            locks[place].2.extend(file);
            if locks.len() > Limits::MOST_ACCOUNTS { Break(()) } else { Continue(()) }
        })?;
        if locks.is_empty() {
            let name = name(file, &[]);
            self.add(
                evidence,
                file,
                1,
                Entry {
                    kind: Kind::Archive,
                    ..Entry::without_hash(Some(&name), Credential::NoHash)
                },
            );
            self.list.last_mut().expect("just added").warning =
                Some("the archive is not encrypted".into());
        }
        for (number, (id, hash, opens)) in (1..).zip(locks) {
            if let Some(&place) = id.and_then(|id| self.archives.get(&id)) {
                self.list[place].open_too(opens);
                continue;
            }
            self.archives.extend(id.map(|id| (id, self.list.len())));
            let name = name(file, &opens);
            let entry = match &hash {
                Ok(text) => field::read(Some(&name), text.as_bytes(), Holds::Anything),
                Err(cause) => Entry::untestable(Some(&name), cause.clone()),
            };
            let details = Some(Details { opens: opens.into(), ..Details::default() });
            self.add(evidence, file, number, Entry { kind: Kind::Archive, details, ..entry });
        }
        Ok(())
    }
}

impl Account {
    fn open_too(&mut self, more: Vec<String>) {
        let details = Arc::make_mut(self.details.get_or_insert_default());
        let mut files = std::mem::take(&mut details.opens).into_vec();
        files.extend(more);
        // A file may lie in two volumes.
        files.dedup();
        self.name = Some(name(&self.file, &files));
        details.opens = files.into();
    }
}
