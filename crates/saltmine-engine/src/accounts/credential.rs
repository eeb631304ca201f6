//! Gives each arriving account's hashes their places, and weighs what a whole file has shown.

use super::arrival::{Arrival, Named, Pending, Reading};
use super::{Account, Accounts, Credential, Readings};
use crate::{Doubt, Kind, Split, System};
use foldhash::HashMap;
use saltmine_formats::{Scheme, archive_name};
use smallvec::SmallVec;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const NOT_EXPORTED: &str = "the file has no hash for any account, so the export may have left them out; export with more rights";

/// What one file has shown so far. Some fields mean something only beside the others.
#[derive(Default)]
pub struct Evidence {
    /// The place of its first account.
    pub start: usize,
    /// The number of each column, by its key, doubt, first scheme and count of readings.
    columns: HashMap<(u64, Option<Doubt>, &'static Scheme, usize), u32>,
    /// The places of the accounts whose fields are absent.
    absent: Vec<usize>,
    has_hashes: bool,
    has_plain_text: bool,
}

impl Evidence {
    /// That of a file which comes after so many `accounts`.
    pub fn after(accounts: usize) -> Self {
        Self { start: accounts, ..Self::default() }
    }
}

/// What the names of an archive's volumes have in common. A copy under another name is a file of its own.
fn set_of(volume: &Path) -> PathBuf {
    let stem = volume.with_extension("");
    if stem
        .extension()
        .is_some_and(|last| last.to_string_lossy().to_lowercase().starts_with("part"))
    {
        stem.with_extension("")
    } else {
        stem
    }
}

impl Accounts {
    pub(super) fn add(&mut self, evidence: &mut Evidence, arrival: Arrival) {
        let Arrival { mut account, pending, is_like_hash, is_stand_in } = arrival;
        let place = self.list.len();
        self.stand_ins.extend(is_stand_in.then_some(place));
        evidence.has_hashes |= is_like_hash;
        match pending {
            Pending::Nothing => {}
            Pending::Absent => evidence.absent.push(place),
            Pending::PlainText => evidence.has_plain_text = true,
            Pending::Group(group) => {
                let folder = account.file.parent().unwrap_or(&account.file);
                return self.groups.entry(folder.into()).or_default().extend(group);
            }
            Pending::Hashes { readings, doubt, column } => {
                let targets: SmallVec<[usize; 1]> =
                    readings.into_iter().map(|reading| self.place(reading)).collect();
                let readings = self.readings(evidence, column, &targets, doubt);
                account.credential = Credential::Hash { target: targets[0], readings };
                if let Some(details) = account.details().filter(|details| details.may_be_volume) {
                    // The volumes of a set share their passwords, and so their accounts.
                    let set = (targets[0], set_of(&account.file));
                    let first = *self.archives.entry(set).or_insert(place);
                    if let Some(first) = self.list.get_mut(first) {
                        return first.open_too(&details.opens);
                    }
                }
            }
        }
        self.list.push(account);
    }

    /// The place of the whole hash, which is added with the parts that it follows from.
    fn place(&mut self, Reading { whole, parts }: Reading) -> usize {
        let whole = self.target_of(whole);
        if let Some((of, hashes)) = parts {
            let parts = hashes.into_iter().map(|part| Some(self.target_of(part?))).collect();
            self.splits.push(Split { whole, of, parts });
        }
        whole
    }

    fn readings(
        &mut self,
        evidence: &mut Evidence,
        column: u64,
        targets: &[usize],
        doubt: Option<Doubt>,
    ) -> Option<Box<Readings>> {
        if targets.len() == 1 && doubt.is_none() {
            return None;
        }
        let key = (column, doubt, self.hashes[targets[0]].scheme, targets.len());
        let column = *evidence.columns.entry(key).or_insert_with(|| {
            self.columns += 1;
            self.columns
        });
        Some(Readings { targets: targets.into(), doubt, column }.into())
    }

    /// Revises a file's accounts by what all of it has shown.
    pub(super) fn weigh(&mut self, file: &Path, evidence: Evidence) {
        for place in evidence.absent.into_iter().filter(|_| !evidence.has_hashes) {
            self.list[place].credential = Credential::Untestable(NOT_EXPORTED.into());
        }
        self.try_usual_constructions(evidence.start);
        let own = &mut self.list[evidence.start..];
        let by_scheme = |account: &Account| self.hashes[account.target()?].scheme.extras.implies;
        let by_name =
            file.to_string_lossy().to_lowercase().contains("htpasswd").then_some(System::Apache);
        let implied = by_name.or_else(|| own.iter().find_map(by_scheme));
        for account in own {
            if account.system == System::Unknown && account.kind != Kind::Archive {
                account.system = implied.unwrap_or_default();
            } else if account.system == System::Application {
                account.system = by_scheme(account)
                    .filter(|system| system.is_database())
                    .unwrap_or(account.system);
            }
            if let Credential::Hash { readings: Some(readings), .. } = &mut account.credential
                && evidence.has_plain_text
                && readings.doubt == Some(Doubt::PerhapsPlain)
            {
                readings.doubt = Some(Doubt::LikelyPlain);
            }
        }
    }

    /// The place of `hash`, which is added if it is new.
    pub(super) fn target_of(&mut self, Named(hash, id): Named) -> usize {
        let place = self.targets.find_or_add(id, &self.ids);
        if place == self.ids.len() {
            self.hashes.push(hash);
            self.ids.push(id);
        }
        place
    }
}

impl Account {
    fn open_too(&mut self, more: &[String]) {
        let details =
            Arc::make_mut(self.extras.get_or_insert_default().details.get_or_insert_default());
        let mut files = std::mem::take(&mut details.opens).into_vec();
        files.extend_from_slice(more);
        // A file may lie in two volumes.
        files.dedup();
        self.name = Some(archive_name(&self.file, &files).into());
        details.opens = files.into();
    }
}
